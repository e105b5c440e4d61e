// Whether any script of a page would notice typing. Only the debugger can see a page's listeners.
import type { Hearing, WorkerCommands } from "../protocol.gen.ts";
import { bounded, send } from "./debugger.ts";

const LIMIT_MS = 8000;
const OF_KEYS = /^(key|beforeinput|input|textinput)/i;
const OF_FOCUS = /^(change|select|focus|blur|dom)/i;

export function hearsTyping({ tab }: WorkerCommands["HearsTyping"]["params"]): Promise<Hearing> {
  const heardBy = async (expression: string): Promise<string[]> => {
    const { result } = await send<{ result: { objectId: string } }>(tab, "Runtime.evaluate", { expression });
    const { objectId } = result;
    const found = send<{ listeners: { type: string }[] }>(tab, "DOMDebugger.getEventListeners", {
      objectId,
      depth: -1,
    });
    send(tab, "Runtime.releaseObject", { objectId }).catch(() => {});
    return (await found).listeners.map(({ type }) => type).filter((type) => type !== "DOMContentLoaded");
  };
  // A page can redefine neither name.
  const asked = () => Promise.all(["window", "document"].map((owner) => heardBy(owner).catch(() => "focus")));
  return bounded(tab, LIMIT_MS, async () => {
    const types = (await asked()).flat();
    const focus = types.some((type) => OF_FOCUS.test(type));
    return { typing: focus || types.some((type) => OF_KEYS.test(type)), focus };
  });
}
