import { useState } from "preact/hooks";
import type { Client } from "../app.gen.ts";
import { call, useAnswer, useTask, type View } from "../backend.ts";
import { ClientButtons, standing } from "../parts/client.tsx";
import { Alert, Heading } from "../parts/text.tsx";

const LEAD = "Connect an MCP client with one click, or paste its snippet yourself.";
const OTHER = "Another client";

export function Agents({ view }: { view: View }) {
  const { clients } = view.details;
  const [chosen, choose] = useState(clients.find((client) => client.found)?.id);
  // A snippet names the installed sidecar, and asking for one would put that back after an uninstall.
  if (!view.installed) {
    return (
      <>
        <Heading title="Agents" lead={LEAD} />
        <p class="card empty">There is nothing to connect to yet. Go through Set-up first.</p>
      </>
    );
  }
  const choice = (client: Client | undefined) => {
    const pill = client?.found ? standing(client) : undefined;
    return (
      <label key={client?.id}>
        <input type="radio" name="client" checked={client?.id === chosen} onChange={() => choose(client?.id)} />
        <span>{client?.name ?? OTHER}</span>
        {pill && <span class={`dot ${pill.tone}`} role="img" aria-label={pill.text} title={pill.text} />}
      </label>
    );
  };
  return (
    <>
      <Heading title="Agents" lead={LEAD} />
      <div class="split">
        <div class="choices" role="radiogroup" aria-label="MCP client">
          {[...clients, undefined].map(choice)}
        </div>
        <ClientCard key={chosen} client={clients.find((client) => client.id === chosen)} />
      </div>
    </>
  );
}

function ClientCard({ client }: { client: Client | undefined }) {
  const task = useTask();
  const snippet = useAnswer(() => call("snippet", { client: client?.id ?? null }));
  const pill = client && standing(client);
  return (
    <section class="card padded stack" aria-label="Configuration">
      <div class="row">
        <h2>{client?.name ?? OTHER}</h2>
        {pill && (
          <span class={`pill ${pill.tone}`} role="status">
            {pill.text}
          </span>
        )}
      </div>
      <Alert text={task.error ?? client?.problem ?? snippet.error} />
      {snippet.value && (
        <output class="code" aria-label="Snippet" aria-live="off">
          {snippet.value}
        </output>
      )}
      {/* Drawn any sooner, the buttons would be pushed from under the pointer by the snippet. */}
      {(snippet.value ?? snippet.error) && <ClientButtons client={client} task={task} />}
      {client ? (
        <p class="hint">
          Connect edits{" "}
          {client.files.map((file) => (
            <code key={file}>{file} </code>
          ))}
          and keeps a backup. Restart {client.name} afterwards.
        </p>
      ) : (
        <p class="hint">Most MCP clients take this form. Paste it into the client's settings, then restart it.</p>
      )}
    </section>
  );
}
