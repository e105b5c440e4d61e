// Connects the apps that agents run in.
import { useState } from "preact/hooks";
import type { Client } from "../app.gen.ts";
import { call, type Task, useAnswer, useTask } from "../backend.ts";
import { t } from "../messages.ts";
import { Action, CopyButton, Fold } from "./controls.tsx";
import { Alert, Message, Title } from "./text.tsx";

export function Clients({ clients }: { clients: Client[] }) {
  const found = clients.filter((client) => client.found);
  return (
    <>
      <section class="card rows" aria-label={t("clients")}>
        <Title words="clients" />
        {found.length === 0 && <p class="empty">{t("clients-none")}</p>}
        {found.map((client) => (
          <ClientRow key={client.id} client={client} />
        ))}
      </section>
      <Fold label={t("clients-by-hand")}>
        <ByHand clients={clients} />
      </Fold>
    </>
  );
}

export function ConnectButton({ client: { id, name, connected }, task }: { client: Client; task: Task }) {
  const words = connected ? "client-disconnect" : "client-connect";
  return (
    <Action
      task={task}
      work={() => call("set_connected", { client: id, connected: !connected })}
      look={connected ? undefined : "primary"}
      label={t(`${words}.named`, { name })}
    >
      {t(words)}
    </Action>
  );
}

function ClientRow({ client }: { client: Client }) {
  const task = useTask();
  return (
    <div>
      <div class="row">
        <h2>{client.name}</h2>
        {client.problem ? (
          <span class="pill bad">{t("client-problem")}</span>
        ) : (
          client.connected && <span class="pill good">{t("client-connected")}</span>
        )}
        <div class="buttons">
          <ConnectButton client={client} task={task} />
        </div>
      </div>
      <Alert text={task.error ?? client.problem} />
    </div>
  );
}

function ByHand({ clients }: { clients: Client[] }) {
  const [id, choose] = useState("");
  const task = useTask();
  const client = clients.find((client) => client.id === id);
  const ask = () => call("snippet", { client: id || null });
  const snippet = useAnswer(ask, id);
  const files = client?.files.map((file) => <code key={file}>{file} </code>);
  return (
    <div class="card padded stack tight">
      <div class="row wrap">
        <select aria-label={t("clients-which")} value={id} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">{t("client-other")}</option>
          {clients.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <div class="buttons">
          <CopyButton task={task} work={async () => call("copy", { text: await ask() })} label={t("client-copy")}>
            {t("client-copy")}
          </CopyButton>
          {client && !client.found && <ConnectButton client={client} task={task} />}
        </div>
      </div>
      <Alert text={task.error ?? snippet.error} />
      <output class="code" aria-label={t("client-snippet")} aria-live="off">
        {snippet.value}
      </output>
      <p class="hint">{client ? <Message id="client-files" args={{ files }} /> : t("client-paste")}</p>
    </div>
  );
}
