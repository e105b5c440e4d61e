// The doctor's report, live, under a picture of the chain.
import type { Browser, Check } from "../app.gen.ts";
import { call, useTask, type View } from "../backend.ts";
import { t } from "../messages.ts";
import type { Go } from "../navigation.ts";
import { ClosedBrowser, isBrowserClosed } from "../parts/closed-browser.tsx";
import { Action, CopyButton, Fold } from "../parts/controls.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";
import { Alert, Foreign, Heading, Sentence } from "../parts/text.tsx";

export const problemsOf = (view: View) => view.details.checks.filter((check) => !check.ok && !check.idle);

export function Health({ view, go }: { view: View; go: Go }) {
  const task = useTask();
  const problems = problemsOf(view);
  // Every page has its own card for a settings file that cannot be read.
  const told = problems.filter(({ name }) => name !== "settings" || view.settings_problem === null);
  return (
    <>
      <Heading title={t("page-health")} lead={t("health-lead", { count: problems.length })}>
        <div class="buttons">
          <Action task={task} work={() => call("refresh", {})}>
            {t("health-again")}
          </Action>
          <CopyButton task={task} work={() => call("copy_diagnostics", {})} label={t("health-copy")}>
            {t("health-copy")}
          </CopyButton>
        </div>
      </Heading>
      <Alert text={task.error} />
      <Chain view={view} />
      {told.map((check) => (
        <Problem key={check.name} check={check} view={view} go={go} />
      ))}
      <ClosedBrowser view={view} />
      {view.browsers.map((browser) => (
        <Profile key={browser.id} browser={browser} />
      ))}
      <Fold label={t("health-details")}>
        <ul class="card checks" aria-label={t("health-passed")}>
          {view.details.checks
            .filter((check) => check.ok)
            .map(({ name, title, detail }) => (
              <li key={name}>
                <Icon name="check" />
                <b>{title}</b>
                <span>
                  <Sentence text={detail} />
                </span>
              </li>
            ))}
        </ul>
      </Fold>
    </>
  );
}

function Chain({ view }: { view: View }) {
  const hasProblem = (...names: string[]) => problemsOf(view).some(({ name }) => names.includes(name));
  const agents = view.details.agents.filter((agent) => agent.running).length;
  const node = (icon: IconName, title: string, text: string, isOn: boolean, isBroken = false) => (
    <li class={isBroken ? "bad" : isOn ? "good" : "idle"}>
      <span class="node">
        <Icon name={isBroken ? "alert" : icon} />
      </span>
      <b>{title}</b>
      {isBroken ? t("health-broken") : text}
    </li>
  );
  const count = view.browsers.length;
  const browsers = isBrowserClosed(view) ? t("health-closed") : t("health-connected", { count });
  return (
    <ol class="card chain" aria-label={t("health-chain")}>
      {node("agents", t("health-agents"), t("health-connected", { count: agents }), agents > 0)}
      {node(
        "plug",
        "Tabrein",
        t("health-version", { version: view.version }),
        true,
        hasProblem("settings", "binary", "sockets", "tools"),
      )}
      {node(
        "browser",
        t("health-browser"),
        browsers,
        count > 0,
        hasProblem("extension", "platform", "registration", "browser", "versions"),
      )}
    </ol>
  );
}

function Problem({ check: { name, title, detail, fix, fixable }, view, go }: { check: Check; view: View; go: Go }) {
  const task = useTask();
  return (
    <section class="card padded broken stack" aria-label={t("health-problem", { title })}>
      <div class="row">
        <div role="alert">
          <h2>{title}</h2>
          <p>
            <Sentence text={detail} />
          </p>
          {fix && !fixable && name !== "tools" && (
            <p class="hint">
              <Sentence text={fix} />
            </p>
          )}
        </div>
        <div class="buttons">
          {fixable && (
            <Action task={task} work={() => call("repair", {})} look="primary" label={t("health-fix.named", { title })}>
              {t("health-fix")}
            </Action>
          )}
          {name === "browser" && view.browsers.length === 0 && (
            <button type="button" onClick={() => go("setup")}>
              {t("health-how")}
            </button>
          )}
          {name === "tools" && (
            <button type="button" onClick={() => go("rules")}>
              {t("health-to-rules")}
            </button>
          )}
        </div>
      </div>
      <Alert text={task.error} />
    </section>
  );
}

function Profile({ browser: { name, host_version, extension_version, round_trip_ms } }: { browser: Browser }) {
  return (
    <section class="card padded row" aria-label={name}>
      <Icon name="browser" />
      <div>
        <h2>
          <Foreign text={name} />
        </h2>
        <p class="hint">{t("health-versions", { host: host_version, extension: extension_version })}</p>
      </div>
      <div class="buttons">
        {round_trip_ms === null ? (
          <span class="pill bad">{t("health-silent")}</span>
        ) : (
          <span class="pill good">{t("health-answers", { time: round_trip_ms.toFixed(1) })}</span>
        )}
      </div>
    </section>
  );
}
