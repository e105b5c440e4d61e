// Attaches Chrome's debugger on demand, keeps a hidden tab running, and knows of dialogs.
import { IS_NARROW } from "../../shared/access.ts";
import { endsWithin, takingTurns } from "../../shared/async.ts";
import { CommandError, messageOf } from "../../shared/commands.ts";
import type { Dialog, WorkerCommands } from "../../shared/protocol.gen.ts";
import { isPaused } from "../host/state.ts";

const DETACH_AFTER_MS = 60_000;
/** Drawing a hidden tab costs CPU, so it stops well before the debugger lets go. */
const STOP_DRAWING_AFTER_MS = 10_000;
const ATTACH_LIMIT_MS = 5000;
const PAINT_MS = 300;
const FRAMES = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: "iframe" }] };
/** Only the events are wanted, so the browser need keep no bodies. */
const NO_BODIES = { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 };

type Attachment = {
  ready: Promise<boolean>;
  drawing: boolean;
  isSizeless?: boolean;
  timers: ReturnType<typeof setTimeout>[];
};

const attachments = new Map<number, Attachment>();
const dialogs = new Map<number, Dialog & { initial: string }>();
const dialogWaiters = new Set<(tab: number) => void>();

/** Attachments and dialogs outlive a worker that Chrome has stopped. */
const restored = chrome.storage.session
  .get<{ attached?: [number, (Dialog & { initial: string }) | null][] }>("attached")
  .then(({ attached }) => {
    for (const [tab, dialog] of attached ?? []) {
      if (dialog) dialogs.set(tab, dialog);
      if (dialog) attachments.set(tab, { ready: Promise.resolve(true), drawing: false, timers: [] });
    }
    const idle = (attached ?? []).filter(([, dialog]) => !dialog);
    return Promise.allSettled(idle.map(([tabId]) => chrome.debugger.detach({ tabId })));
  });

function save(): void {
  void chrome.storage.session.set({ attached: [...attachments.keys()].map((tab) => [tab, dialogs.get(tab) ?? null]) });
}

const attachListeners: ((tab: number) => void)[] = [];

/** Before any event of the new session. */
export const onAttach = (listener: (tab: number) => void): void => void attachListeners.push(listener);

export const isAttached = (tab: number): boolean => attachments.has(tab);

export const isDrawing = (tab: number): boolean => (attachments.get(tab)?.drawing ?? false) && !isSizeless(tab);

export const isSizeless = (tab: number): boolean => attachments.get(tab)?.isSizeless ?? false;

export async function dialogIn(tab: number): Promise<Dialog | null> {
  await restored;
  const dialog = dialogs.get(tab);
  return dialog ? { kind: dialog.kind, message: dialog.message, url: dialog.url } : null;
}

export async function send<Result = unknown>(tab: number, method: string, params: object = {}): Promise<Result> {
  if (!attachments.has(tab)) throw new CommandError("detached");
  try {
    return (await chrome.debugger.sendCommand({ tabId: tab }, method, { ...params })) as Result;
  } catch (error) {
    if (!/not attached|detached|cannot access|no tab|closed/i.test(messageOf(error))) throw error;
    const isOpen = await chrome.tabs.get(tab).then(Boolean, () => false);
    throw new CommandError(isOpen ? "detached" : "no_tab");
  }
}

/** While a dialog is open nothing in its page answers, so each wait on a page also ends on a dialog, or in time. */
export async function bounded<T>(tab: number, limitMs: number, work: () => Promise<T>): Promise<T> {
  const open = await dialogIn(tab);
  if (open) throw new CommandError({ dialog: open });
  const { promise: failure, reject } = Promise.withResolvers<never>();
  const onDialog = async (where: number): Promise<void> => {
    const dialog = where === tab && (await dialogIn(tab));
    if (dialog) reject(new CommandError({ dialog }));
  };
  const timer = setTimeout(() => reject(new CommandError("unresponsive")), limitMs);
  dialogWaiters.add(onDialog);
  try {
    return await Promise.race([work(), failure]);
  } finally {
    clearTimeout(timer);
    dialogWaiters.delete(onDialog);
    keepAwake(tab);
  }
}

export async function attach(tab: number): Promise<boolean> {
  await restored;
  if (isPaused()) throw new CommandError("paused");
  let attachment = attachments.get(tab);
  if (!attachment) {
    attachment = { ready: start(tab), drawing: false, timers: [] };
    attachments.set(tab, attachment);
    save();
  }
  const started = attachment;
  return bounded(tab, ATTACH_LIMIT_MS, async () => {
    if (!(await started.ready)) {
      if (attachments.get(tab) === started) await letGo(tab);
      return false;
    }
    if (started.isSizeless) await forcePaint(tab);
    if (started.drawing) return true;
    started.drawing = true;
    // Without focus emulation a hidden tab acknowledges input and drops it. Without a screencast it draws once a second.
    const screencast = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 };
    await Promise.allSettled([
      send(tab, "Emulation.setFocusEmulationEnabled", { enabled: true }),
      send(tab, "Page.startScreencast", screencast),
    ]);
    return attachments.has(tab);
  });
}

