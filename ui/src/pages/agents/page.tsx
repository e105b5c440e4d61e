// The agents on the left, and on the right the one that is chosen, or the ways to connect another.
import { useState } from "preact/hooks";
import { useTask, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { type Agent, agentsOf, StopButton, standingOf } from "../../parts/agent.tsx";
import { Clients, ConnectButton } from "../../parts/clients.tsx";
import { Alert, Foreign, Heading, Message } from "../../parts/text.tsx";
import { Grants } from "./grants.tsx";
import { OwnRules } from "./own-rules.tsx";

export function Agents({ view }: { view: View }) {
  const agents = agentsOf(view);
  const [key, choose] = useState(agents[0]?.key);
  const chosen = agents.find((agent) => agent.key === key);
  const choice = (agent: Agent | undefined) => {
    const standing = agent && standingOf(view, agent);
    const title = agent?.title ?? t("home-add-agent");
    return (
      <label key={agent?.key} title={standing?.text}>
        <input
          type="radio"
          name="agent"
          aria-label={title}
          checked={agent === chosen}
          onChange={() => choose(agent?.key)}
        />
        <Foreign text={title} />
        {standing ? (
          <span class={`dot ${standing.tone}`} role="img" aria-label={standing.text} />
        ) : (
          <span aria-hidden="true">+</span>
        )}
      </label>
    );
  };
  // A snippet names the installed program, and asking for one would put that back after an uninstall.
  const connecting = view.installed ? (
    <Clients clients={view.details.clients} />
  ) : (
    <p class="card empty">{t("agents-not-installed")}</p>
  );
  return (
    <>
      <Heading title={t("page-agents")} lead={t("agents-lead")} />
      <div class="split">
        <div class="choices" role="radiogroup" aria-label={t("agents-choose")}>
          {[...agents, undefined].map(choice)}
        </div>
        <div class="stack" key={chosen?.key}>
          {chosen ? <Chosen view={view} agent={chosen} /> : connecting}
        </div>
      </div>
    </>
  );
}

function Chosen({ view, agent }: { view: View; agent: Agent }) {
  const { known, client, title } = agent;
  const task = useTask();
  const { text, tone } = standingOf(view, agent);
  return (
    <>
      <section class="card padded stack tight" aria-label={t("agents-choose")}>
        <div class="row wrap">
          <h2 class="name">
            <Foreign text={title} />
          </h2>
          <span class={`pill ${tone}`} role="status">
            {text}
          </span>
          <div class="buttons">
            <StopButton agent={agent} task={task} />
          </div>
        </div>
        {client && (
          <div class="row">
            <p class="hint">
              {known ? (
                <Message id="agents-own-name" args={{ name: <code>{known.name}</code> }} />
              ) : (
                t("agents-not-met", { name: title })
              )}
            </p>
            <div class="buttons">{client.connected && <ConnectButton client={client} task={task} />}</div>
          </div>
        )}
        <Alert text={task.error ?? client?.problem} />
      </section>
      {known && <OwnRules view={view} agent={known} />}
      {known && <Grants grants={view.details.store.grants} agent={known.name} />}
    </>
  );
}
