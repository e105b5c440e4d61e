import { useId, useRef, useState } from "preact/hooks";
import { useTask } from "../backend.ts";
import { Action } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { Alert } from "./text.tsx";

type EntriesProps = {
  title: string;
  hint: string | undefined;
  /** The field's name. */
  label: string;
  example: string;
  entries: string[];
  add: (entry: string) => Promise<unknown>;
  remove: (entry: string) => Promise<unknown>;
};

/** A list that the user adds to by typing. */
export function Entries({ title, hint, label, example, entries, add, remove }: EntriesProps) {
  const id = useId();
  const [draft, setDraft] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const adding = useTask();
  const removing = useTask();

  async function submit(event: Event) {
    event.preventDefault();
    if (await adding.run(() => add(draft))) setDraft((now) => (now === draft ? "" : now));
  }
  async function drop(entry: string) {
    await remove(entry);
    field.current?.focus();
  }

  return (
    <section class="card padded stack tight" aria-label={title}>
      <div>
        <h2>{title}</h2>
        {hint && <p class="hint">{hint}</p>}
      </div>
      {entries.map((entry) => (
        <div class="pattern" key={entry}>
          <code>{entry}</code>
          <Action task={removing} work={() => drop(entry)} label={`Remove ${entry}`}>
            <Icon name="cross" />
          </Action>
        </div>
      ))}
      <form class="row" onSubmit={submit}>
        <input
          ref={field}
          type="text"
          aria-label={label}
          aria-invalid={adding.error !== undefined}
          aria-describedby={adding.error && id}
          placeholder={example}
          autocapitalize="off"
          spellcheck={false}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        <button type="submit">Add</button>
      </form>
      <Alert id={id} text={adding.error} />
      <Alert text={removing.error} />
    </section>
  );
}
