// The tabs that the user has shared, each bound to the origin that it showed at the click.
import { t } from "../../shared/messages.ts";
import { webOriginOf } from "../../shared/view.ts";
import { allRecords, findRecord, onTabEnd, recordOf } from "./record.ts";

const MAX_SHARES = 16;

const watchers: (() => void)[] = [];
let lastOrder = 0;

/** Oldest first. */
const allShares = () =>
  allRecords()
    .flatMap(([tab, { share }]) => (share ? { tab, ...share } : []))
    .sort((one, other) => one.order - other.order);

export const sharesLoaded = chrome.storage.session.get<{ shares?: [number, string][] }>("shares").then((stored) => {
  for (const [tab, origin] of stored.shares ?? []) recordOf(tab).share = { origin, isStored: true, order: ++lastOrder };
  notifyWatchers();
});

function save(): Promise<void> {
  return chrome.storage.session.set({ shares: allShares().map(({ tab, origin }) => [tab, origin]) });
}

function notifyWatchers(): void {
  for (const watcher of watchers) watcher();
}

export function onSharesChange(watcher: () => void): void {
  watchers.push(watcher);
}

/** A share counts only once it is stored: nothing may be in force that a restart would forget. */
export function sharedTabs(): number[] {
  return allShares().flatMap(({ tab, isStored }) => (isStored ? tab : []));
}

export function isShared({ id = -1, url }: chrome.tabs.Tab): boolean {
  const share = findRecord(id)?.share;
  return share?.isStored === true && share.origin === webOriginOf(url);
}

/** `seen` is the origin that the user was shown. What this throws is worded for them. */
export async function share(tab: number, seen: string | undefined): Promise<void> {
  await sharesLoaded;
  const origin = webOriginOf((await chrome.tabs.get(tab).catch(() => undefined))?.url);
  if (!origin) throw new Error(t("tabNotWeb"));
  if (origin !== seen) throw new Error(t("shareMoved"));
  const record = recordOf(tab);
  if (!record.share && allShares().length >= MAX_SHARES) {
    throw new Error(t("shareTooMany", { count: String(MAX_SHARES) }));
  }
  const added = { origin, isStored: false, order: record.share?.order ?? ++lastOrder };
  record.share = added;
  try {
    await save();
  } catch {
    delete record.share;
    throw new Error(t("shareNotStored"));
  }
  added.isStored = true;
  notifyWatchers();
}

export async function unshare(tab: number): Promise<void> {
  await sharesLoaded;
  if (!findRecord(tab)?.share) return;
  delete findRecord(tab)?.share;
  notifyWatchers();
  await save();
}

async function onNavigated(tab: number, url: string | undefined): Promise<void> {
  await sharesLoaded;
  if (findRecord(tab)?.share?.origin !== webOriginOf(url)) await unshare(tab);
}

chrome.webNavigation.onCommitted.addListener(
  ({ tabId, frameId, url }) => frameId === 0 && void onNavigated(tabId, url),
);
// The browser's own pages commit with no webNavigation event.
chrome.tabs.onUpdated.addListener((tab, { url }) => url !== undefined && void onNavigated(tab, url));
onTabEnd(async (tab, end, record) => {
  await sharesLoaded;
  // If this event started the worker, the share was loaded only after the record had been removed.
  const origin = (record.share ?? findRecord(tab)?.share)?.origin;
  if (!origin) return;
  delete findRecord(tab)?.share;
  notifyWatchers();
  await save();
  if (end.reason === "replaced") await share(end.by, origin).catch(() => {});
});
