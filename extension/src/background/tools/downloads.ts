// Follows the one download that a call started. The browser does not say which tab a download is from, so it is known
// by an address that this tab asked for: one that the user starts meanwhile is never taken.
import { tryAccess } from "../../shared/access.ts";
import { CommandError } from "../../shared/commands.ts";
import type { Download, WorkerCommands } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";
import { framesOf, inEachSession, listen, placeOf, placesOf, sendTo } from "../cdp/sessions.ts";

/** A download that no call comes back to is cancelled. */
const EXPIRY_MS = 60_000;
/** The browser shortens a long data: address. */
const COMPARED_CHARS = 1000;

type Wait = {
  key: string;
  since: string;
  /** Each with the frame that asked, where that is known. */
  asked: Map<string, string | undefined>;
  id?: number;
  places?: string[];
  expiry?: ReturnType<typeof setTimeout>;
  stop: () => void;
};

const waits = new Map<number, Wait>();
const compared = (url: string): string => url.replace(/#.*/s, "").slice(0, COMPARED_CHARS);

function keep(tab: number, wait: Wait): void {
  clearTimeout(wait.expiry);
  wait.expiry = setTimeout(() => endDownload({ tab, discard: true }), EXPIRY_MS);
}

export async function expectDownload({ tab, key }: WorkerCommands["ExpectDownload"]["params"]): Promise<boolean> {
  if (waits.get(tab)?.key === key && (await followDownload({ tab }))) return true;
  await endDownload({ tab, discard: true });
  const asked: Wait["asked"] = new Map();
  const popups = new Set<number>();
  const onPopup = ({ sourceTabId, tabId, url }: chrome.webNavigation.WebNavigationSourceCallbackDetails): void => {
    if (sourceTabId !== tab) return;
    popups.add(tabId);
    asked.set(compared(url), undefined);
  };
  const onNavigation = ({ tabId, url }: { tabId: number; url: string }): void => {
    if (popups.has(tabId)) asked.set(compared(url), undefined);
  };
  const unlisten = listen((from, _, method, params) => {
    if (from !== tab || method !== "Page.downloadWillBegin") return;
    const { url, frameId } = params as { url: string; frameId: string };
    asked.set(compared(url), frameId);
  });
  chrome.webNavigation.onCreatedNavigationTarget.addListener(onPopup);
  chrome.webNavigation.onBeforeNavigate.addListener(onNavigation);
  const stop = (): void => {
    unlisten();
    chrome.webNavigation.onCreatedNavigationTarget.removeListener(onPopup);
    chrome.webNavigation.onBeforeNavigate.removeListener(onNavigation);
  };
  const wait = { key, since: new Date(Date.now() - 1).toISOString(), asked, stop };
  waits.set(tab, wait);
  keep(tab, wait);
  await inEachSession(tab, async (session) => session && sendTo(tab, session, "Page.enable"));
  return false;
}

/** The browser would send the user's cookies even to a site that it withholds from the extension. */
async function requireAccess(tab: number, origin: string): Promise<void> {
  if (await chrome.permissions.contains({ origins: [`${origin}/*`] })) return;
  const top = await chrome.webNavigation.getFrame({ tabId: tab, frameId: 0 });
  if (!top?.url.startsWith(`${origin}/`)) throw new CommandError("no_access");
  await tryAccess({ tabId: tab, documentIds: [top.documentId] }).catch(() =>
    Promise.reject(new CommandError("no_access")),
  );
}

export async function startDownload({ tab, url }: WorkerCommands["StartDownload"]["params"]): Promise<void> {
  await requireAccess(tab, new URL(url).origin);
  const wait = waits.get(tab);
  // It answers only when the server has, and that may take longer than a call.
  const started = chrome.downloads.download({ url, saveAs: false, conflictAction: "uniquify" });
  wait?.stop();
  wait?.asked.clear();
  const adopt = (id: number): unknown => (wait && waits.get(tab) === wait ? Object.assign(wait, { id }) : discard(id));
  started.then(adopt, () => {});
}

export async function followDownload({ tab }: WorkerCommands["FollowDownload"]["params"]): Promise<Download | null> {
  const wait = waits.get(tab);
  if (!wait) return null;
  keep(tab, wait);
  const item = wait.id === undefined ? await claim(tab, wait) : (await chrome.downloads.search({ id: wait.id }))[0];
  if (!item) return null;
  return {
    urls: [item.url, item.finalUrl].map(placeOf),
    places: wait.places ?? [],
    path: item.filename.toWellFormed(),
    mime: truncate(item.mime, 100),
    bytes: Math.max(item.bytesReceived, item.totalBytes),
    received: item.bytesReceived,
    danger: item.danger,
    error: item.state === "interrupted" ? (item.error ?? "FAILED") : null,
    complete: item.state === "complete",
  };
}

async function claim(tab: number, wait: Wait): Promise<chrome.downloads.DownloadItem | undefined> {
  const items = await chrome.downloads.search({ startedAfter: wait.since, orderBy: ["startTime"] });
  const taken = [...waits.values()].map(({ id }) => id);
  for (const item of items.filter(({ id }) => !taken.includes(id))) {
    const url = [item.finalUrl, item.url].map(compared).find((url) => wait.asked.has(url));
    if (url === undefined) continue;
    wait.id = item.id;
    const frame = wait.asked.get(url);
    wait.places = frame === undefined ? [] : placesOf(await framesOf(tab).catch(() => new Map()), frame);
    return item;
  }
  return undefined;
}

export async function endDownload({
  tab,
  discard: isUnwanted,
}: WorkerCommands["EndDownload"]["params"]): Promise<void> {
  const wait = waits.get(tab);
  waits.delete(tab);
  wait?.stop();
  clearTimeout(wait?.expiry);
  if (isUnwanted && wait?.id !== undefined) await discard(wait.id);
}

/** Each step fails where there is nothing for it to do, or the user has taken the permission back. */
async function discard(id: number): Promise<void> {
  await chrome.downloads?.cancel(id).catch(() => {});
  await chrome.downloads?.removeFile(id).catch(() => {});
  await chrome.downloads?.erase({ id }).catch(() => {});
}
