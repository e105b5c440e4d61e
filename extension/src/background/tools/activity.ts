// Notes what a tab does from the start of an action: navigations, requests and new tabs.
import { PROBE, probe } from "../../shared/probe.ts";
import type { WorkerCommands } from "../../shared/protocol.gen.ts";
import { bounded, dialogIn, isAttached, onAttach, send } from "../cdp/attachment.ts";
import { noteFront, putBack } from "../tabs/focus.ts";
import { callScript } from "./script.ts";

const AWAITED_TYPES = ["XHR", "Fetch", "Script", "Stylesheet"];
const REQUEST_MS = 10_000;
const FRAME_MS = 4000;
/** Chrome never reports the end of a body that the page does not read. */
const SIZED_BODY_MS = 150;
const OPEN_BODY_MS = 1500;
/** With a query, the same address again may be the next page of a result. */
const CHAINED_REQUESTS = 5;
const EXPIRY_MS = 60_000;

export type Phase = "idle" | "asked" | "started" | "committed" | "parsed";

export class Activity {
  documents = new Set<string>();
  /** A top document that has just come, and has no page script yet. */
  arrival: string | undefined;
  phase: Phase = "idle";
  phaseSince = 0;
  error: string | null = null;
  status: number | null = null;
  wantsFile = false;
  wasInFront: boolean | undefined;
  opened: number[] = [];
  /** Each request or frame still loading, with the time at which to stop waiting for it. */
  pending = new Map<string, { until: number; address: string; answered: boolean }>();
  /** Addresses that have been fetched to the end. To fetch one again and again is to poll. */
  fetched = new Map<string, number>();
  /** Goes up at each event, so that a wait can tell whether anything happened meanwhile. */
  events = 0;
  lastEvent = 0;
  onEvent: (() => void) | undefined;
  expiry: ReturnType<typeof setTimeout> | undefined;

  enter(phase: Phase): void {
    this.phase = phase;
    this.phaseSince = performance.now();
    this.signal();
  }

  signal(): void {
    this.events++;
    this.lastEvent = performance.now();
    this.onEvent?.();
  }

  expect(key: string, address: string, limitMs: number): void {
    if ((this.fetched.get(address) ?? 0) >= (address.endsWith("?") ? CHAINED_REQUESTS : 2)) return;
    this.pending.set(key, { until: performance.now() + limitMs, address, answered: false });
    this.signal();
  }

  finish(key: string): void {
    const request = this.pending.get(key);
    if (!request) return;
    this.pending.delete(key);
    this.fetched.set(request.address, (this.fetched.get(request.address) ?? 0) + 1);
    this.signal();
  }
}

const activities = new Map<number, Activity>();

/** The tab's activity, begun now if there is none. One that a dialog interrupted goes on. */
export function activityOf(tab: number): Activity {
  const activity = activities.get(tab) ?? new Activity();
  activities.set(tab, activity);
  clearTimeout(activity.expiry);
  activity.expiry = setTimeout(() => end(tab), EXPIRY_MS);
  return activity;
}

// The end of a request that an earlier session saw begin is never told.
onAttach((tab) => activities.get(tab)?.pending.clear());

export const hasBegunToLeave = (tab: number): boolean => activities.get(tab)?.phase === "started";

export function end(tab: number): void {
  const activity = activities.get(tab);
  clearTimeout(activity?.expiry);
  activities.delete(tab);
  for (const document of activity?.documents ?? []) callScript(tab, document, "Unwatch").catch(() => {});
  interceptFileChooser(tab, false);
}

function interceptFileChooser(tab: number, enabled: boolean): void {
  send(tab, "Page.setInterceptFileChooserDialog", { enabled }).catch(() => {});
}

export async function begin({ tab, documents }: WorkerCommands["Begin"]["params"]): Promise<void> {
  const activity = activityOf(tab);
  if (!(await dialogIn(tab))) interceptFileChooser(tab, true);
  const watch = async (document: string): Promise<void> => {
    activity.documents.add(document);
    const params = { requests: !isAttached(tab) };
    if (await callScript(tab, document, "Watch", params)) return;
    const target = { tabId: tab, documentIds: [document] };
    const inject = () =>
      chrome.scripting.executeScript({ target, world: "MAIN", func: probe, args: [PROBE], injectImmediately: true });
    // A frame that runs no scripts has no timers to miss.
    await bounded(tab, 2000, inject).catch(() => {});
    await callScript(tab, document, "Watch", params);
  };
  const [inFront] = await Promise.all([noteFront(), ...documents.map(watch)]);
  activity.wasInFront ??= inFront.includes(tab);
}

