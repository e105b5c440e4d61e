import type { ComponentChildren } from "preact";
import { hintOf, t } from "../messages.ts";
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

/** A section's heading with its hint, both from one message. */
export function Title({ words, hint = hintOf(words) }: { words: string; hint?: string }) {
  return (
    <div>
      <h2>{t(words)}</h2>
      {hint && (
        <p class="hint">
          <Sentence text={hint} />
        </p>
      )}
    </div>
  );
}

const SLOT = "\ue000";

/** A message whose arguments are elements. They are never part of its text, so nothing in them is read as a slot. */
export function Message({ id, args }: { id: string; args: Record<string, ComponentChildren> }) {
  const slots = Object.fromEntries(Object.keys(args).map((name) => [name, SLOT + name + SLOT]));
  return (
    <>
      {t(id, slots)
        .split(SLOT)
        .map((part, index) => (index % 2 ? args[part] : part))}
    </>
  );
}
