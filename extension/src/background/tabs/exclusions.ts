// Keeps a tab hidden from agents when the browser restores it. It gets a new id then, so it is recognised by its
// address.
import { oversightOf } from "../../shared/view.ts";
import { notify } from "../host/port.ts";
import { currentView, onViewChange } from "../host/state.ts";
import { allRecords, findRecord, onTabEnd, recordOf } from "./record.ts";

const KEPT_MS = 7 * 24 * 3600_000;

/** By the id that the tab had: a hash of its address, and when it was last known to be open. */
const hidden = new Map<number, { address: string; seen: number }>();
let excluded: number[] = [];

const loaded = chrome.storage.local
  .get<{ hidden?: [number, { address: string; seen: number }][] }>("hidden")
  .then((stored) => {
    for (const [tab, entry] of stored.hidden ?? []) if (entry.seen + KEPT_MS > Date.now()) hidden.set(tab, entry);
  });

const save = (): Promise<void> => chrome.storage.local.set({ hidden: [...hidden] });

async function addressHashOf({ url, pendingUrl }: chrome.tabs.Tab): Promise<string> {
  const bytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(url || pendingUrl));
  return new Uint32Array(bytes, 0, 2).join();
}

async function remember(id: number): Promise<void> {
  const [tab] = await Promise.all([chrome.tabs.get(id).catch(() => undefined), loaded]);
  const address = tab && (await addressHashOf(tab));
  if (!address || !excluded.includes(id)) return;
  hidden.set(id, { address, seen: Date.now() });
  await save();
}

async function forget(id: number): Promise<void> {
  await loaded;
  if (hidden.delete(id)) await save();
}

/** Leaves out the tabs that have come back in the place of hidden ones, and has the host hide them. */
export async function withoutRestored(tabs: chrome.tabs.Tab[]): Promise<chrome.tabs.Tab[]> {
  await loaded;
  const lost = [...hidden].filter(([id]) => !tabs.some((tab) => tab.id === id));
  for (const tab of lost.length > 0 ? tabs : []) {
    const address = await addressHashOf(tab);
    const match = lost.find(([id, entry]) => entry.address === address && hidden.has(id));
    if (!match || tab.id === undefined || hidden.has(tab.id) || findRecord(tab.id)?.isOpenedByAgent) continue;
    hidden.delete(match[0]);
    hidden.set(tab.id, { address, seen: Date.now() });
    recordOf(tab.id).isExclusionPending = true;
    await save();
  }
  for (const [tab, { isExclusionPending }] of allRecords())
    if (isExclusionPending) notify({ exclude: { tab, on: true } });
  return tabs.filter(({ id = -1 }) => !findRecord(id)?.isExclusionPending);
}

export function trackExclusions(): void {
  onViewChange(async () => {
    if (currentView().link !== "up") return;
    const before = excluded;
    excluded = oversightOf(currentView()).excluded;
    for (const id of excluded) delete findRecord(id)?.isExclusionPending;
    for (const id of excluded.filter((id) => !before.includes(id))) void remember(id);
    // One that is no longer open went with its window, and may come back.
    for (const id of before.filter((id) => !excluded.includes(id)))
      chrome.tabs.get(id).then(
        () => forget(id),
        () => {},
      );
  });
  chrome.tabs.onUpdated.addListener((id, { url }) => url !== undefined && excluded.includes(id) && void remember(id));
  onTabEnd((id, { reason }) => reason === "closed" && void forget(id));
}
