// The tabs that the user has shared, each bound to the origin that it showed at the click.
import { webOriginOf } from "../../shared/view.ts";

const MOST = 16;

/** A share counts only once it is stored: nothing may be in force that a restart would forget. */
const shares = new Map<number, { origin: string; isStored: boolean }>();
const watchers: (() => void)[] = [];

export const sharesLoaded = chrome.storage.session.get<{ shares?: [number, string][] }>("shares").then((stored) => {
  for (const [tab, origin] of stored.shares ?? []) shares.set(tab, { origin, isStored: true });
  tell();
});

function save(): Promise<void> {
  return chrome.storage.session.set({ shares: [...shares].map(([tab, { origin }]) => [tab, origin]) });
}

function tell(): void {
  for (const watcher of watchers) watcher();
}

export function onSharesChange(watcher: () => void): void {
  watchers.push(watcher);
}

export function sharedTabs(): number[] {
  return [...shares].filter(([, { isStored }]) => isStored).map(([tab]) => tab);
}

export function isShared({ id = -1, url }: chrome.tabs.Tab): boolean {
  const share = shares.get(id);
  return share?.isStored === true && share.origin === webOriginOf(url);
}

/** `seen` is the origin that the user was shown. What this throws is worded for them. */
export async function share(tab: number, seen: string | undefined): Promise<void> {
  await sharesLoaded;
  const origin = webOriginOf((await chrome.tabs.get(tab).catch(() => undefined))?.url);
  if (!origin) throw new Error("Only a web page can be shared.");
  if (origin !== seen) throw new Error("The tab has just moved to another site, so it was not shared.");
  if (!shares.has(tab) && shares.size >= MOST) {
    throw new Error(`${MOST} tabs are shared, which is the most. Stop sharing one first.`);
  }
  const added = { origin, isStored: false };
  shares.set(tab, added);
  try {
    await save();
  } catch {
    shares.delete(tab);
    throw new Error("The browser could not store the share. Try again.");
  }
  added.isStored = true;
  tell();
}

export async function unshare(tab: number): Promise<void> {
  await sharesLoaded;
  if (!shares.delete(tab)) return;
  tell();
  await save();
}

async function arrived(tab: number, url: string | undefined): Promise<void> {
  await sharesLoaded;
  if (shares.get(tab)?.origin !== webOriginOf(url)) await unshare(tab);
}

chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => frameId === 0 && void arrived(tabId, url));
// The browser's own pages commit without a word to webNavigation.
chrome.tabs.onUpdated.addListener((tab, { url }) => url !== undefined && void arrived(tab, url));
chrome.tabs.onRemoved.addListener((tab) => void unshare(tab));
// Chrome may give a tab a new id when it discards it.
chrome.tabs.onReplaced.addListener(async (added, removed) => {
  await sharesLoaded;
  const origin = shares.get(removed)?.origin;
  await unshare(removed);
  if (origin) await share(added, origin).catch(() => {});
});
