// The rules that few people change.
import { useState } from "preact/hooks";
import type { Rules } from "../../app.gen.ts";
import type { View } from "../../backend.ts";
import { listOf, t } from "../../messages.ts";
import { labelled, SettingSwitch, Tick, Toggle } from "../../parts/controls.tsx";
import { Entries, setListed } from "../../parts/entries.tsx";
import { LimitField } from "../../parts/limit-field.tsx";
import { choosing } from "../../parts/options.tsx";
import { Alert, Title } from "../../parts/text.tsx";

export function Advanced({ view }: { view: View }) {
  const { rules } = view;
  return (
    <>
      <Entries
        list="guards.exempt_sites"
        entries={rules.lists["guards.exempt_sites"]}
        words="sites-exempt"
        example="test.example.com"
      />
      <Entries
        list="sites.passwords"
        entries={rules.lists["sites.passwords"]}
        words="sites-passwords"
        example="test.example.com"
      />
      <Protected rules={rules} />
      <section class="card rows" aria-label={t("rules-how")}>
        <SettingSwitch view={view} name="elicitation" words="rules-elicitation" />
        <SettingSwitch view={view} name="browse_without_writes" words="rules-browse" />
        <Toggle
          {...labelled("rules-real-input")}
          on={rules.input === "trusted"}
          set={(on) => choosing("input")(on ? "trusted" : "dom")}
        />
        <LimitField rules={rules} name="limits.calls_per_second" words="rules-rate" />
        <LimitField rules={rules} name="limits.reply_tokens" words="rules-reply" />
      </section>
    </>
  );
}

function Protected({ rules: { lists, tools } }: { rules: Rules }) {
  const [error, setError] = useState<string>();
  const isTicked = (name: string) => lists.protected.includes(name);
  const offered = tools.filter((tool) => tool.on && (tool.protectable || isTicked(tool.name)));
  const others = tools.filter((tool) => !tool.on && isTicked(tool.name)).map((tool) => tool.title);
  const set = (name: string, on: boolean) =>
    setListed("protected", name, on)
      .then(() => undefined, String)
      .then(setError);
  return (
    <section class="card padded stack tight" aria-label={t("protected")}>
      <Title words="protected" />
      <div class="ticks">
        {[...offered, { name: "secret", title: t("protected-secret") }].map(({ name, title }) => (
          <Tick key={name} label={title} on={isTicked(name)} set={(on) => set(name, on)} />
        ))}
      </div>
      {others.length > 0 && <p class="hint">{t("protected-others", { names: listOf(others) })}</p>}
      <Alert text={error} />
    </section>
  );
}
