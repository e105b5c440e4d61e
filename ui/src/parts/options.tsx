import { useId } from "preact/hooks";
import type { ChoiceKey, Rules } from "../app.gen.ts";
import { call, useTask } from "../backend.ts";
import { Alert } from "./text.tsx";

export type Words<Value extends string> = Record<Value, [label: string, hint: string]>;

export const MODES: Words<Rules["mode"]> = {
  all: ["Every site", "Any site that you have not blocked."],
  ask: ["Ask me first", "Once for each agent and site, apart for reading and acting."],
  listed: ["Only listed sites", "Those that you list for reading or acting."],
  shared: ["Only tabs I share", "You share a tab with a click in the extension."],
};

type OptionsProps<Value extends string> = {
  label: string;
  words: Partial<Words<Value>>;
  value: Value;
  choose: (value: Value) => Promise<unknown>;
};

/** Buttons, because arrow keys would put each radio button's rule in force on the way to another. */
export function Options<Value extends string>({ label, words, value, choose }: OptionsProps<Value>) {
  const id = useId();
  const task = useTask();
  return (
    <section class="stack tight" aria-label={label}>
      <div class="options">
        {(Object.entries(words) as [Value, [string, string]][]).map(([option, [name, hint]]) => (
          <button
            type="button"
            key={option}
            aria-label={name}
            aria-describedby={`${id}-${option}`}
            aria-pressed={option === value}
            // A double click on the wizard's last button must not choose what appears under it.
            onClick={(event) => event.detail < 2 && task.run(() => choose(option))}
          >
            <b>{name}</b>
            <span class="hint" id={`${id}-${option}`}>
              {hint}
            </span>
          </button>
        ))}
      </div>
      <Alert text={task.error} />
    </section>
  );
}

export const choosing = (key: ChoiceKey) => (value: string) => call("choose", { key, value });
