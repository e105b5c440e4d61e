import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Switch } from "../app.gen.ts";
import { call, type Task, useTask, type View } from "../backend.ts";
import { hintOf, t } from "../messages.ts";
import { Icon } from "./icon.tsx";
import { Alert } from "./text.tsx";

/** The `ref` of a page or a step, so that a screen reader reads it on arrival and Tab goes on from its top. */
export function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}

/** The label and the hint of a message. */
export const labelled = (words: string) => ({ label: t(words), hint: hintOf(words) });

type ToggleProps = {
  label: string;
  hint?: string;
  on: boolean;
  disabled?: boolean;
  set: (on: boolean) => Promise<unknown>;
};

export function Toggle({ label, hint, on, disabled, set }: ToggleProps) {
  const id = useId();
  const [error, setError] = useState<string>();
  // Unlike a task's button it takes every click, so that a slow host cannot hold up Pause.
  const flip = () =>
    set(!on)
      .then(() => undefined, String)
      .then(setError);
  return (
    <div>
      <div class="toggle">
        <div>
          <label for={id}>{label}</label>
          {hint && (
            <p class="hint" id={`${id}-hint`}>
              {hint}
            </p>
          )}
        </div>
        <button
          type="button"
          role="switch"
          id={id}
          aria-label={label}
          aria-checked={on}
          aria-describedby={hint && `${id}-hint`}
          disabled={disabled}
          onClick={flip}
        />
      </div>
      <Alert text={error} />
    </div>
  );
}

export function SettingSwitch({ view, name, words }: { view: View; name: Switch; words: string }) {
  const set = (on: boolean) => call("set_switch", { key: name, on });
  return <Toggle {...labelled(words)} on={view.switches[name]} disabled={view.settings_problem !== null} set={set} />;
}

type ActionProps = {
  task: Task;
  work: () => Promise<unknown>;
  look?: "primary" | "danger";
  /** For a screen reader, where the text alone would not tell this button from its neighbours. */
  label?: string;
  children: ComponentChildren;
};

/** While busy it is not `disabled`, which would drop the keyboard's focus. */
export function Action({ task, work, look, label, children }: ActionProps) {
  return (
    <button type="button" class={look} aria-label={label} aria-disabled={task.busy} onClick={() => task.run(work)}>
      {children}
    </button>
  );
}

export function CopyButton({ task, work, label, children }: ActionProps) {
  const [isCopied, setCopied] = useState(false);
  const forget = () => setCopied(false);
  const copy = async () => setCopied(await task.run(work));
  return (
    <button type="button" aria-label={label} onClick={copy} onBlur={forget} onPointerLeave={forget}>
      <Icon name={isCopied ? "check" : "copy"} />
      {children}
      <span class="unseen" aria-live="polite">
        {isCopied && t("copied")}
      </span>
    </button>
  );
}

/** A text to paste somewhere else. */
export function Copyable({ text, label }: { text: string; label: string }) {
  const task = useTask();
  return (
    <>
      <span class="copyable">
        <code>{text}</code>
        <CopyButton task={task} work={() => call("copy", { text })} label={label}>
          {t("copy")}
        </CopyButton>
      </span>
      <Alert text={task.error} />
    </>
  );
}

/** What few people need, out of the way until it is asked for. */
export function Fold({ label, children }: { label: string; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  const fold = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isOpen) fold.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  return (
    <div class="stack fold" ref={fold}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name="chevron" />
        {label}
      </button>
      {isOpen && children}
    </div>
  );
}

type TickProps = { label: string; hint?: string; on: boolean; set: (on: boolean) => void };

/** The tick follows the settings file, not the click. */
export function Tick({ label, hint, on, set }: TickProps) {
  function flip(event: Event) {
    event.preventDefault();
    set(!on);
  }
  return (
    <label class="row" title={hint}>
      <input type="checkbox" checked={on} onClick={flip} />
      {label}
    </label>
  );
}
