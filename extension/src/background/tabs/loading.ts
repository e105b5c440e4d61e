// Waits for a tab to load.

/** Once the tab has loaded or closed, or the time is up. */
export async function whenLoaded(tab: number, limitMs: number): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const check = (id: number): void => {
    if (id === tab)
      chrome.tabs.get(tab).then(
        (info) => info.status === "complete" && resolve(),
        () => resolve(),
      );
  };
  const timer = setTimeout(resolve, limitMs);
  chrome.tabs.onUpdated.addListener(check);
  chrome.tabs.onRemoved.addListener(check);
  check(tab);
  await promise;
  clearTimeout(timer);
  chrome.tabs.onUpdated.removeListener(check);
  chrome.tabs.onRemoved.removeListener(check);
}
