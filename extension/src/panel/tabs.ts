// The browser's tabs, as a page names them to the user.
import { t } from "../shared/messages.ts";
import { webOriginOf } from "../shared/view.ts";

export type Tabs = { all: Map<number, chrome.tabs.Tab>; current: chrome.tabs.Tab | undefined };

export function watchTabs(show: (tabs: Tabs) => void): void {
  const refresh = async (): Promise<void> => {
    const [all, [current]] = await Promise.all([
      chrome.tabs.query({}),
      chrome.tabs.query({ active: true, currentWindow: true }),
    ]);
    show({ all: new Map(all.map((tab) => [tab.id ?? -1, tab])), current });
  };
  chrome.tabs.onUpdated.addListener((_, { title, url }) => (title ?? url) !== undefined && void refresh());
  for (const event of ["onCreated", "onActivated", "onRemoved", "onReplaced"] as const) {
    chrome.tabs[event].addListener(() => void refresh());
  }
  void refresh();
}

export async function goToTab(tab: number): Promise<void> {
  const shown = await chrome.tabs.update(tab, { active: true });
  if (shown) await chrome.windows.update(shown.windowId, { focused: true });
}

export const siteOf = (tab: chrome.tabs.Tab): string => webOriginOf(tab.url)?.replace(/^https:\/\//, "") ?? "";

export const titleOf = (tab: chrome.tabs.Tab): string => tab.title || siteOf(tab) || t("untitled");
