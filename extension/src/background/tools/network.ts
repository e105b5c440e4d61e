// Keeps the latest requests of each tab that the debugger is attached to. Their events come anyway, for `Settle`.
import type { Exchange, Traffic, WorkerCommands } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";
import { bounded, onAttach } from "../cdp/attachment.ts";
import { framesOf, listen, placesOf } from "../cdp/sessions.ts";
import { timeouts } from "../host/timeouts.ts";

const MAX_REQUESTS = 1000;
const MAX_URL_CHARS = 4000;

type Entry = Omit<Exchange, "places"> & { id: string; started: number; frame?: string; document: string };
type Log = { since: number; entries: Entry[]; dropped: number; sawLoad: boolean; hasGap: boolean };

type NetworkEvent = {
  requestId: string;
  timestamp: number;
  type?: string;
  frameId?: string;
  documentURL?: string;
  request?: { method: string; url: string };
  response?: { status: number };
  redirectResponse?: { status: number };
  errorText?: string;
  blockedReason?: string;
  corsErrorStatus?: { corsError: string };
};

const logs = new Map<number, Log>();

function logOf(tab: number): Log {
  const log = logs.get(tab) ?? { since: Date.now(), entries: [], dropped: 0, sawLoad: false, hasGap: false };
  logs.set(tab, log);
  return log;
}

export const forgetNetwork = (tab: number): void => void logs.delete(tab);

export async function readNetwork({ tab, with_places }: WorkerCommands["ReadNetwork"]["params"]): Promise<Traffic> {
  const frames = with_places ? await bounded(tab, timeouts.page_ms, () => framesOf(tab)) : new Map();
  const { since, entries, dropped, sawLoad, hasGap } = logOf(tab);
  const requests = entries.map(({ id, started, frame, document, ...rest }) => ({
    ...rest,
    places: placesOf(frames, frame, document),
  }));
  return { requests, dropped, seconds: Math.round((Date.now() - since) / 1000), saw_load: sawLoad, has_gap: hasGap };
}

function end(entry: Entry | undefined, { timestamp }: NetworkEvent): void {
  if (entry) entry.ms = Math.max(Math.round((timestamp - entry.started) * 1000), 0);
}

function note(log: Log, method: string, event: NetworkEvent): void {
  const { requestId: id, request, response, redirectResponse } = event;
  const earlier = (): Entry | undefined => log.entries.findLast((entry) => entry.id === id);
  if (request) {
    const hop = redirectResponse && earlier();
    if (hop) hop.status = redirectResponse.status;
    end(hop, event);
    if (!/^(http|blob)/.test(request.url)) return;
    log.entries.push({
      id,
      started: event.timestamp,
      frame: event.frameId,
      document: (event.documentURL ?? "").slice(0, MAX_URL_CHARS),
      method: truncate(request.method, 40),
      url: truncate(request.url, MAX_URL_CHARS),
      kind: (event.type ?? "other").toLowerCase(),
      status: null,
      error: null,
      ms: null,
    });
    if (log.entries.length > MAX_REQUESTS) log.dropped += log.entries.splice(0, 1).length;
    return;
  }
  const entry = earlier();
  if (!entry) return;
  if (response) entry.status = response.status;
  if (method === "Network.loadingFailed") {
    const reason = event.corsErrorStatus ? `CORS:${event.corsErrorStatus.corsError}` : event.blockedReason;
    // Chrome counts a response that has no body, or one that the page does not read, as aborted.
    const isAnswered = entry.status !== null && event.errorText === "net::ERR_ABORTED";
    entry.error = isAnswered ? null : [event.errorText, reason].filter(Boolean).join(" ") || "failed";
  }
  // The end of a body that nobody reads is never reported, so the time up to its headers stands until then.
  end(entry, event);
}

const NOTED = new Set(
  ["requestWillBeSent", "responseReceived", "loadingFinished", "loadingFailed"].map((name) => `Network.${name}`),
);

listen((tab, session, method, params) => {
  const log = logs.get(tab);
  if (log && NOTED.has(method)) note(log, method, params as NetworkEvent);
  if (log && method === "Page.frameNavigated" && session === undefined)
    log.sawLoad ||= (params as { frame: { parentId?: string } }).frame.parentId === undefined;
});

onAttach((tab) => {
  const isResumed = logs.has(tab);
  logOf(tab).hasGap = isResumed;
});
chrome.tabs.onRemoved.addListener(forgetNetwork);
