// Gathers what each document saw of an action, once the tab is idle.
import type { Hold } from "../../shared/protocol.gen.ts";
import type { Activity } from "../tabs/activity.ts";
import { activityOf } from "./activity.ts";
import { askEach, documentsOf, type TabDocument } from "./documents.ts";
import { findUnsaved, hold, objectorIn } from "./leaving.ts";
import { openLink } from "./new-tabs.ts";
import { callScript } from "./script.ts";

/** True if that has started something more to wait for. */
export async function gatherReports(tab: number, activity: Activity): Promise<boolean> {
  const documents = await documentsOf(tab);
  for (const { id } of documents) activity.contained.add(id);
  activity.places = documents.find(({ isTop }) => isTop)?.places ?? [];
  let hasMore = false;
  for (const [document, report] of await askEach(tab, documents, ({ id }) => callScript(tab, id, "TakeReport"))) {
    const { id, places } = document;
    if (report.copied) activity.copied = [id, report.copied];
    activity.private.push(...report.private);
    for (const [kind, detail] of report.events) {
      if (kind !== "download") activity.happened.push({ kind, detail, places });
      else {
        activity.askedDownloads.push({ kind, detail, places });
        hasMore = activity.expectDownload() || hasMore;
      }
    }
    for (const link of report.links) {
      const opened = await openLink(tab, ...link).catch(() => undefined);
      if (opened === undefined) activity.happened.push({ kind: "blocked_popup", detail: link[0], places });
      else activity.linked.push(opened);
    }
    if (report.held) hasMore = (await decide(tab, activity, document, report.held)) || hasMore;
  }
  return hasMore;
}

/** True if nothing speaks against the navigation after all, and it has been started again. */
async function decide(tab: number, activity: Activity, { id, url }: TabDocument, cause: Hold): Promise<boolean> {
  const resume = (): Promise<unknown> => {
    activityOf(tab).enter("asked");
    // The answer may go with the page.
    return callScript(tab, id, "ResumeLeaving").catch(() => {});
  };
  if (cause !== "unasked") activity.held = hold(tab, cause, url, resume);
  else if ((await findUnsaved({ tab, if_leaving: false })) === "text")
    activity.held = hold(tab, "unsaved_text", url, resume);
  else {
    const objector = await objectorIn(tab, null);
    if (objector !== undefined) activity.held = hold(tab, "page_objects", objector, resume);
    else await resume();
  }
  return activity.held === null;
}
