// Answers a file chooser for an input that the page script cannot see: one outside the document, or in a closed tree.
import type { Given, WorkerCommands } from "../../shared/protocol.gen.ts";
import { bounded } from "../cdp/attachment.ts";
import { inEachSession, listen, type Session, sendTo } from "../cdp/sessions.ts";
import { timeouts } from "../host/timeouts.ts";

/** If the host never comes back, the user's own choosers must open again. */
const EXPIRY_MS = 50_000;

type Wait = { stop: () => void; opened?: { session: Session; backendNodeId?: number } };

const waits = new Map<number, Wait>();

/** `Begin` does this for the tab's own session. */
const interceptInFrames = (tab: number, enabled: boolean): Promise<void> =>
  inEachSession(tab, async (session) => {
    if (session === undefined) return;
    if (enabled) await sendTo(tab, session, "Page.enable");
    await sendTo(tab, session, "Page.setInterceptFileChooserDialog", { enabled });
  });

export async function expectChooser({ tab, on }: WorkerCommands["ExpectChooser"]["params"]): Promise<void> {
  waits.get(tab)?.stop();
  waits.delete(tab);
  if (on) {
    const timer = setTimeout(() => expectChooser({ tab, on: false }), EXPIRY_MS);
    const unlisten = listen((from, session, method, params) => {
      if (from === tab && method === "Page.fileChooserOpened") wait.opened = { session, ...(params as object) };
    });
    const wait: Wait = {
      stop() {
        clearTimeout(timer);
        unlisten();
      },
    };
    waits.set(tab, wait);
  }
  await interceptInFrames(tab, on);
}

/** Runs in the page. The page script, which holds the files in one document alone, puts them into the transfer. */
function take(this: HTMLInputElement, token: string): Given {
  const dataTransfer = new DataTransfer();
  dispatchEvent(new DragEvent(token, { dataTransfer }));
  if (dataTransfer.files.length === 0) return "not_asked";
  if (dataTransfer.files.length > 1 && !this.multiple) return "only_one";
  this.files = dataTransfer.files;
  this.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  this.dispatchEvent(new Event("change", { bubbles: true }));
  return "done";
}

export async function answerChooser({ tab, token }: WorkerCommands["AnswerChooser"]["params"]): Promise<Given> {
  const { session, backendNodeId } = waits.get(tab)?.opened ?? {};
  if (backendNodeId === undefined) return "not_asked";
  return bounded(tab, timeouts.page_ms, async () => {
    const { object } = await sendTo<{ object: { objectId: string } }>(tab, session, "DOM.resolveNode", {
      backendNodeId,
    });
    const call = { objectId: object.objectId, functionDeclaration: take.toString(), arguments: [{ value: token }] };
    const { result } = await sendTo<{ result: { value?: Given } }>(tab, session, "Runtime.callFunctionOn", call);
    return result.value ?? "not_asked";
  });
}
