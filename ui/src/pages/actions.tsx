import { useId, useState } from "preact/hooks";
import type { Limit, Rules } from "../app.gen.ts";
import { call, useTask, type View } from "../backend.ts";
import { SettingSwitch, Toggle } from "../parts/controls.tsx";
import { Guards } from "../parts/guards.tsx";
import { choosing, Options, type Words } from "../parts/options.tsx";
import { Alert, Heading } from "../parts/text.tsx";

const APPROVALS: Words<Rules["approvals"]> = {
  auto: ["Act freely", "Only what is switched on below asks."],
  plan: ["Ask once for a plan", "Once for a whole batch, and for each lone write."],
  manual: ["Ask before each write", "Every click, keystroke and navigation."],
};

export function Actions({ view }: { view: View }) {
  const { rules } = view;
  return (
    <>
      <Heading title="Actions" lead="When an agent must ask you, and how it acts." />
      <Options label="Approvals" words={APPROVALS} value={rules.approvals} choose={choosing("approvals")} />
      <Guards view={view} />
      <Protected rules={rules} />
      <section class="card rows" aria-label="How agents act">
        <SettingSwitch
          view={view}
          name="elicitation"
          label="Also ask in the agent's own app"
          hint="If that app can show questions. Leave this off if it might answer them without you."
        />
        <SettingSwitch
          view={view}
          name="browse_without_writes"
          label="Browse without writes"
          hint="Where it may only read, an agent may still navigate, open tabs and close its own."
        />
        <Toggle
          label="Real input events"
          hint="Uses the browser's debugger. Off, events are synthetic, and some pages ignore those."
          on={rules.input === "trusted"}
          set={(on) => choosing("input")(on ? "trusted" : "dom")}
        />
        <LimitField
          rules={rules}
          name="limits.calls_per_second"
          label="Calls a second"
          hint="For each agent. 0 is no limit."
        />
        <LimitField
          rules={rules}
          name="limits.reply_tokens"
          label="Tokens in a reply"
          hint="From 200 to 100000. A longer reply comes in parts."
        />
      </section>
    </>
  );
}

function Protected({ rules }: { rules: Rules }) {
  const [error, setError] = useState<string>();
  const ticked = rules.lists.protected;
  const others = ticked.filter((name) => !rules.protectable.includes(name));
  function flip(event: Event, entry: string) {
    // The tick follows the settings file, not the click.
    event.preventDefault();
    const change = call("set_listed", { list: "protected", entry, listed: !ticked.includes(entry) });
    change.then(() => undefined, String).then(setError);
  }
  return (
    <section class="card padded stack tight" aria-label="Protected tools">
      <div>
        <h2>Ask in every mode</h2>
        <p class="hint">These ask until you answer Always allow for that agent and site.</p>
      </div>
      <div class="ticks">
        {rules.protectable.map((name) => (
          <label class="row" key={name}>
            <input type="checkbox" checked={ticked.includes(name)} onClick={(event) => flip(event, name)} />
            {name === "secret" ? "Typing a secret" : <code>{name}</code>}
          </label>
        ))}
      </div>
      {others.length > 0 && <p class="hint">Also, once switched on under Tools: {others.join(", ")}.</p>}
      <Alert text={error} />
    </section>
  );
}

function LimitField({ rules, name, label, hint }: { rules: Rules; name: Limit; label: string; hint: string }) {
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
          <button type="submit" aria-label={`Save ${label}`} aria-disabled={draft === undefined}>
            Save
          </button>
        </div>
      </div>
      <Alert id={`${id}-error`} text={task.error} />
    </form>
  );
}
