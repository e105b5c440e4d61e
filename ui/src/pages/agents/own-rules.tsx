import { useState } from "preact/hooks";
import type { KnownAgent, List } from "../../app.gen.ts";
import { call, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { Fold, labelled, Tick, Toggle } from "../../parts/controls.tsx";
import { Entries, setListed } from "../../parts/entries.tsx";
import { Alert } from "../../parts/text.tsx";

export function OwnRules({ view, agent }: { view: View; agent: KnownAgent }) {
  const { name, read_only, only_listed, write_sites, read_sites, blocked_sites } = agent;
  const sites = (list: List, words: string, entries: string[]) => (
    <Entries {...{ list, words, entries }} agent={name} example="example.com" />
  );
  return (
    <>
      <section class="card rows" aria-label={t("agents-rules")}>
        <Toggle
          {...labelled("agents-read-only")}
          on={read_only}
          set={(on) => call("set_read_only", { agent: name, on })}
        />
        <Toggle
          {...labelled("agents-only-listed")}
          on={only_listed}
          set={(on) => call("set_only_listed", { agent: name, on })}
        />
      </section>
      {only_listed && sites("sites.write", "agents-sites", write_sites)}
      {only_listed && read_sites.length > 0 && sites("sites.read", "agents-read-sites", read_sites)}
      {sites("sites.blocked", "agents-blocked", blocked_sites)}
      <OwnTools view={view} agent={agent} />
    </>
  );
}

/** Only those that all agents may use can be chosen from. */
function OwnTools({ view, agent: { name, tools } }: { view: View; agent: KnownAgent }) {
  const [error, setError] = useState<string>();
  const all = view.rules.tools.filter((tool) => tool.on);
  const set = (tool: string, on: boolean) =>
    setListed("disabled_tools", tool, !on, name)
      .then(() => undefined, String)
      .then(setError);
  return (
    <Fold label={t("agents-tools", { on: all.filter((tool) => tools.includes(tool.name)).length, all: all.length })}>
      <div class="card padded stack tight">
        <div class="ticks">
          {all.map((tool) => (
            <Tick
              key={tool.name}
              label={tool.title}
              hint={tool.purpose}
              on={tools.includes(tool.name)}
              set={(on) => set(tool.name, on)}
            />
          ))}
        </div>
        <Alert text={error} />
      </div>
    </Fold>
  );
}
