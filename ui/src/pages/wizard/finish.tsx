// One call through the whole chain, answered with the user's own tabs.
import { useState } from "preact/hooks";
import type { ListedTab } from "../../app.gen.ts";
import { call, useAnswer, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import type { Go } from "../../navigation.ts";
import { Icon } from "../../parts/icon.tsx";
import { Alert, Foreign, Heading } from "../../parts/text.tsx";
import { StartAtLogin } from "../settings.tsx";

const MAX_TABS = 5;

export function Finish({ view, onBack, go }: { view: View; onBack: () => void; go: Go }) {
  const [attempt, setAttempt] = useState(0);
  const { value: tabs, error } = useAnswer(() => call("run_test_call", {}), attempt);
  const mustShare = view.details.narrow_build || view.rules.mode === "shared";
  return (
    <>
      <Heading title={t(tabs ? "finish-works" : error ? "finish-failed" : "finish-trying")} lead={t("finish-lead")} />
      <Alert text={error} />
      {tabs && <Tabs tabs={tabs} />}
      {tabs && <p>{t(mustShare ? "finish-share" : "finish-ask")}</p>}
      <div class="card rows">
        <StartAtLogin view={view} />
      </div>
      <footer>
        <button type="button" onClick={onBack}>
          {t("back")}
        </button>
        <div class="buttons">
          <button type="button" onClick={() => setAttempt(attempt + 1)}>
            {t("finish-again")}
          </button>
          <button type="button" class={tabs && "primary"} onClick={() => go(tabs ? "home" : "health")}>
            {t(tabs ? "finish-done" : "finish-health")}
          </button>
        </div>
      </footer>
    </>
  );
}

function Tabs({ tabs }: { tabs: ListedTab[] }) {
  return (
    <section class="card padded stack tight" aria-label={t("finish-tabs")}>
      <h2>{t("finish-count", { count: tabs.length })}</h2>
      <ul class="ticked">
        {tabs.slice(0, MAX_TABS).map(({ title, url }, index) => (
          <li key={index}>
            <Icon name="tab" />
            <p>
              <Foreign text={title || t("finish-untitled")} />{" "}
              <span class="hint">{/^https?:\/\/([^/]*)/.exec(url)?.[1]}</span>
            </p>
          </li>
        ))}
      </ul>
      {tabs.length > MAX_TABS && <p class="hint">{t("finish-more", { count: tabs.length - MAX_TABS })}</p>}
    </section>
  );
}