/** An attach that overtook a detach would fail, and a detach that overtook an attach would leave Chrome's bar up. */
const inTurn = takingTurns<number>();

async function start(tab: number): Promise<boolean> {
  try {
    const { frozen, width, windowId } = await inTurn(tab, async () => {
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
      send(tab, "Target.setAutoAttach", FRAMES),
      width === 0 && giveSize(tab, windowId),
    ]);
    return true;
  } catch {
    return false;
  }
}

/** A tab that was discarded has no size until the user looks at it, and nothing in it could be hit or pictured. */
async function giveSize(tab: number, windowId: number): Promise<void> {
  const attachment = attachments.get(tab);
  if (attachment) attachment.isSizeless = true;
  const [front] = await chrome.tabs.query({ windowId, active: true });
  const size = { width: front?.width || 1280, height: front?.height || 720 };
  await send(tab, "Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: 0, mobile: false });
}

/**
 * Such a tab is in no window either, so it never paints, and a page takes no press or key before its first paint. Asking
 * for a picture makes it paint, though the picture may never come.
 */
function forcePaint(tab: number): Promise<unknown> {
  return endsWithin(PAINT_MS, send(tab, "Page.captureScreenshot", { format: "jpeg", quality: 1 }));
}

function keepAwake(tab: number): void {
  const attachment = attachments.get(tab);
  if (!attachment) return;
  for (const timer of attachment.timers) clearTimeout(timer);
  const stopDrawing = (): void => {
    attachment.drawing = false;
    send(tab, "Page.stopScreencast").catch(() => {});
  };
  attachment.timers = [setTimeout(stopDrawing, STOP_DRAWING_AFTER_MS), setTimeout(() => detach(tab), DETACH_AFTER_MS)];
}

function forget(tab: number): void {
  for (const timer of attachments.get(tab)?.timers ?? []) clearTimeout(timer);
  attachments.delete(tab);
  dialogs.delete(tab);
  save();
}

/** Not while a dialog is open: after a detach it could never be answered again. */
export async function detach(tab: number): Promise<void> {
  await restored;
  if (attachments.has(tab) && !dialogs.has(tab)) await letGo(tab);
}

async function letGo(tab: number): Promise<void> {
  forget(tab);
  await inTurn(tab, () => chrome.debugger.detach({ tabId: tab })).catch(() => {});
}

export async function detachAll(): Promise<void> {
  await Promise.all([...attachments.keys()].map(detach));
}

export async function answerDialog({ tab, accept, text }: WorkerCommands["AnswerDialog"]["params"]): Promise<boolean> {
  // It sees no dialog, which is not to say that none is open.
  if (IS_NARROW) throw new CommandError("detached");
  await restored;
  const dialog = dialogs.get(tab);
  if (!dialog) return false;
  dialogs.delete(tab);
  save();
  await send(tab, "Page.handleJavaScriptDialog", { accept, promptText: text ?? dialog.initial }).catch(
    (error: unknown) => {
      // Accepting may close the tab before the command is answered.
      if (!(error instanceof CommandError)) throw error;
    },
  );
  return true;
}

export function onUserCancel(listener: () => void): void {
  chrome.debugger.onDetach.addListener((_, reason) => reason === "canceled_by_user" && listener());
}

chrome.debugger.onDetach.addListener(({ tabId }) => tabId !== undefined && forget(tabId));

chrome.debugger.onEvent.addListener(({ tabId: tab }, method, params) => {
  if (tab === undefined) return;
  if (method === "Page.javascriptDialogOpening") {
    const { type, message, url, defaultPrompt } = params as {
      type: string;
      message: string;
      url: string;
      defaultPrompt?: string;
    };
    dialogs.set(tab, { kind: type, message: message.toWellFormed(), url, initial: defaultPrompt ?? "" });
    save();
    for (const waiter of dialogWaiters) waiter(tab);
  } else if (method === "Page.javascriptDialogClosed") {
    dialogs.delete(tab);
    save();
    if (isPaused()) void detach(tab);
    else keepAwake(tab);
  } else if (method === "Target.attachedToTarget") {
    // A cross-site frame has a session of its own, and only that reports its requests.
    const frame = { tabId: tab, sessionId: (params as { sessionId: string }).sessionId };
    chrome.debugger.sendCommand(frame, "Network.enable", NO_BODIES).catch(() => {});
    chrome.debugger.sendCommand(frame, "Target.setAutoAttach", FRAMES).catch(() => {});
  }
});