type Navigation = { tabId: number; frameId: number; url: string; documentLifecycle?: string };

function onNavigation<Details extends Navigation>(
  event: { addListener(listener: (details: Details) => void): void },
  top: (activity: Activity, details: Details) => void,
  frame?: (activity: Activity, key: string, details: Details) => void,
): void {
  event.addListener((details) => {
    const activity = activities.get(details.tabId);
    if (!activity || details.documentLifecycle === "prerender") return;
    if (details.frameId === 0) top(activity, details);
    else frame?.(activity, `frame ${details.frameId}`, details);
  });
}

const events = chrome.webNavigation;
const finishFrame = (activity: Activity, key: string): void => activity.finish(key);
onNavigation(
  events.onBeforeNavigate,
  (activity) => activity.enter("started"),
  (activity, key) => activity.expect(key, key, FRAME_MS),
);
onNavigation(events.onCommitted, (activity, { documentId }) => {
  activity.arrival = documentId;
  activity.error = null;
  activity.documents = new Set([documentId]);
  for (const [key, request] of activity.pending)
    if (request.until - REQUEST_MS < activity.phaseSince) activity.pending.delete(key);
  activity.fetched.clear();
  activity.enter("committed");
});
onNavigation(events.onDOMContentLoaded, (activity) => activity.phase === "committed" && activity.enter("parsed"));
onNavigation(
  events.onCompleted,
  (activity) => ["committed", "parsed"].includes(activity.phase) && activity.enter("idle"),
  finishFrame,
);
onNavigation<chrome.webNavigation.WebNavigationFramedErrorCallbackDetails>(
  events.onErrorOccurred,
  (activity, { error }) => {
    // The end of an earlier load is not this navigation's failure, and a page that stopped loading is still a page.
    if (activity.phase === "started") activity.error = error;
    if (activity.phase !== "asked") activity.enter("idle");
  },
  finishFrame,
);
for (const withinDocument of [events.onReferenceFragmentUpdated, events.onHistoryStateUpdated]) {
  onNavigation(withinDocument, (activity) => activity.phase === "asked" && activity.enter("idle"));
}

events.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
  const activity = activities.get(sourceTabId);
  if (!activity) return;
  activity.opened.push(tabId);
  activity.signal();
  void putBack(tabId);
});

chrome.tabs.onRemoved.addListener((tab) => activities.get(tab)?.enter("idle"));

type NetworkEvent = {
  requestId: string;
  type?: string;
  request?: { method: string; url: string };
  response?: { status: number; mimeType: string; headers: Record<string, string> };
};

chrome.debugger.onEvent.addListener(({ tabId }, method, params) => {
  const activity = tabId === undefined ? undefined : activities.get(tabId);
  if (!activity || tabId === undefined) return;
  const { requestId, type, request, response } = (params ?? {}) as NetworkEvent;
  const pending = activity.pending.get(requestId);
  if (method === "Network.requestWillBeSent" && request && AWAITED_TYPES.includes(type ?? "")) {
    activity.expect(requestId, `${request.method} ${request.url.replace(/\?.*/, "?")}`, REQUEST_MS);
  } else if (method === "Network.responseReceived" && response) {
    if (type === "Document" && activity.phase === "started") activity.status = response.status;
    if (!pending) return;
    const isSized =
      response.status === 204 || Object.keys(response.headers).some((name) => /^content-length$/i.test(name));
    pending.answered = true;
    pending.until =
      performance.now() + (isSized || response.mimeType === "text/event-stream" ? SIZED_BODY_MS : OPEN_BODY_MS);
    activity.onEvent?.();
  } else if (method === "Network.dataReceived" && pending) {
    pending.until = Math.max(pending.until, performance.now() + SIZED_BODY_MS);
  } else if (method === "Network.loadingFinished" || method === "Network.loadingFailed") {
    activity.finish(requestId);
  } else if (method === "Page.fileChooserOpened") {
    activity.wantsFile = true;
  } else if (method.startsWith("Page.javascriptDialog") && activity.wasInFront === false) {
    // Chrome brings a tab forward that asks whether to leave.
    void putBack(tabId);
  }
});
