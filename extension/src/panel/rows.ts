// A list of tabs, each with one button. A row keeps its element, so an update takes neither the focus nor a click.
import { element, fromTemplate, onPress, passFocusOn, query, setText } from "./dom.ts";
import { goToTab, siteOf, type Tabs, titleOf } from "./tabs.ts";

export type Row = { tab: number; note?: string };

export function tabList(id: string, action: string, act: (tab: number) => void): (rows: Row[], tabs: Tabs) => void {
  const items = new Map<number, HTMLElement>();
  const add = (tab: number): HTMLElement => {
    const item = element(id).appendChild(fromTemplate("tab"));
    setText(query(item, ".action"), action);
    onPress(query(item, ".action"), () => act(tab));
    onPress(query(item, ".title"), () => goToTab(tab));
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
      setText(query(item, ".title"), title);
      setText(query(item, ".site"), siteOf(info));
      setText(query(item, ".note"), note ?? "");
      query(item, ".title").title = `Go to ${title}`;
      query(item, ".action").ariaLabel = `${action}: ${title}`;
    }
  };
}
