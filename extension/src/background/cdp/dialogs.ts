// Tracks and answers JavaScript dialogs: alert, confirm, prompt and beforeunload.
import { IS_NARROW } from "../../shared/access.ts";
import { CommandError } from "../../shared/commands.ts";
import type { Dialog, WorkerCommands } from "../../shared/protocol.gen.ts";
import { isPaused } from "../host/state.ts";
import { findRecord, recordOf } from "../tabs/record.ts";
import { detach, resetIdleTimers } from "./detach.ts";
import { listen } from "./events.ts";
import { attachmentsRestored, saveAttachments } from "./persistence.ts";
import { send } from "./send.ts";

const dialogListeners = new Set<(tab: number) => void>();
const answerListeners: ((tab: number) => void)[] = [];

/** Returns the function that removes the listener. */
export function onDialog(listener: (tab: number) => void): () => void {
  dialogListeners.add(listener);
  return () => dialogListeners.delete(listener);
}

/** For a dialog that has closed with no answer from an agent. */
export const onUserAnswer = (listener: (tab: number) => void): void => void answerListeners.push(listener);

export async function dialogIn(tab: number): Promise<Dialog | null> {
  await attachmentsRestored;
  const dialog = findRecord(tab)?.dialog;
  return dialog ? { kind: dialog.kind, message: dialog.message, url: dialog.url } : null;
}

export async function answerDialog({ tab, accept, text }: WorkerCommands["AnswerDialog"]["params"]): Promise<boolean> {
  // The narrow build cannot see dialogs, so it cannot say that none is open.
  if (IS_NARROW) throw new CommandError("detached");
  await attachmentsRestored;
  const dialog = findRecord(tab)?.dialog;
  if (!dialog) return false;
  clearDialog(tab);
  await send(tab, "Page.handleJavaScriptDialog", { accept, promptText: text ?? dialog.initial }).catch(
    (error: unknown) => {
      // Accepting may close the tab before the command is answered.
      if (!(error instanceof CommandError)) throw error;
    },
  );
  return true;
}

function clearDialog(tab: number): void {
  delete findRecord(tab)?.dialog;
  saveAttachments();
}

listen(({ tab, method, params }) => {
  if (method === "Page.javascriptDialogOpening") {
    const { type, message, url, defaultPrompt } = params;
    recordOf(tab).dialog = { kind: type, message: message.toWellFormed(), url, initial: defaultPrompt ?? "" };
    saveAttachments();
    for (const listener of dialogListeners) listener(tab);
  } else if (method === "Page.javascriptDialogClosed") {
    const isByUser = findRecord(tab)?.dialog !== undefined;
    clearDialog(tab);
    if (isByUser) for (const listener of answerListeners) listener(tab);
    if (isPaused()) void detach(tab);
    else resetIdleTimers(tab);
  }
});
