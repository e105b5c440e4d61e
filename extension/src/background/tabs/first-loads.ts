// When the browser loads an extension with network rules, it may drop a request for a page before that is sent. That hits
// the pages that a browser starts with, if it is given the extension on its command line.
const WATCH_MS = 3000;

const restarted = new Set<number | undefined>();

/** Such a tab has stopped loading, and has never shown a page. So nothing is lost, and nothing is posted twice. */
function restartIfDropped({ id, url, pendingUrl = "", status }: chrome.tabs.Tab): void {
  if (url || status !== "complete" || !/^https?:/.test(pendingUrl) || restarted.has(id)) return;
  restarted.add(id);
  chrome.tabs.update(id, { url: pendingUrl }).catch(() => {});
}

chrome.runtime.onInstalled.addListener(() => {
  const check = (): void => void chrome.tabs.query({}).then((tabs) => tabs.forEach(restartIfDropped));
  check();
  // No event tells of the drop.
  const timer = setInterval(check, 200);
  setTimeout(() => clearInterval(timer), WATCH_MS);
});
