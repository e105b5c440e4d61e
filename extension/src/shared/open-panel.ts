// Opens the side panel, or another of the extension's own pages.

const PANEL_PAGE = "panel.html";

/** Chrome opens a side panel only in answer to a click, and some browsers have none. Then it is a tab. */
export async function openPanel(windowId: number | undefined): Promise<void> {
  try {
    if (windowId === undefined) throw new Error("no window is open");
    await chrome.sidePanel.open({ windowId });
    await chrome.windows.update(windowId, { focused: true });
  } catch {
    await openAsTab(PANEL_PAGE, windowId);
  }
}

/** In front, in a new window if there is none. A tab of that window that shows the page already is used again. */
export async function openAsTab(page: string, windowId: number | undefined): Promise<void> {
  const url = chrome.runtime.getURL(page);
  if (windowId === undefined) return void (await chrome.windows.create({ url, focused: true }));
  const [open] = await chrome.tabs.query({ url, windowId });
  await (open?.id === undefined
    ? chrome.tabs.create({ url, windowId })
    : chrome.tabs.update(open.id, { active: true }));
  await chrome.windows.update(windowId, { focused: true });
}
