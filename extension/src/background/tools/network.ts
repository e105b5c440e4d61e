// Keeps the latest requests of each tab that the debugger is attached to. Their events come anyway, for `Settle`.
import type { Protocol } from "devtools-protocol";
import type { Traffic, WorkerCommands } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";
import { onAttach } from "../cdp/attach.ts";
import { listen } from "../cdp/events.ts";
import { framesOf, originChainOf } from "../cdp/frames.ts";
import { withPageTimeout } from "../cdp/page-timeout.ts";
import { timeouts } from "../host/timeouts.ts";
import { findRecord, type LoggedRequest, type NetworkLog, recordOf } from "../tabs/record.ts";

const MAX_REQUESTS = 1000;
const MAX_URL_CHARS = 4000;

function logOf(tab: number): NetworkLog {
  const record = recordOf(tab);
  record.network ??= { since: Date.now(), entries: [], dropped: 0, sawLoad: false, hasGap: false };
  return record.network;
}

export function forgetNetwork(tab: number): void {
  delete findRecord(tab)?.network;
}

export async function readNetwork({ tab, with_places }: WorkerCommands["ReadNetwork"]["params"]): Promise<Traffic> {
  const frames = with_places ? await withPageTimeout(tab, timeouts.page_ms, () => framesOf(tab)) : new Map();
  const { since, entries, dropped, sawLoad, hasGap } = logOf(tab);
  const requests = entries.map(({ id, started, frame, document, ...rest }) => ({
    ...rest,
    places: originChainOf(frames, frame, document),
  }));
  return { requests, dropped, seconds: Math.round((Date.now() - since) / 1000), saw_load: sawLoad, has_gap: hasGap };
}

const findRequest = (log: NetworkLog, id: string): LoggedRequest | undefined =>
  log.entries.findLast((entry) => entry.id === id);

function setDuration(entry: LoggedRequest, timestamp: number): void {
  entry.ms = Math.max(Math.round((timestamp - entry.started) * 1000), 0);
}

function addRequest(log: NetworkLog, event: Protocol.Network.RequestWillBeSentEvent): void {
  const { requestId: id, request, redirectResponse, timestamp } = event;
  const hop = redirectResponse && findRequest(log, id);
  if (hop) {
    hop.status = redirectResponse.status;
    setDuration(hop, timestamp);
  }
  if (!/^(http|blob)/.test(request.url)) return;
  log.entries.push({
    id,
    started: timestamp,
    frame: event.frameId,
    document: event.documentURL.slice(0, MAX_URL_CHARS),
    method: truncate(request.method, 40),
    url: truncate(request.url, MAX_URL_CHARS),
    kind: (event.type ?? "other").toLowerCase(),
    status: null,
    error: null,
    ms: null,
  });
  if (log.entries.length > MAX_REQUESTS) log.dropped += log.entries.splice(0, 1).length;
}

function errorOf(entry: LoggedRequest, event: Protocol.Network.LoadingFailedEvent): string | null {
  const reason = event.corsErrorStatus ? `CORS:${event.corsErrorStatus.corsError}` : event.blockedReason;
  // Chrome counts a response that has no body, or one that the page does not read, as aborted.
  const isAnswered = entry.status !== null && event.errorText === "net::ERR_ABORTED";
  return isAnswered ? null : [event.errorText, reason].filter(Boolean).join(" ") || "failed";
}

listen(({ tab, session, method, params }) => {
  const log = findRecord(tab)?.network;
  if (!log) return;
  switch (method) {
    case "Page.frameNavigated":
      log.sawLoad ||= session === undefined && params.frame.parentId === undefined;
      break;
    case "Network.requestWillBeSent":
      addRequest(log, params);
      break;
    case "Network.responseReceived":
    case "Network.loadingFinished":
    case "Network.loadingFailed": {
      const entry = findRequest(log, params.requestId);
      if (!entry) break;
      if (method === "Network.responseReceived") entry.status = params.response.status;
      if (method === "Network.loadingFailed") entry.error = errorOf(entry, params);
      // The end of a body that nobody reads is never reported, so the time up to its headers stands until then.
      setDuration(entry, params.timestamp);
    }
  }
});

onAttach((tab) => {
  const isResumed = findRecord(tab)?.network !== undefined;
  logOf(tab).hasGap = isResumed;
});
