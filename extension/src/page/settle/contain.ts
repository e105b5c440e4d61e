// Keeps what an action starts in this document from disturbing the user, and reports what that was.
import { PROBE, type ProbeTask } from "../../shared/probe.ts";
import type { Containment, EventKind, Report } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";
import { privateValues } from "../privacy/private-values.ts";
import { holdLeaving, takeHeld } from "./leaving.ts";
import { takeLinks, watchLinks } from "./links.ts";
import { setAgentAtWork } from "./unsaved.ts";

const EXPIRY_MS = 60_000;
const MAX_EVENTS = 50;
/** The host shows far less, but must see a secret whole to mask it. */
const MAX_DETAIL_CHARS = 2000;
const FROM_PROBE: EventKind[] = ["download", "print", "permission", "error", "external_link", "blocked_popup"];

let current: AbortController | undefined;
let ownEvents: Report["events"] = [];

/** The probe cancels the event to say that it is there. */
const sendToProbe = (tasks: ProbeTask[]): boolean =>
  !dispatchEvent(new CustomEvent(PROBE.command, { detail: tasks.join(" "), cancelable: true }));

/** It ends with the action. */
export const actionSignal = (): AbortSignal => current?.signal ?? AbortSignal.abort();

/** False if the probe is not there. `tasks` are what it does besides. */
export function contain({ opens_links, is_behind }: Containment, tasks: ProbeTask[] = []): boolean {
  current?.abort();
  const stop = new AbortController();
  const { signal } = stop;
  current = stop;
  setAgentAtWork(true);
  holdLeaving(signal);
  watchLinks({
    opensLinks: opens_links,
    isBehind: is_behind,
    onExternal: (link) => ownEvents.push(["external_link", link]),
    signal,
  });
  // The user may bring this document back from the back-forward cache.
  addEventListener("pagehide", release, { signal });
  setTimeout(() => current === stop && release(), EXPIRY_MS);
  return sendToProbe([is_behind ? "contain_behind" : "contain", ...tasks]);
}

export function release(): void {
  sendToProbe([]);
  current?.abort();
  current = undefined;
  setAgentAtWork(false);
  ownEvents = [];
  takeHeld();
  takeLinks();
}

export async function takeReport(): Promise<Omit<Report, "copied">> {
  const noted = [...ownEvents.splice(0), ...takeFromProbe()].slice(0, MAX_EVENTS);
  const events = (await Promise.all(noted.map(withOutcome))).flat();
  const values = events.length > 0 ? privateValues({ scripting: false }).values : [];
  return { events, private: values, links: takeLinks(), held: takeHeld() };
}

/** The page can forge the answer. */
function takeFromProbe(): Report["events"] {
  let taken: Report["events"] = [];
  const onAnswer = (event: Event): void => {
    const entries: [EventKind, unknown][] = JSON.parse((event as CustomEvent<string>).detail);
    taken = entries.flatMap(([kind, detail]) => (FROM_PROBE.includes(kind) ? [[kind, String(detail)]] : []));
  };
  addEventListener(PROBE.events, onAnswer);
  dispatchEvent(new Event(PROBE.takeEvents));
  removeEventListener(PROBE.events, onAnswer);
  return taken;
}

/** The browser shows no prompt for a permission that has been decided. */
async function withOutcome([kind, text]: Report["events"][number]): Promise<Report["events"]> {
  const detail = truncate(text, MAX_DETAIL_CHARS);
  if (kind !== "permission") return [[kind, detail]];
  const status = await navigator.permissions.query({ name: detail as PermissionName }).catch(() => undefined);
  return status?.state === "granted" ? [] : [[status?.state === "denied" ? "permission_refused" : kind, detail]];
}
