// Where agents may go, and what they ask about wherever they are.
import type { Rules } from "../../app.gen.ts";
import { call, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { Icon } from "../../parts/icon.tsx";
import { choosing, Options, wordsFor } from "../../parts/options.tsx";
import { Heading, Title } from "../../parts/text.tsx";
import { GUARDED } from "../rules/page.tsx";

type Preset = Rules["mode"] | "none";

export function Limits({ view, onBack, onNext }: { view: View; onBack: () => void; onNext: () => void }) {
  const { mode, lists } = view.rules;
  const hasSites = lists["sites.read"].length + lists["sites.write"].length > 0;
  const offered: Preset[] = hasSites ? ["all", "ask", "shared", "listed", "none"] : ["all", "ask", "shared", "none"];
  const presets = wordsFor(offered, (name) => `mode-${name}`);
  if (hasSites) presets.none = { label: t("mode-none"), hint: t("mode-none.empties") };
  const guards = GUARDED.filter((kind) => lists["guards.ask_before"].includes(kind));
  if (view.switches["guards.cross_site"]) guards.push("cross-site");
  return (
    <>
      <Heading title={t("limits")} lead={t("limits.hint")} />
      <div class="presets">
        <Options
          label={t("rules-where")}
          words={presets}
          value={mode === "listed" && !hasSites ? "none" : mode}
          choose={(preset) => (preset === "none" ? call("deny_all", {}) : choosing("sites.mode")(preset))}
        />
        {guards.length > 0 && (
          <section class="card padded stack tight" aria-label={t("limits-guards")}>
            <Title words="limits-guards" />
            <ul class="ticked">
              {guards.map((kind) => (
                <li key={kind}>
                  <Icon name="check" />
                  {t(`limits-guard-${kind}`)}
                </li>
              ))}
            </ul>
            <p class="hint">{t("limits-guards.limit")}</p>
          </section>
        )}
      </div>
      <footer>
        <button type="button" onClick={onBack}>
          {t("back")}
        </button>
        <button type="button" class="primary" onClick={onNext}>
          {t("limits-next")}
        </button>
      </footer>
    </>
  );
}
