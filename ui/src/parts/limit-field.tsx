import { useId, useState } from "preact/hooks";
import type { Limit, Rules } from "../app.gen.ts";
import { call, useTask } from "../backend.ts";
import { t } from "../messages.ts";
import { labelled } from "./controls.tsx";
import { Alert } from "./text.tsx";

/** A setting that is a number. */
export function LimitField({ rules, name, words }: { rules: Rules; name: Limit; words: string }) {
  const { label, hint } = labelled(words);
  const id = useId();
  const task = useTask();
  const [draft, setDraft] = useState<string>();
  async function save(event: Event) {
    event.preventDefault();
    if (draft !== undefined && (await task.run(() => call("set_limit", { key: name, value: draft }))))
      setDraft(undefined);
  }
  return (
    <form onSubmit={save}>
      <div class="toggle">
        <div>
          <label for={id}>{label}</label>
          <p class="hint" id={`${id}-hint`}>
            {hint}
          </p>
        </div>
        <div class="row">
          <input
            type="text"
            id={id}
            class="figure"
            inputMode="numeric"
            aria-invalid={task.error !== undefined}
            aria-describedby={`${id}-${task.error ? "error" : "hint"}`}
            value={draft ?? rules.limits[name]}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
          <button type="submit" aria-label={t("save-named", { name: label })} aria-disabled={draft === undefined}>
            {t("save")}
          </button>
        </div>
      </div>
      <Alert id={`${id}-error`} text={task.error} />
    </form>
  );
}
