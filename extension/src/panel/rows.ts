// A list of tabs, each with one button. A row keeps its element, so an update takes neither the focus nor a click.
import { element, fromTemplate, onPress, part, passFocusOn, write } from "./dom.ts";
import { siteOf, type Tabs, titleOf } from "./tabs.ts";

export type Row = { tab: number; note?: string };

export function tabList(id: string, action: string, act: (tab: number) => void): (rows: Row[], tabs: Tabs) => void {
  const items = new Map<number, HTMLElement>();
  const add = (tab: number): HTMLElement => {
    const item = element(id).appendChild(fromTemplate("tab"));
    write(part(item, ".action"), action);
    onPress(part(item, ".action"), () => act(tab));
    onPress(part(item, ".title"), async () => {
      const shown = await chrome.tabs.update(tab, { active: true });
      if (shown) await chrome.windows.update(shown.windowId, { focused: true });
    });
    items.set(tab, item);
    return item;
  };
  return (rows, { all }) => {
    for (const [tab, item] of items) {
      if (all.has(tab) && rows.some((row) => row.tab === tab)) continue;
      items.delete(tab);
      passFocusOn(item);
      item.remove();
    }
    for (const { tab, note } of rows) {
      const info = all.get(tab);
      if (!info) continue;
      const item = items.get(tab) ?? add(tab);
      const title = titleOf(info);
      write(part(item, ".title"), title);
      write(part(item, ".site"), siteOf(info));
      write(part(item, ".note"), note ?? "");
      part(item, ".title").title = `Go to ${title}`;
      part(item, ".action").ariaLabel = `${action}: ${title}`;
    }
  };
}
