// Starts a navigation: to an address, back, forward or a reload.
import { CommandError } from "../../shared/commands.ts";
import type { WorkerCommands } from "../../shared/protocol.gen.ts";
import { dialogIn } from "../cdp/dialogs.ts";
import { isAttached, send } from "../cdp/send.ts";
import { activityOf, endActivity } from "./activity.ts";
import { throwNoTab } from "./tabs.ts";

export async function go({ tab, to }: WorkerCommands["Go"]["params"]): Promise<boolean> {
  const dialog = await dialogIn(tab);
  if (dialog) throw new CommandError({ dialog });
  const activity = activityOf(tab);
  activity.enter("asked");
  if (to === "reload") await chrome.tabs.reload(tab).catch(throwNoTab);
  else if (typeof to === "object") await chrome.tabs.update(tab, { url: to.url }).catch(throwNoTab);
  else if (!(await traverseHistory(tab, to))) {
    endActivity(tab);
    return false;
  }
  return true;
}

async function traverseHistory(tab: number, direction: "back" | "forward"): Promise<boolean> {
  if (!isAttached(tab)) {
    return (direction === "back" ? chrome.tabs.goBack(tab) : chrome.tabs.goForward(tab)).then(
      () => true,
      () => false,
    );
  }
  // The browser's own Back skips every page that no person has touched.
  const { currentIndex, entries } = await send(tab, "Page.getNavigationHistory");
  const entry = entries[currentIndex + (direction === "back" ? -1 : 1)];
  if (!entry || !/^https?:/.test(entry.url)) return false;
  await send(tab, "Page.navigateToHistoryEntry", { entryId: entry.id });
  return true;
}
