import { useId, useRef, useState } from "preact/hooks";
import type { List } from "../app.gen.ts";
import { call, useTask } from "../backend.ts";
import { t } from "../messages.ts";
import { Action } from "./controls.tsx";
import { Icon } from "./icon.tsx";
import { Alert, Title } from "./text.tsx";

/** With an `agent`, the list is in that agent's own rules. */
type ListProps = { list: List; entries: string[]; agent?: string };

export const setListed = (list: List, entry: string, listed: boolean, agent?: string) =>
  call("set_listed", { list, entry, listed, agent: agent ?? null });

/** A list that the user adds to by typing. Its message has the attributes `hint` and `field`. */
export function Entries({ words, example, ...props }: ListProps & { words: string; example: string }) {
  const id = useId();
  const [draft, setDraft] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const adding = useTask();

  async function submit(event: Event) {
    event.preventDefault();
    const add = () => setListed(props.list, draft, true, props.agent);
    if (await adding.run(add)) setDraft((now) => (now === draft ? "" : now));
  }

  return (
    <section class="card padded stack tight" aria-label={t(words)}>
      <Title words={words} />
      <Listed {...props} onRemoved={() => field.current?.focus()} />
      <form class="row" onSubmit={submit}>
        <input
          ref={field}
          type="text"
          aria-label={t(`${words}.field`)}
          aria-invalid={adding.error !== undefined}
          aria-describedby={adding.error && id}
          placeholder={example}
          autocapitalize="off"
          spellcheck={false}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        <button type="submit">{t("add")}</button>
      </form>
      <Alert id={id} text={adding.error} />
    </section>
  );
}

/** The entries of a list, each with a button that removes it. */
export function Listed({ list, entries, agent, onRemoved }: ListProps & { onRemoved?: () => void }) {
  const task = useTask();
  return (
    <>
      {entries.map((entry) => (
        <div class="pattern" key={entry}>
          <code>{entry}</code>
          <Action
            task={task}
            work={() => setListed(list, entry, false, agent).then(onRemoved)}
            label={t("remove-named", { name: entry })}
          >
            <Icon name="cross" />
          </Action>
        </div>
      ))}
      <Alert text={task.error} />
    </>
  );
}
