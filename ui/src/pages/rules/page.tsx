// The rules for all agents: where they may go, when they must ask, and what more they may do.
import type { Rules as Settings } from "../../app.gen.ts";
import type { View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { Fold, labelled, SettingSwitch, Toggle } from "../../parts/controls.tsx";
import { Entries, setListed } from "../../parts/entries.tsx";
import { choosing, Options, wordsFor } from "../../parts/options.tsx";
import { Heading, Title } from "../../parts/text.tsx";
import { Abilities } from "./abilities.tsx";
import { Advanced } from "./advanced.tsx";

const MODES: Settings["mode"][] = ["all", "ask", "listed", "shared"];
const APPROVALS: Settings["approvals"][] = ["auto", "plan", "manual"];
export const GUARDED = ["pay", "send", "delete", "grant"];

export function Rules({ view }: { view: View }) {
  const { mode, approvals, lists } = view.rules;
  return (
    <>
      <Heading title={t("page-rules")} lead={t("rules-lead")} />
      <h2 class="part">{t("rules-where")}</h2>
      <Options
        label={t("rules-where")}
        words={wordsFor(MODES, (name) => `mode-${name}`)}
        value={mode}
        choose={choosing("sites.mode")}
      />
      {(mode === "ask" || mode === "listed") && (
        <div class="columns">
          <Entries list="sites.read" entries={lists["sites.read"]} words="sites-read" example="*.wikipedia.org" />
          <Entries list="sites.write" entries={lists["sites.write"]} words="sites-write" example="shop.example" />
        </div>
      )}
      <Entries list="sites.blocked" entries={lists["sites.blocked"]} words="sites-blocked" example="bank.example" />
      <h2 class="part">{t("rules-asking")}</h2>
      <Options
        label={t("rules-asking")}
        words={wordsFor(APPROVALS, (name) => `approvals-${name}`)}
        value={approvals}
        choose={choosing("approvals")}
      />
      <section class="card rows" aria-label={t("guards")}>
        <Title words="guards" />
        {GUARDED.map((kind) => (
          <Toggle
            key={kind}
            {...labelled(`guard-${kind}`)}
            on={lists["guards.ask_before"].includes(kind)}
            set={(on) => setListed("guards.ask_before", kind, on)}
          />
        ))}
        <SettingSwitch view={view} name="guards.cross_site" words="guard-cross-site" />
      </section>
      <Abilities view={view} />
      <Fold label={t("advanced")}>
        <Advanced view={view} />
      </Fold>
    </>
  );
}
