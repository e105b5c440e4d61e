// Answers a file chooser for an input that the page script cannot see: one outside the document, or in a closed tree.
import type { Given, WorkerCommands } from "../../shared/protocol.gen.ts";
import { listen } from "../cdp/events.ts";
import { withPageTimeout } from "../cdp/page-timeout.ts";
import { sendTo } from "../cdp/send.ts";
import { inEachSession } from "../cdp/sessions.ts";
import { timeouts } from "../host/timeouts.ts";
import { type FileChooser, findRecord, recordOf } from "../tabs/record.ts";

/** If the host never comes back, the user's own choosers must open again. */
const EXPIRY_MS = 50_000;

/** `Begin` does this for the tab's own session. */
const interceptInFrames = (tab: number, enabled: boolean): Promise<void> =>
  inEachSession(tab, async (session) => {
    if (session === undefined) return;
    if (enabled) await sendTo(tab, session, "Page.enable");
    await sendTo(tab, session, "Page.setInterceptFileChooserDialog", { enabled });
  });

export async function expectChooser({ tab, on }: WorkerCommands["ExpectChooser"]["params"]): Promise<void> {
  findRecord(tab)?.fileChooser?.stop();
  delete findRecord(tab)?.fileChooser;
  if (on) {
    const timer = setTimeout(() => expectChooser({ tab, on: false }), EXPIRY_MS);
    const unlisten = listen(({ tab: from, session, method, params }) => {
      if (from === tab && method === "Page.fileChooserOpened")
        chooser.opened = { session, backendNodeId: params.backendNodeId };
    });
    const chooser: FileChooser = {
      stop() {
        clearTimeout(timer);
        unlisten();
      },
    };
    recordOf(tab).fileChooser = chooser;
  }
  await interceptInFrames(tab, on);
}

/** Runs in the page. The page script, which holds the files in one document alone, puts them into the transfer. */
function takeFiles(this: HTMLInputElement, token: string): Given {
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
  const { session, backendNodeId } = findRecord(tab)?.fileChooser?.opened ?? {};
  if (backendNodeId === undefined) return "not_asked";
  return withPageTimeout(tab, timeouts.page_ms, async () => {
    const { object } = await sendTo(tab, session, "DOM.resolveNode", { backendNodeId });
    const call = {
      objectId: object.objectId,
      functionDeclaration: takeFiles.toString(),
      arguments: [{ value: token }],
    };
    const { result } = await sendTo(tab, session, "Runtime.callFunctionOn", call);
    return result.value ?? "not_asked";
  });
}
