import type { ComponentChildren } from "preact";
import { Icon } from "./icon.tsx";

/** Text in which what `pattern` captures is wrapped in an element. */
export function Marked({ text, pattern, as: Tag }: { text: string; pattern: RegExp; as: "code" | "mark" }) {
  return <>{text.split(pattern).map((part, index) => (index % 2 ? <Tag key={index}>{part}</Tag> : part))}</>;
}

/** A sentence from the crates, which put commands and patterns between backticks. */
export function Sentence({ text }: { text: string }) {
  return <Marked text={text} pattern={/`([^`]+)`/} as="code" />;
}

/** Honest prices in Arabic and Hebrew are full of these, so they are left out and not marked. */
const DIRECTION_MARKS = /[\u061c\u200e\u200f\r]/g;
/** What can reorder the text around it, or carry text that nobody sees. */
const STEERING = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Words from an agent or a page. They cannot reorder themselves, or what stands around them. */
export function Foreign({ text }: { text: string }) {
  return <bdi>{text.replace(DIRECTION_MARKS, "").replace(STEERING, "\ufffd")}</bdi>;
}

type AlertProps = { text: string | null | undefined; id?: string; children?: ComponentChildren };

export function Alert({ text, id, children }: AlertProps) {
  if (!text) return null;
  return (
    <div class="alert" role="alert" id={id}>
      <Icon name="alert" />
      <p>
        <Sentence text={text} />
      </p>
      {children}
    </div>
  );
}

export function Heading({ title, lead, children }: { title: string; lead: string; children?: ComponentChildren }) {
  return (
    <header>
      <div>
        <h1>{title}</h1>
        <p class="lead">{lead}</p>
      </div>
      {children}
    </header>
  );
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
