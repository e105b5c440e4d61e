// The frame: the state and the switches on the left, one page on the right.
import { useEffect, useState } from "preact/hooks";
import { call, type View } from "./backend.ts";
import { Actions } from "./pages/actions.tsx";
import { Activity } from "./pages/activity.tsx";
import { Agents } from "./pages/agents.tsx";
import { General } from "./pages/general.tsx";
import { Health } from "./pages/health.tsx";
import { Privacy } from "./pages/privacy.tsx";
import { RequestBar, Requests } from "./pages/requests.tsx";
import { Secrets } from "./pages/secrets.tsx";
import { Sites } from "./pages/sites.tsx";
import { Tools } from "./pages/tools.tsx";
import { Wizard } from "./pages/wizard.tsx";
import { SettingSwitch, takeFocus } from "./parts/controls.tsx";
import { Icon } from "./parts/icon.tsx";
import { Alert } from "./parts/text.tsx";

const PAGES = {
  setup: "Set-up",
  health: "Health",
  requests: "Requests",
  activity: "Activity",
  agents: "Agents",
  sites: "Sites",
  actions: "Actions",
  tools: "Tools",
  privacy: "Privacy",
  secrets: "Secrets",
  general: "General",
} as const;
type Page = keyof typeof PAGES;

export function App({ view }: { view: View }) {
  const isSetUp = view.installed && !view.flags.awaiting_extension;
  const waiting = view.requests.items;
  const [page, setPage] = useState<Page>(waiting.length > 0 ? "requests" : isSetUp ? "health" : "setup");
  const isBroken = isSetUp && view.details.checks.some((check) => !check.ok);
  const { failure, no_tray, requests_menu_clicks } = view.flags;
  const [clicksAtOpening] = useState(requests_menu_clicks);
  useEffect(() => {
    if (requests_menu_clicks !== clicksAtOpening) setPage("requests");
  }, [requests_menu_clicks]);

  return (
    <div class="frame">
      <aside aria-label="Tabrein">
        <div class="brand">
          <img src="icon.svg" alt="" width="32" height="32" />
          Tabrein
        </div>
        <nav aria-label="Pages">
          {(Object.keys(PAGES) as Page[]).map((name) => (
            <button type="button" key={name} aria-current={name === page && "page"} onClick={() => setPage(name)}>
              <Icon name={name} />
              {PAGES[name]}
              {name === "health" && isBroken && <span class="dot bad" role="img" aria-label="has a problem" />}
              {name === "requests" && waiting.length > 0 && <span class="badge">{waiting.length}</span>}
            </button>
          ))}
        </nav>
        <div class="master">
          <p role="status" class="state">
            <span class={`dot ${view.state}`} />
            {view.headline}
          </p>
          <SettingSwitch view={view} name="paused" label="Pause" />
          <SettingSwitch view={view} name="writes" label="Allow writes" />
        </div>
        {no_tray && <p class="hint">This desktop has no tray. To get this window back, start Tabrein again.</p>}
      </aside>
      <main key={page} ref={takeFocus} tabIndex={-1} aria-label={PAGES[page]}>
        {/* Above the alerts, which would move it as they come and go. */}
        {page === "requests" && <Requests view={view} />}
        <Alert text={failure}>
          <button type="button" onClick={() => call("dismiss_failure", {})}>
            Dismiss
          </button>
        </Alert>
        {page !== "health" && <Alert text={view.settings_problem} />}
        {page === "setup" && <Wizard view={view} onDone={() => setPage("health")} />}
        {page === "health" && <Health view={view} onSetUp={() => setPage("setup")} />}
        {page === "agents" && <Agents view={view} />}
        {page === "activity" && <Activity view={view} />}
        {page === "sites" && <Sites view={view} />}
        {page === "actions" && <Actions view={view} />}
        {page === "tools" && <Tools view={view} />}
        {page === "secrets" && <Secrets view={view} />}
        {page === "privacy" && <Privacy view={view} />}
        {page === "general" && <General view={view} />}
      </main>
      {page !== "requests" && <RequestBar requests={waiting} onOpen={() => setPage("requests")} />}
    </div>
  );
}
