// Waits for the navigations and requests that an action started, then for the page to be idle.
import { CommandError } from "../../shared/commands.ts";
import type { IdleState, Settled, WorkerCommands } from "../../shared/protocol.gen.ts";
import { withPageTimeout } from "../cdp/page-timeout.ts";
import { send } from "../cdp/send.ts";
import { timeouts } from "../host/timeouts.ts";
import type { Activity, Phase } from "../tabs/activity.ts";
import { whenLoaded } from "../tabs/loading.ts";
import { activityOf, endActivity } from "./activity.ts";
import { callScript, prepare } from "./script.ts";

/** How long each phase of a navigation may take. Images may go on loading after the reply. */
const phaseMs = (phase: Phase): number =>
  ({ idle: 0, asked: 3000, started: timeouts.load_ms, committed: 10_000, parsed: 1500 })[phase];
/** For all the requests that follow an action or a load, however many there are. */
const REQUESTS_MS = 10_000;
const LEAVING_MS = 500;
const POPUP_MS = 3000;
const LIMIT_MS = 35_000;

type Idle = Omit<IdleState, "copied">;
type Outcome = Pick<Settled, "stalled" | "busy" | "copied">;

export async function settle({ tab }: WorkerCommands["Settle"]["params"]): Promise<Settled> {
  const activity = activityOf(tab);
  const outcome: Outcome = { stalled: false, busy: false, copied: null };
  try {
    await withPageTimeout(tab, LIMIT_MS + 3000, () => waitUntilSettled(tab, activity, outcome));
  } catch (error) {
    // After a dialog the action goes on, and so does the watch on it.
    if (!(error instanceof CommandError && typeof error.failure === "object")) endActivity(tab);
    activity.onEvent = undefined;
    throw error;
  }
  endActivity(tab);
  await Promise.all(activity.opened.map((popup) => whenLoaded(popup, POPUP_MS)));
  return {
    ...outcome,
    load_error: activity.error,
    status: activity.status,
    wants_file: activity.wantsFile,
    opened: activity.opened,
  };
}

async function waitUntilSettled(tab: number, activity: Activity, outcome: Outcome): Promise<void> {
  const limit = performance.now() + LIMIT_MS;
  let giveUp = performance.now() + REQUESTS_MS;
  while (performance.now() < limit) {
    if (activity.phase !== "idle") {
      if (activity.newDocument) prepare(tab, activity.newDocument);
      activity.newDocument = undefined;
      const phaseEnd = activity.phaseSince + phaseMs(activity.phase);
      if (performance.now() < phaseEnd) await nextEvent(activity, Math.min(phaseEnd, limit));
      else await abandonPhase(tab, activity, outcome);
      giveUp = Math.min(performance.now() + (outcome.busy ? 0 : REQUESTS_MS), limit);
      continue;
    }
    const now = performance.now();
    for (const [key, request] of activity.pending) {
      if (request.until > now) continue;
      outcome.busy ||= !request.answered;
      activity.finish(key);
    }
    if (now > giveUp) break;
    if (activity.pending.size > 0) {
      await nextEvent(activity, Math.min(giveUp, ...[...activity.pending.values()].map((request) => request.until)));
      continue;
    }
    const { events, phaseSince } = activity;
    const { leaving, busy, still_from_ms } = await waitForPageIdle(tab, activity, outcome);
    outcome.busy ||= busy;
    // A request that ended before the page's last idle frame has had its effect.
    const isOver = activity.pending.size === 0 && activity.lastEvent < now + still_from_ms;
    if (isOver && !leaving && activity.phaseSince === phaseSince) return;
    if (leaving && activity.events === events) await nextEvent(activity, performance.now() + LEAVING_MS);
    if (activity.events === events || busy) return;
  }
  outcome.busy ||= activity.pending.size > 0 || activity.phase !== "idle";
}

async function abandonPhase(tab: number, activity: Activity, outcome: Outcome): Promise<void> {
  if (activity.phase === "started") {
    outcome.stalled = true;
    // Left running, the navigation could land at any time after the agent was told that it failed.
    await send(tab, "Page.stopLoading").catch(() => {});
  }
  outcome.busy ||= activity.phase === "committed";
  activity.enter("idle");
}

function nextEvent(activity: Activity, until: number): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, until - performance.now() + 1);
  activity.onEvent = resolve;
  return promise.finally(() => clearTimeout(timer));
}

async function waitForPageIdle(tab: number, activity: Activity, outcome: Outcome): Promise<Idle> {
  const topFrame = chrome.webNavigation.getFrame({ tabId: tab, frameId: 0 }).catch(() => null);
  const wait = async (document: string): Promise<Idle> => {
    const { copied, ...idle } = await callScript(tab, document, "WaitForIdle");
    if (copied) outcome.copied = [document, copied];
    return idle;
  };
  const ask = (document: string): Promise<Idle> =>
    wait(document).catch(async (error: unknown) => {
      if (!(error instanceof CommandError) || !["gone", "restricted", "no_access"].includes(String(error.failure)))
        throw error;
      activity.documents.delete(document);
      const leaving = error.failure === "gone" && document === (await topFrame)?.documentId;
      return { leaving, busy: false, still_from_ms: 0 };
    });
  const watched = [...activity.documents];
  const askTop = async (): Promise<Idle | Idle[]> => {
    const top = await topFrame;
    if (!top) await chrome.tabs.get(tab).catch(() => Promise.reject(new CommandError("no_tab")));
    return top && !top.errorOccurred && !watched.includes(top.documentId) ? ask(top.documentId) : [];
  };
  const answers = (await Promise.all([...watched.map(ask), askTop()])).flat();
  return {
    leaving: answers.some((answer) => answer.leaving),
    busy: answers.some((answer) => answer.busy),
    still_from_ms: answers.length > 0 ? Math.min(...answers.map((answer) => answer.still_from_ms)) : 0,
  };
}
