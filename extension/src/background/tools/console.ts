// Reads a page's console. Chrome keeps the latest messages whether or not anyone listens, so nothing is recorded here.
import type { Protocol } from "devtools-protocol";
import type { Console, Level, Message, WorkerCommands } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";
import type { DebuggerEvent } from "../cdp/events.ts";
import { type Frames, framesOf, originChainOf, originOf } from "../cdp/frames.ts";
import { withPageTimeout } from "../cdp/page-timeout.ts";
import { contextsIn, disableDomain, enableAndReplay, withRuntimeLock } from "../cdp/runtime.ts";
import type { Session } from "../cdp/send.ts";
import { inEachSession, sessionsOf } from "../cdp/sessions.ts";
import { timeouts } from "../host/timeouts.ts";
import { findRecord, recordOf } from "../tabs/record.ts";
import { applyFormat, formatValue, MAX_MESSAGE_CHARS } from "./console-format.ts";

/** Chrome's own limit for each process, and the limit here for all of them. */
const MAX_MESSAGES = 1000;
/** Each costs a round trip. Older objects get only their description. */
const MAX_OPENED_OBJECTS = 200;
const SILENT = ["clear", "endGroup", "profile", "profileEnd"];
const LEVELS: Record<string, Level> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
};

type Entry = {
  session: Session;
  time: number;
  kind: string;
  at?: { url?: string; lineNumber?: number };
  context?: number;
  prefix: string;
  args: Protocol.Runtime.RemoteObject[];
};

export function forgetConsole(tab: number): void {
  const record = findRecord(tab);
  if (record?.consoleClearedAt !== undefined) record.consoleClearedAt = Date.now() + 1;
}

export function readConsole({ tab }: WorkerCommands["ReadConsole"]["params"]): Promise<Console> {
  return withRuntimeLock(tab, () =>
    withPageTimeout(tab, timeouts.page_ms, () => collect(tab)).finally(() => {
      for (const session of sessionsOf(tab))
        for (const domain of ["Runtime", "Log"] as const) disableDomain(tab, session, domain);
    }),
  );
}

async function collect(tab: number): Promise<Console> {
  const replays: DebuggerEvent[][] = [];
  await inEachSession(tab, async (session) => {
    replays.push(
      ...(await Promise.all([enableAndReplay(tab, session, "Runtime"), enableAndReplay(tab, session, "Log")])),
    );
  });
  const [events, frames] = [replays.flat(), await framesOf(tab)];
  const record = recordOf(tab);
  record.consoleClearedAt ??= 0;
  const clearedAt = record.consoleClearedAt;
  const contexts = contextsIn(events);
  const contextOf = (entry: Entry) =>
    contexts.find(({ id, session }) => id === entry.context && session === entry.session);
  const entries = events
    .flatMap(entryOf)
    // Other extensions' scripts log to the same console.
    .filter((entry) => entry.time >= clearedAt && contextOf(entry)?.auxData?.isDefault !== false)
    .sort((one, other) => one.time - other.time);
  const budget = { objects: MAX_OPENED_OBJECTS };
  const describe = async (entry: Entry): Promise<Message> => {
    const words = await Promise.all(entry.args.map((value) => formatValue(tab, entry.session, value, budget)));
    return {
      level: LEVELS[entry.kind] ?? "info",
      text: truncate(entry.prefix + applyFormat(entry.args, words), MAX_MESSAGE_CHARS),
      url: truncate(entry.at?.url ?? "", MAX_MESSAGE_CHARS),
      line: entry.at?.lineNumber === undefined ? null : entry.at.lineNumber + 1,
      places:
        entry.context === undefined
          ? originsInSession(frames, entry)
          : originChainOf(frames, contextOf(entry)?.auxData?.frameId),
    };
  };
  const isFull = (kept: DebuggerEvent[]): boolean =>
    kept.flatMap(entryOf).filter(({ time }) => time >= clearedAt).length >= MAX_MESSAGES;
  return {
    messages: (await Promise.all(entries.slice(-MAX_MESSAGES).reverse().map(describe))).reverse(),
    overflowed: entries.length > MAX_MESSAGES || replays.some(isFull),
    cleared: clearedAt > 0,
  };
}

function entryOf({ session, method, params }: DebuggerEvent): Entry[] {
  if (method === "Runtime.consoleAPICalled") {
    const { type: kind, args, timestamp: time, executionContextId: context, stackTrace } = params;
    const prefix = kind === "assert" ? "Assertion failed: " : "";
    return SILENT.includes(kind) ? [] : [{ session, time, kind, at: stackTrace?.callFrames[0], context, prefix, args }];
  }
  if (method === "Runtime.exceptionThrown") {
    const { timestamp: time, exceptionDetails: thrown } = params;
    const args = thrown.exception ? [thrown.exception] : [];
    // Chrome's own text may end in the exception's first line.
    const prefix =
      args.length > 0 ? `${/^Uncaught( \(in promise\))?/.exec(thrown.text)?.[0] ?? thrown.text} ` : thrown.text;
    const at = thrown.url ? thrown : thrown.stackTrace?.callFrames[0];
    return [{ session, time, kind: "error", at, context: thrown.executionContextId ?? 0, prefix, args }];
  }
  if (method !== "Log.entryAdded") return [];
  const { entry } = params;
  return [{ session, time: entry.timestamp, kind: entry.level, at: entry, prefix: entry.text, args: [] }];
}

/** The browser's own messages name no frame, so they could be of any that shares the process. */
function originsInSession(frames: Frames, { session, at }: Entry): string[] {
  const chains = [...frames.values()]
    .filter((frame) => frame.session === session)
    .map(({ id }) => originChainOf(frames, id));
  if (chains.length === 0 || chains.some((chain) => chain.length === 0)) return [];
  return [...(at?.url ? [originOf(at.url)] : []), ...chains.flat()];
}
