// A list of tabs, each with its buttons. A row keeps its element, so an update takes neither the focus nor a click.
import { t } from "../shared/messages.ts";
import type { UseKind } from "../shared/tab-use.ts";
import { element, fromTemplate, onPress, passFocusOn, query, setText } from "./dom.ts";
import { goToTab, siteOf, type Tabs, titleOf } from "./tabs.ts";
import { sendAction } from "./worker.ts";

export type Row = { tab: number; notes?: { kind: UseKind; text: string }[]; isShared?: boolean };

type Action = { label: string; hint?: string; act: (tab: number) => void };

export function tabList(id: string, { label, hint = "", act }: Action): (rows: Row[], tabs: Tabs) => void {
  const items = new Map<number, HTMLElement>();
  const add = (tab: number): HTMLElement => {
    const item = element(id).appendChild(fromTemplate("tab"));
    setText(query(item, ".action"), label);
    query(item, ".action").title = hint;
    onPress(query(item, ".action"), () => act(tab));
    onPress(query(item, ".unshare"), () => sendAction({ unshare: { tab } }));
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
    for (const { tab, notes = [], isShared } of rows) {
      const info = all.get(tab);
      if (!info) continue;
      const item = items.get(tab) ?? add(tab);
      const title = titleOf(info);
      setText(query(item, ".title"), title);
      setText(query(item, ".site"), siteOf(info));
      for (const note of item.querySelectorAll<HTMLElement>("[data-use]")) {
        setText(note, notes.find(({ kind }) => kind === note.dataset.use)?.text ?? "");
      }
      query(item, ".title").title = t("goToTab", { title });
      query(item, ".action").ariaLabel = t("labelled", { label, name: title });
      const unshare = query(item, ".unshare");
      if (!isShared) passFocusOn(unshare);
      unshare.hidden = !isShared;
      unshare.ariaLabel = t("labelled", { label: t("stopSharing"), name: title });
    }
  };
}
