// Begins and ends the tracking of an action, in the worker and in the page.
import "./activity-events.ts";
import type { WorkerCommands } from "../../shared/protocol.gen.ts";
import { dialogIn } from "../cdp/dialogs.ts";
import { isAttached, send } from "../cdp/send.ts";
import { Activity } from "../tabs/activity.ts";
import { rememberFocus } from "../tabs/focus.ts";
import { findRecord, recordOf } from "../tabs/record.ts";
import { callScript, injectProbe } from "./script.ts";

const EXPIRY_MS = 60_000;

/** The tab's activity, begun now if there is none. One that a dialog interrupted goes on. */
export function activityOf(tab: number): Activity {
  const record = recordOf(tab);
  record.activity ??= new Activity();
  const { activity } = record;
  clearTimeout(activity.expiry);
  activity.expiry = setTimeout(() => endActivity(tab), EXPIRY_MS);
  return activity;
}

export const hasBegunToLeave = (tab: number): boolean => findRecord(tab)?.activity?.phase === "started";

export function endActivity(tab: number): void {
  const activity = findRecord(tab)?.activity;
  clearTimeout(activity?.expiry);
  delete findRecord(tab)?.activity;
  for (const document of activity?.documents ?? []) callScript(tab, document, "Unwatch").catch(() => {});
  interceptFileChooser(tab, false);
}

function interceptFileChooser(tab: number, enabled: boolean): void {
  send(tab, "Page.setInterceptFileChooserDialog", { enabled }).catch(() => {});
}

export async function beginActivity({ tab, documents }: WorkerCommands["Begin"]["params"]): Promise<void> {
  const activity = activityOf(tab);
  if (!(await dialogIn(tab))) interceptFileChooser(tab, true);
  const watch = async (document: string): Promise<void> => {
    activity.documents.add(document);
    const params = { requests: !isAttached(tab) };
    if (await callScript(tab, document, "Watch", params)) return;
    await injectProbe(tab, document);
    await callScript(tab, document, "Watch", params);
  };
  const [inFront] = await Promise.all([rememberFocus(), ...documents.map(watch)]);
  activity.wasInFront ??= inFront.includes(tab);
}
