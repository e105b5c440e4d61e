// A page script goes on answering after the grant that let it in has ended. So the narrow build asks the browser again
// before it talks to one, whenever a grant may have ended since it last asked.
import { IS_NARROW, tryAccess } from "../../shared/access.ts";
import { allRecords, findRecord, recordOf } from "./record.ts";

const watchers: ((tab: number) => void)[] = [];

/** Rejects with the browser's reason if the document is out of reach. */
export async function requireGrant(tab: number, document: string): Promise<void> {
  const record = recordOf(tab);
  record.grantedDocuments ??= new Set();
  const documents = record.grantedDocuments;
  if (documents.has(document)) return;
  await tryAccess({ tabId: tab, documentIds: [document] });
  // If a grant has ended meanwhile, this set is no longer the tab's.
  documents.add(document);
  for (const watcher of watchers) watcher(tab);
}

/** Chrome has no event for a tab's grant, so the worker learns of one only by using it. */
export function onGranted(watcher: (tab: number) => void): void {
  watchers.push(watcher);
}

if (IS_NARROW) {
  chrome.permissions.onRemoved.addListener(() => {
    for (const [, record] of allRecords()) delete record.grantedDocuments;
  });
  // Leaving the site ends a tab's grant, and Back may bring the same document again.
  chrome.webNavigation.onCommitted.addListener(
    ({ tabId, frameId }) => frameId === 0 && delete findRecord(tabId)?.grantedDocuments,
  );
}
