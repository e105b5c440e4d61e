// Chrome keeps a page's latest console messages whether or not anyone listens, so nothing is recorded here.
import type { Console, Level, Message, WorkerCommands } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";
import { bounded } from "../cdp/attachment.ts";
import {
  contextsIn,
  inTurn,
  type Position,
  type Preview,
  type Remote,
  type Replayed,
  replay,
  switchOff,
  type Thrown,
} from "../cdp/runtime.ts";
import {
  type Frames,
  framesOf,
  inEachSession,
  placeOf,
  placesOf,
  type Session,
  sendTo,
  sessionsOf,
} from "../cdp/sessions.ts";
import { timeouts } from "../host/timeouts.ts";

/** Chrome's own limit for each process, and the limit here for all of them. */
const MAX_MESSAGES = 1000;
const MAX_CHARS = 4000;
const MAX_PROPERTIES = 30;
/** Each costs a round trip. The older ones are only named. */
const MAX_OPENED_OBJECTS = 200;
const SILENT = ["clear", "endGroup", "profile", "profileEnd"];
const LEVELS: Record<string, Level> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
};

type Called = { type: string; args: Remote[]; timestamp: number; executionContextId: number } & Pick<
  Thrown,
  "stackTrace"
>;
type Logged = Position & { level: string; text: string; timestamp: number };
type Entry = {
  session: Session;
  time: number;
  kind: string;
  at?: Position;
  context?: number;
  lead: string;
  args: Remote[];
};

/** For each tab whose console has been read, the time up to which it has been cleared since. */
const cleared = new Map<number, number>();

export function forgetConsole(tab: number): void {
  if (cleared.has(tab)) cleared.set(tab, Date.now() + 1);
}

chrome.tabs.onRemoved.addListener((tab) => cleared.delete(tab));

export function readConsole({ tab }: WorkerCommands["ReadConsole"]["params"]): Promise<Console> {
  return inTurn(tab, () =>
    bounded(tab, timeouts.page_ms, () => gather(tab)).finally(() => {
      for (const session of sessionsOf(tab))
        for (const domain of ["Runtime", "Log"] as const) switchOff(tab, session, domain);
    }),
  );
}

async function gather(tab: number): Promise<Console> {
  const replays: Replayed[][] = [];
  await inEachSession(tab, async (session) => {
    replays.push(...(await Promise.all([replay(tab, session, "Runtime"), replay(tab, session, "Log")])));
  });
  const [events, frames] = [replays.flat(), await framesOf(tab)];
  const floor = cleared.get(tab) ?? 0;
  cleared.set(tab, floor);
  const contexts = contextsIn(events);
  const contextOf = (entry: Entry) =>
    contexts.find(({ id, session }) => id === entry.context && session === entry.session);
  const entries = events
    .flatMap(entryOf)
    // Other extensions' scripts log to the same console.
    .filter((entry) => entry.time >= floor && contextOf(entry)?.auxData?.isDefault !== false)
    .sort((one, other) => one.time - other.time);
  const budget = { objects: MAX_OPENED_OBJECTS };
  const describe = async (entry: Entry): Promise<Message> => {
    const words = await Promise.all(entry.args.map((value) => spell(tab, entry.session, value, budget)));
    return {
      level: LEVELS[entry.kind] ?? "info",
      text: truncate(entry.lead + formatted(entry.args, words), MAX_CHARS),
      url: truncate(entry.at?.url ?? "", MAX_CHARS),
      line: entry.at?.lineNumber === undefined ? null : entry.at.lineNumber + 1,
      places:
        entry.context === undefined
          ? placesInSession(frames, entry)
          : placesOf(frames, contextOf(entry)?.auxData?.frameId),
    };
  };
  const isFull = (kept: Replayed[]): boolean =>
    kept.flatMap(entryOf).filter(({ time }) => time >= floor).length >= MAX_MESSAGES;
  return {
    messages: (await Promise.all(entries.slice(-MAX_MESSAGES).reverse().map(describe))).reverse(),
    overflowed: entries.length > MAX_MESSAGES || replays.some(isFull),
    cleared: floor > 0,
  };
}

