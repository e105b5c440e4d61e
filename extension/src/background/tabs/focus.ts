// Chrome brings a popup to the front by itself. This puts the user's tab and window back.

/** For each window, its latest front tabs, the newest last. */
const fronts = new Map<number, number[]>();
let focusedWindow: number | undefined;

function remember(window: number, tab: number): void {
  fronts.set(window, [...(fronts.get(window) ?? []).filter((other) => other !== tab).slice(-2), tab]);
}

chrome.tabs.onActivated.addListener(({ windowId, tabId }) => remember(windowId, tabId));
chrome.windows.onRemoved.addListener((window) => fronts.delete(window));

/** Answers with the tabs that are in front. */
export async function noteFront(): Promise<(number | undefined)[]> {
  const [tabs, window] = await Promise.all([
    chrome.tabs.query({ active: true }),
    chrome.windows.getLastFocused().catch(() => undefined),
  ]);
  for (const tab of tabs) if (tab.id !== undefined) remember(tab.windowId, tab.id);
  focusedWindow = window?.focused ? window.id : undefined;
  return tabs.map((tab) => tab.id);
}

export async function putBack(intruder: number): Promise<void> {
  try {
    const { active, windowId } = await chrome.tabs.get(intruder);
    const previous = fronts.get(windowId)?.findLast((tab) => tab !== intruder);
    if (active && previous !== undefined) await chrome.tabs.update(previous, { active: true });
    if (focusedWindow !== undefined && focusedWindow !== windowId)
      await chrome.windows.update(focusedWindow, { focused: true });
  } catch {
    // One of the tabs has closed meanwhile, and there is nothing to put back.
  }
}
