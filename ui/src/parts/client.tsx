import type { Client } from "../app.gen.ts";
import { call, type Task } from "../backend.ts";
import { Action, CopyButton } from "./controls.tsx";

export function standing({ connected, found, problem }: Client): { text: string; tone: string } {
  if (problem) return { text: "Needs attention", tone: "bad" };
  if (connected) return { text: "Connected", tone: "good" };
  return found ? { text: "Found", tone: "plain" } : { text: "Not found", tone: "absent" };
}

/** With no client, there is only the generic snippet to copy. */
export function ClientButtons({ client, task }: { client: Client | undefined; task: Task }) {
  const copy = async () => call("copy", { text: await call("snippet", { client: client?.id ?? null }) });
  const verb = client?.connected ? "Disconnect" : "Connect";
  return (
    <div class="buttons">
      <CopyButton task={task} work={copy} label={`Copy snippet for ${client?.name ?? "another client"}`}>
        Copy snippet
      </CopyButton>
      {client && (
        <Action
          task={task}
          work={() => call("set_connected", { client: client.id, connected: !client.connected })}
          look={client.connected ? undefined : "primary"}
          label={`${verb} ${client.name}`}
        >
          {verb}
        </Action>
      )}
    </div>
  );
}