function entryOf({ session, method, params }: Replayed): Entry[] {
  if (method === "Runtime.consoleAPICalled") {
    const { type: kind, args, timestamp: time, executionContextId: context, stackTrace } = params as Called;
    const lead = kind === "assert" ? "Assertion failed: " : "";
    return SILENT.includes(kind) ? [] : [{ session, time, kind, at: stackTrace?.callFrames[0], context, lead, args }];
  }
  if (method === "Runtime.exceptionThrown") {
    const { timestamp: time, exceptionDetails: thrown } = params as { timestamp: number; exceptionDetails: Thrown };
    const args = thrown.exception ? [thrown.exception] : [];
    // Chrome's own words may end in the exception's first line.
    const lead =
      args.length > 0 ? `${/^Uncaught( \(in promise\))?/.exec(thrown.text)?.[0] ?? thrown.text} ` : thrown.text;
    const at = thrown.url ? thrown : thrown.stackTrace?.callFrames[0];
    return [{ session, time, kind: "error", at, context: thrown.executionContextId ?? 0, lead, args }];
  }
  if (method !== "Log.entryAdded") return [];
  const { entry } = params as { entry: Logged };
  return [{ session, time: entry.timestamp, kind: entry.level, at: entry, lead: entry.text, args: [] }];
}

/** The browser's own messages name no frame, so they could be of any that shares the process. */
function placesInSession(frames: Frames, { session, at }: Entry): string[] {
  const chains = [...frames.values()]
    .filter((frame) => frame.session === session)
    .map(({ id }) => placesOf(frames, id));
  if (chains.length === 0 || chains.some((chain) => chain.length === 0)) return [];
  return [...(at?.url ? [placeOf(at.url)] : []), ...chains.flat()];
}

/** Fills in `%s` and its kin, and drops the styles of `%c`. */
function formatted(args: Remote[], words: string[]): string {
  const [first = "", ...rest] = words;
  if (args[0]?.type !== "string" || rest.length === 0) return words.join(" ");
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const word = rest.shift();
    return word === undefined ? mark : mark === "%c" ? "" : word;
  });
  return [filled, ...rest].join(" ");
}

const named = (value: Remote): string => value.description ?? String(value.value);

/** Two levels of an object, without running any of the page's getters. */
async function spell(tab: number, session: Session, value: Remote, budget: { objects: number }): Promise<string> {
  const isPlain = value.type === "object" && (value.subtype === undefined || value.subtype === "array");
  const isLong = Number(/\((\d+)\)$/.exec(value.description ?? "")?.[1]) > MAX_MESSAGES;
  if (!isPlain || isLong || budget.objects-- <= 0) return named(value);
  type Properties = { result: { name: string; enumerable: boolean; value?: Remote }[] };
  const wish = { objectId: value.objectId, ownProperties: true, generatePreview: true };
  const found = await sendTo<Properties>(tab, session, "Runtime.getProperties", wish).catch(() => undefined);
  if (!found) return named(value);
  const inner = (part: Remote | undefined): string => {
    if (!part) return "(getter)";
    if (part.type === "string") return JSON.stringify(truncate(String(part.value), MAX_CHARS));
    if (part.type === "function") return "function";
    return part.preview && (part.subtype ?? "array") === "array" ? previewed(part.preview) : named(part);
  };
  const own = found.result.filter(({ enumerable }) => enumerable);
  const parts = own.slice(0, MAX_PROPERTIES).map(({ name, value }): [string, string] => [name, inner(value)]);
  return listed(value.subtype, parts, own.length > MAX_PROPERTIES);
}

function previewed({ subtype, properties, overflow }: Preview): string {
  // Chrome takes the middle out of a long string, and what is left of a key would not be masked.
  const whole = (text: string): string => (text.includes("…") ? "…" : text);
  const parts = properties.map(({ name, type, value = "" }): [string, string] => [
    name,
    type === "string" ? JSON.stringify(whole(value)) : whole(value) || type,
  ]);
  return listed(subtype, parts, overflow);
}

function listed(subtype: string | undefined, parts: [string, string][], hasMore: boolean): string {
  const words = [...parts.map(([name, text]) => (subtype ? text : `${name}: ${text}`)), ...(hasMore ? ["…"] : [])];
  return subtype ? `[${words.join(", ")}]` : `{${words.join(", ")}}`;
}
