// A page script goes on answering after the grant that let it in has ended. So the narrow build asks the browser again
// before it talks to one, whenever a grant may have ended since it last asked.
import { IS_NARROW, tryAccess } from "../../shared/access.ts";

/** By tab, the documents that the browser has let the extension into. */
const reached = new Map<number, Set<string>>();
const watchers: ((tab: number) => void)[] = [];

/** Rejects with the browser's reason if the document is out of reach. */
export async function requireGrant(tab: number, document: string): Promise<void> {
  const documents = reached.get(tab) ?? new Set();
  if (documents.has(document)) return;
  reached.set(tab, documents);
  await tryAccess({ tabId: tab, documentIds: [document] });
  // If a grant has ended meanwhile, this set is no longer the tab's.
  documents.add(document);
  for (const watcher of watchers) watcher(tab);
}

/** Chrome tells of no tab's grant, so this is the first that the worker learns of one. */
export function onReached(watcher: (tab: number) => void): void {
  watchers.push(watcher);
}

if (IS_NARROW) {
  chrome.permissions.onRemoved.addListener(() => reached.clear());
  // Leaving the site ends a tab's grant, and Back may bring the same document again.
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => frameId === 0 && reached.delete(tabId));
  chrome.tabs.onRemoved.addListener((tab) => reached.delete(tab));
}
