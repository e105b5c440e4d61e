import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Switch } from "../app.gen.ts";
import { call, type Task, useTask, type View } from "../backend.ts";
import { Icon } from "./icon.tsx";
import { Alert } from "./text.tsx";

/** The `ref` of a page or a step, so that a screen reader reads it on arrival and Tab goes on from its top. */
export function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}

type Labelled = { label: string; hint?: string };
type ToggleProps = Labelled & { on: boolean; disabled?: boolean; set: (on: boolean) => Promise<unknown> };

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

export function SettingSwitch({ view, name, ...words }: Labelled & { view: View; name: Switch }) {
  const set = (on: boolean) => call("set_switch", { key: name, on });
  return <Toggle {...words} on={view.switches[name]} disabled={view.settings_problem !== null} set={set} />;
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
        {isCopied && "Copied"}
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
          Copy
        </CopyButton>
      </span>
      <Alert text={task.error} />
    </>
  );
}
