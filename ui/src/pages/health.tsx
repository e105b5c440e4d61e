// The doctor's report, live, under a picture of the chain.
import type { Browser, Check } from "../app.gen.ts";
import { call, useTask, type View } from "../backend.ts";
import { Action, CopyButton } from "../parts/controls.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";
import { Alert, count, Heading, Sentence } from "../parts/text.tsx";

const TITLES: Record<string, string> = {
  settings: "Settings",
  binary: "Sidecar",
  extension: "Extension",
  platform: "Platform",
  registration: "Registration",
  sockets: "Sockets",
  browser: "Browser",
  versions: "Versions",
};

export function Health({ view, onSetUp }: { view: View; onSetUp: () => void }) {
  const task = useTask();
  const { checks } = view.details;
  const broken = checks.filter((check) => !check.ok);
  const sound = checks.filter((check) => check.ok);
  return (
    <>
      <Heading
        title="Health"
        lead={broken.length === 0 ? "Every link holds." : `${count(broken.length, "link")} to mend.`}
      >
        <div class="buttons">
          <Action task={task} work={() => call("refresh", {})}>
            Check again
          </Action>
          <CopyButton task={task} work={() => call("copy_diagnostics", {})} label="Copy diagnostics">
            Copy diagnostics
          </CopyButton>
        </div>
      </Heading>
      <Alert text={task.error} />
      <Chain view={view} />
      {broken.map((check) => (
        <BrokenLink key={check.name} check={check} onSetUp={view.browsers.length === 0 ? onSetUp : undefined} />
      ))}
      {view.browsers.map((browser) => (
        <Profile key={browser.id} browser={browser} />
      ))}
      <ul class="card checks" aria-label="Links that hold">
        {sound.map(({ name, detail }) => (
          <li key={name}>
            <Icon name="check" />
            <b>{TITLES[name] ?? name}</b>
            <span>
              <Sentence text={detail} />
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

function Chain({ view }: { view: View }) {
  const { browsers } = view;
  const hold = (...names: string[]) => view.details.checks.every((check) => check.ok || !names.includes(check.name));
  const agents = browsers.flatMap((browser) => browser.agents);
  const names = new Set(agents.map((agent) => agent.name));
  const tabs = agents.flatMap((agent) => agent.tabs);
  const link = (icon: IconName, title: string, text: string, tone: "good" | "bad" | "idle") => (
    <li class={tone}>
      <span class="node">
        <Icon name={tone === "bad" ? "alert" : icon} />
      </span>
      <b>{title}</b>
      {text}
    </li>
  );
  const sidecar = hold("settings", "binary", "sockets");
  const browser = hold("extension", "platform", "registration", "browser", "versions");
  const browserText = browser ? count(browsers.length, "profile") : browsers.length > 0 ? "Broken" : "Not connected";
  return (
    <ol class="card chain" aria-label="From agent to tab">
      {link("agents", "Agents", `${names.size || "None"} connected`, names.size > 0 ? "good" : "idle")}
      {link("sidecar", "Tabrein", sidecar ? `Version ${view.version}` : "Broken", sidecar ? "good" : "bad")}
      {link("browser", "Browser", browserText, browser ? "good" : "bad")}
      {link("tab", "Tabs", `${tabs.length || "None"} in use`, tabs.length > 0 ? "good" : "idle")}
    </ol>
  );
}

function BrokenLink({ check, onSetUp }: { check: Check; onSetUp?: () => void }) {
  const task = useTask();
  const title = TITLES[check.name] ?? check.name;
  return (
    <section class="card padded broken stack" aria-label={`Broken: ${title}`}>
      <div class="row">
        <div role="alert">
          <h2>{title}</h2>
          <p>
            <Sentence text={check.detail} />
          </p>
          {check.fix && !check.fixable && (
            <p class="hint">
              <Sentence text={check.fix} />
            </p>
          )}
        </div>
        <div class="buttons">
          {check.fixable && (
            <Action task={task} work={() => call("repair", {})} look="primary" label={`Fix ${title}`}>
              Fix
            </Action>
          )}
          {check.name === "browser" && onSetUp && (
            <button type="button" onClick={onSetUp}>
              Show me how
            </button>
          )}
        </div>
      </div>
      <Alert text={task.error} />
    </section>
  );
}

function Profile({ browser }: { browser: Browser }) {
  const { name, id, host_version, extension_version, round_trip_ms, agents, busy } = browser;
  return (
    <section class="card rows" aria-label={`${name}, profile ${id}`}>
      <div class="row">
        <div>
          <h2>{name}</h2>
          <p class="hint">
            Profile {id} · host {host_version} · extension {extension_version}
          </p>
        </div>
        <div class="buttons">
          {busy && <span class="pill busy">At work</span>}
          {round_trip_ms === null ? (
            <span class="pill bad">No answer</span>
          ) : (
            <span class="pill good">{round_trip_ms.toFixed(1)} ms round trip</span>
          )}
        </div>
      </div>
      {agents.length === 0 && <p class="hint">No agent is connected. One shows here once its client has started it.</p>}
      {agents.map((agent, index) => (
        <div class="row agent" key={index}>
          <Icon name="agents" />
          <bdi>{agent.name}</bdi>
          <span class="hint">{agent.tabs.length > 0 ? `Holds ${agent.tabs.join(", ")}` : "Holds no tab"}</span>
        </div>
      ))}
    </section>
  );
}
