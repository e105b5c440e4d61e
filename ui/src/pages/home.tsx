// Who is working where, what waits for the user, and the ways to stop it.
import type { Work } from "../app.gen.ts";
import { call, useLiveAnswer, useTask, type View } from "../backend.ts";
import { t, timeOf } from "../messages.ts";
import type { Go } from "../navigation.ts";
import { type Agent, agentsOf, StopButton, standingOf } from "../parts/agent.tsx";
import { ClosedBrowser } from "../parts/closed-browser.tsx";
import { Icon } from "../parts/icon.tsx";
import { PagePicture } from "../parts/page-picture.tsx";
import { Alert, Foreign, Heading, Message } from "../parts/text.tsx";
import { problemsOf } from "./health.tsx";
import { RequestBar } from "./requests.tsx";

/** As long as the tray icon says that an agent is at work. */
const WORKING_MICROS = 5_000_000;
/** An agent in a shell runs only during its calls, and is shown for this long after one. */
const RECENT_MICROS = 600_000_000;

export function Home({ view, go }: { view: View; go: Go }) {
  const { value: work = [], error } = useLiveAnswer(() => call("current_work", {}), view);
  const workOf = ({ known }: Agent) => work.filter(({ agent }) => agent === known?.name);
  const agents = agentsOf(view);
  const active = agents.filter((agent) => agent.known?.running || workOf(agent).some((it) => age(it) < RECENT_MICROS));
  const resting = agents.filter(
    (agent) => !active.includes(agent) && (agent.client?.connected || agent.known?.stopped),
  );
  const problems = view.installed ? problemsOf(view).length : 0;
  const lead = view.switches.paused ? "home-lead-paused" : view.switches.writes ? "home-lead" : "home-lead-read-only";
  return (
    <>
      <Heading title={t("page-home")} lead={t(lead)} />
      {view.settings_problem === null && <Pausing view={view} />}
      <RequestBar view={view} onOpen={() => go("requests")} />
      {problems > 0 && (
        <div class="card padded broken row">
          <Icon name="alert" />
          <p>{t("home-problems", { count: problems })}</p>
          <div class="buttons">
            <button type="button" onClick={() => go("health")}>
              {t("home-see-problems")}
            </button>
          </div>
        </div>
      )}
      <ClosedBrowser view={view} />
      <Alert text={error} />
      {active.map((agent) => (
        <ActiveAgent key={agent.key} view={view} agent={agent} work={workOf(agent)} />
      ))}
      {resting.length > 0 && (
        <section class="card rows" aria-label={t("home-not-running")}>
          {resting.map((agent) => (
            <AgentRow key={agent.key} view={view} agent={agent} hasButton={agent.known?.stopped} />
          ))}
        </section>
      )}
      {active.length + resting.length === 0 && (
        <div class="card empty stack">
          <p>{t("home-no-agent")}</p>
          <button type="button" class="primary" onClick={() => go(view.installed ? "agents" : "setup")}>
            {t("home-add-agent")}
          </button>
        </div>
      )}
    </>
  );
}

const age = (work: Work) => Date.now() * 1000 - work.micros;

function Pausing({ view }: { view: View }) {
  const task = useTask();
  const { paused } = view.switches;
  const setPaused = (on: boolean) => () => call("set_switch", { key: "paused", on });
  // The second half of a double click would land on the button that has taken this one's place.
  const button = (words: string, work: () => Promise<unknown>) => (
    <button
      type="button"
      class={paused ? "primary" : undefined}
      aria-disabled={task.busy}
      onClick={(event) => event.detail < 2 && task.run(work)}
    >
      {t(words)}
    </button>
  );
  return (
    <section class={`card padded stack tight ${paused ? "paused" : ""}`} aria-label={t("home-pausing")}>
      <div class="row wrap">
        <h2>{paused ? view.headline : t("home-pausing")}</h2>
        <div class="buttons">
          {!paused && button("home-pause-quarter", () => call("pause_for", { minutes: 15 }))}
          {!paused && button("home-pause-hour", () => call("pause_for", { minutes: 60 }))}
          {button(paused ? "home-resume" : "home-pause", setPaused(!paused))}
        </div>
      </div>
      <Alert text={task.error} />
    </section>
  );
}

type RowProps = { view: View; agent: Agent; isWorking?: boolean; hasButton: boolean | undefined };

function AgentRow({ view, agent, isWorking, hasButton }: RowProps) {
  const task = useTask();
  const { text, tone } = standingOf(view, agent, isWorking);
  return (
    <div>
      <div class="row agent">
        <Icon name="agents" />
        <h2>
          <Foreign text={agent.title} />
        </h2>
        <span class={`pill ${tone}`}>{text}</span>
        <div class="buttons">{hasButton && <StopButton agent={agent} task={task} />}</div>
      </div>
      <Alert text={task.error} />
    </div>
  );
}

function ActiveAgent({ view, agent, work }: { view: View; agent: Agent; work: Work[] }) {
  const isWorking = view.browsers.some(({ busy }) => busy) && work.some((it) => age(it) < WORKING_MICROS);
  return (
    <section class="card rows" aria-label={agent.title}>
      <AgentRow view={view} agent={agent} isWorking={isWorking} hasButton />
      {work.length === 0 && <p class="hint">{t("home-no-tab")}</p>}
      {work.map(({ title, site, sentence, micros, picture }, index) => (
        <div class="work" key={index}>
          {picture ? (
            <PagePicture jpeg={picture} label={t("home-picture", { agent: agent.title })} />
          ) : (
            <p class="page-picture hint">{t("home-no-picture")}</p>
          )}
          <div class="stack tight">
            <div>
              <p>
                {title ? (
                  <Message
                    id="home-using-tab"
                    args={{
                      title: (
                        <b>
                          <Foreign text={title} />
                        </b>
                      ),
                    }}
                  />
                ) : (
                  t("home-using-untitled")
                )}
              </p>
              <p class="hint">
                <Foreign text={site} />
              </p>
            </div>
            <div class="last-step">
              <p>
                <Foreign text={sentence} />
              </p>
              <p class="hint">{timeOf(micros)}</p>
            </div>
          </div>
        </div>
      ))}
    </section>
  );
}
