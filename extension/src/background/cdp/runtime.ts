// The debugger's Runtime domain. It slows a page and a page can notice it, so it is on only for the length of a call.
import type { Protocol } from "devtools-protocol";
import { keyedMutex } from "../../shared/async.ts";
import { type DebuggerEvent, listen } from "./events.ts";
import { type Session, sendTo } from "./send.ts";

type Context = Omit<Protocol.Runtime.ExecutionContextDescription, "auxData"> & {
  session: Session;
  /** The protocol leaves this untyped. */
  auxData?: { isDefault?: boolean; frameId?: string };
};

/** One call at a time: disabling the domain drops the objects that another call is reading. */
export const withRuntimeLock = keyedMutex<number>();

/** Enables a domain, and returns the events in which Chrome replays what it has kept. */
export async function enableAndReplay(
  tab: number,
  session: Session,
  domain: "Runtime" | "Log",
): Promise<DebuggerEvent[]> {
  const events: DebuggerEvent[] = [];
  const unlisten = listen((event) => {
    if (event.tab === tab && event.session === session && event.method.startsWith(domain)) events.push(event);
  });
  await sendTo(tab, session, `${domain}.enable`).finally(unlisten);
  return events;
}

export function disableDomain(tab: number, session: Session, domain: "Runtime" | "Log" | "Debugger"): void {
  sendTo(tab, session, `${domain}.disable`).catch(() => {});
}

export const contextsIn = (events: DebuggerEvent[]): Context[] =>
  events.flatMap(({ session, method, params }) =>
    method === "Runtime.executionContextCreated" ? { ...params.context, session } : [],
  );
