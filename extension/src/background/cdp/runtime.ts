// The debugger's Runtime domain. It slows a page and a page can notice it, so it is on only for the length of a call.
import { takingTurns } from "../../shared/async.ts";
import { listen, type Session, sendTo } from "./sessions.ts";

export type Preview = {
  subtype?: string;
  overflow: boolean;
  properties: { name: string; type: string; value?: string }[];
};

export type Remote = {
  type: string;
  subtype?: string;
  value?: unknown;
  unserializableValue?: string;
  description?: string;
  objectId?: string;
  preview?: Preview;
};

export type Position = { url?: string; lineNumber?: number };

export type Thrown = Position & {
  text: string;
  exception?: Remote;
  executionContextId?: number;
  stackTrace?: { callFrames: Position[] };
};

export type Context = {
  id: number;
  uniqueId: string;
  origin: string;
  auxData?: { isDefault?: boolean; frameId?: string };
};

export type Replayed = { session: Session; method: string; params: unknown };

/** One call at a time: switching the domain off drops the objects that another is looking at. */
export const inTurn = takingTurns<number>();

/** Switches a domain on, and answers with the events in which Chrome tells what it has kept. */
export async function replay(tab: number, session: Session, domain: "Runtime" | "Log"): Promise<Replayed[]> {
  const events: Replayed[] = [];
  const stop = listen((from, within, method, params) => {
    if (from === tab && within === session && method.startsWith(domain)) events.push({ session, method, params });
  });
  await sendTo(tab, session, `${domain}.enable`).finally(stop);
  return events;
}

export function switchOff(tab: number, session: Session, domain: "Runtime" | "Log" | "Debugger"): void {
  sendTo(tab, session, `${domain}.disable`).catch(() => {});
}

export const contextsIn = (events: Replayed[]): (Context & { session: Session })[] =>
  events
    .filter(({ method }) => method === "Runtime.executionContextCreated")
    .map(({ session, params }) => ({ ...(params as { context: Context }).context, session }));
