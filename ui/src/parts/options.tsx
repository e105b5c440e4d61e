import { useId } from "preact/hooks";
import type { ChoiceKey } from "../app.gen.ts";
import { call, useTask } from "../backend.ts";
import { labelled } from "./controls.tsx";
import { Alert } from "./text.tsx";

export type Words<Value extends string> = Partial<Record<Value, { label: string; hint?: string }>>;

/** Each value's words, from the message that `idOf` names. */
export function wordsFor<Value extends string>(values: Value[], idOf: (value: Value) => string): Words<Value> {
  return Object.fromEntries(values.map((value) => [value, labelled(idOf(value))])) as Words<Value>;
}

type OptionsProps<Value extends string> = {
  label: string;
  words: Words<Value>;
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
        {(Object.entries(words) as [Value, { label: string; hint?: string }][]).map(
          ([option, { label: name, hint }]) => (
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
          ),
        )}
      </div>
      <Alert text={task.error} />
    </section>
  );
}

export const choosing = (key: ChoiceKey) => (value: string) => call("choose", { key, value });
