// Attaches Chrome's debugger on demand, and makes a hidden tab run as if it were in front.
import { endsWithin } from "../../shared/async.ts";
import { CommandError } from "../../shared/commands.ts";
import { isPaused } from "../host/state.ts";
import { findRecord, recordOf } from "../tabs/record.ts";
import { forceDetach, withAttachLock } from "./detach.ts";
import { listen } from "./events.ts";
import { withPageTimeout } from "./page-timeout.ts";
import { attachmentsRestored, saveAttachments } from "./persistence.ts";
import { isAttached, send, sendTo } from "./send.ts";

const ATTACH_LIMIT_MS = 5000;
const PAINT_MS = 300;
const AUTO_ATTACH_FRAMES = {
  autoAttach: true,
  waitForDebuggerOnStart: false,
  flatten: true,
  filter: [{ type: "iframe" }],
};
/** Only the events are wanted, so the browser need keep no bodies. */
const NO_BODIES = { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 };

const attachListeners: ((tab: number) => void)[] = [];

/** The listener runs before any event of the new session. */
export const onAttach = (listener: (tab: number) => void): void => void attachListeners.push(listener);

export const isDrawing = (tab: number): boolean => (findRecord(tab)?.attachment?.drawing ?? false) && !isSizeless(tab);

export const isSizeless = (tab: number): boolean => findRecord(tab)?.attachment?.isSizeless ?? false;

export async function attach(tab: number): Promise<boolean> {
  await attachmentsRestored;
  if (isPaused()) throw new CommandError("paused");
  const record = recordOf(tab);
  if (!record.attachment) {
    record.attachment = { ready: start(tab), drawing: false, idleTimers: [] };
    saveAttachments();
  }
  const { attachment } = record;
  return withPageTimeout(tab, ATTACH_LIMIT_MS, async () => {
    if (!(await attachment.ready)) {
      if (findRecord(tab)?.attachment === attachment) await forceDetach(tab);
      return false;
    }
    if (attachment.isSizeless) await forcePaint(tab);
    if (attachment.drawing) return true;
    attachment.drawing = true;
    // Without focus emulation a hidden tab acknowledges input and drops it. Without a screencast it draws once a
    // second.
    await Promise.allSettled([
      send(tab, "Emulation.setFocusEmulationEnabled", { enabled: true }),
      send(tab, "Page.startScreencast", {
        format: "jpeg",
        quality: 1,
        maxWidth: 16,
        maxHeight: 16,
        everyNthFrame: 1000,
      }),
    ]);
    return isAttached(tab);
  });
}

async function start(tab: number): Promise<boolean> {
  try {
    const { frozen, width, windowId } = await withAttachLock(tab, async () => {
      const info = await chrome.tabs.get(tab);
      if (info.discarded || info.status === "unloaded") throw new Error("the tab has no page to answer");
      await chrome.debugger.attach({ tabId: tab }, "1.3");
      for (const listener of attachListeners) listener(tab);
      return info;
    });
    if (frozen) await send(tab, "Page.setWebLifecycleState", { state: "active" });
    await Promise.all([
      send(tab, "Page.enable"),
      send(tab, "Network.enable", NO_BODIES),
      send(tab, "Target.setAutoAttach", AUTO_ATTACH_FRAMES),
      width === 0 && emulateSize(tab, windowId),
    ]);
    return true;
  } catch {
    return false;
  }
}

/** A tab that was discarded has no size until the user looks at it, and nothing in it could be clicked or captured. */
async function emulateSize(tab: number, windowId: number): Promise<void> {
  const attachment = findRecord(tab)?.attachment;
  if (attachment) attachment.isSizeless = true;
  const [front] = await chrome.tabs.query({ windowId, active: true });
  const size = { width: front?.width || 1280, height: front?.height || 720 };
  await send(tab, "Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: 0, mobile: false });
}

/**
 * Such a tab is in no window either, so it never paints, and a page takes no press or key before its first paint.
 * Asking for a screenshot makes it paint, though the screenshot may never come.
 */
function forcePaint(tab: number): Promise<unknown> {
  return endsWithin(PAINT_MS, send(tab, "Page.captureScreenshot", { format: "jpeg", quality: 1 }));
}

listen(({ tab, method, params }) => {
  if (method !== "Target.attachedToTarget") return;
  // A cross-site frame has a session of its own, and only that reports its requests.
  sendTo(tab, params.sessionId, "Network.enable", NO_BODIES).catch(() => {});
  sendTo(tab, params.sessionId, "Target.setAutoAttach", AUTO_ATTACH_FRAMES).catch(() => {});
});
