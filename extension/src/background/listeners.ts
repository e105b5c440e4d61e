// Whether any script of a page would notice typing. Only the debugger can see a page's listeners.
import type { WorkerCommands } from "../protocol.gen.ts";
import { bounded, send } from "./debugger.ts";

const LIMIT_MS = 8000;
const OF_TYPING = /^(key|beforeinput|input|textinput|change|select|focus|blur|dom)/i;

export function hearsTyping({ tab }: WorkerCommands["HearsTyping"]["params"]): Promise<boolean> {
  const hears = async (expression: string): Promise<boolean> => {
    const { result } = await send<{ result: { objectId: string } }>(tab, "Runtime.evaluate", { expression });
    const { objectId } = result;
    const found = send<{ listeners: { type: string }[] }>(tab, "DOMDebugger.getEventListeners", {
      objectId,
      depth: -1,
    });
    send(tab, "Runtime.releaseObject", { objectId }).catch(() => {});
    return (await found).listeners.some(({ type }) => type !== "DOMContentLoaded" && OF_TYPING.test(type));
  };
  // A page can redefine neither name.
  const asked = () => Promise.all(["window", "document"].map((owner) => hears(owner).catch(() => true)));
  return bounded(tab, LIMIT_MS, async () => (await asked()).includes(true));
}
