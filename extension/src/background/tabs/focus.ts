// Chrome brings a popup to the front by itself. This gives the focus back to the user's tab and window.

/** For each window, its most recently active tabs, the newest last. */
const recentTabs = new Map<number, number[]>();
let focusedWindow: number | undefined;

function remember(window: number, tab: number): void {
  // A late event can name a window that has closed, and no further event would remove its entry.
  if (!recentTabs.has(window)) chrome.windows.get(window).catch(() => recentTabs.delete(window));
  recentTabs.set(window, [...(recentTabs.get(window) ?? []).filter((other) => other !== tab).slice(-2), tab]);
}

chrome.tabs.onActivated.addListener(({ windowId, tabId }) => remember(windowId, tabId));
chrome.windows.onRemoved.addListener((window) => recentTabs.delete(window));

/** Returns the active tab of each window. */
export async function rememberFocus(): Promise<(number | undefined)[]> {
  const [tabs, window] = await Promise.all([
    chrome.tabs.query({ active: true }),
    chrome.windows.getLastFocused().catch(() => undefined),
  ]);
  for (const tab of tabs) if (tab.id !== undefined) remember(tab.windowId, tab.id);
  focusedWindow = window?.focused ? window.id : undefined;
  return tabs.map((tab) => tab.id);
}

export async function restoreFocus(raisedTab: number): Promise<void> {
  try {
    const { active, windowId } = await chrome.tabs.get(raisedTab);
    const previous = recentTabs.get(windowId)?.findLast((tab) => tab !== raisedTab);
    if (active && previous !== undefined) await chrome.tabs.update(previous, { active: true });
    if (focusedWindow !== undefined && focusedWindow !== windowId)
      await chrome.windows.update(focusedWindow, { focused: true });
  } catch {
    // One of the tabs has closed meanwhile, and there is nothing to restore.
  }
}
