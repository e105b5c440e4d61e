// Clicks an element that is in reach as it is, with no way back to the host between the aim and the press.
import { Refusal } from "../commands.ts";
import type { WorkerCommands } from "../protocol.gen.ts";
import { begin, end, isWatched } from "./activity.ts";
import { input } from "./input.ts";
import { callScript } from "./script.ts";

/** After longer than this, the host must pass its gate again before anything is pressed. */
const MAX_AIM_MS = 250;

export async function press(wish: WorkerCommands["Press"]["params"]): Promise<void> {
  const { tab, documents, document, node, text, button, count, modifiers } = wish;
  const [wasWatched, start] = [isWatched(tab), performance.now()];
  const [armed, begun] = await Promise.allSettled([
    callScript(tab, document, "Arm", { node, text }),
    documents.length > 0 && begin({ tab, documents }),
  ]);
  const point = armed.status === "fulfilled" ? armed.value : null;
  if (!point || begun.status === "rejected" || performance.now() - start > MAX_AIM_MS) {
    if (point || armed.status === "rejected") callScript(tab, document, "EndGuard").catch(() => {});
    // What a scroll to the element starts is not the doing of the press.
    if (!wasWatched) end(tab);
    throw new Refusal("unready");
  }
  await input({
    tab,
    document,
    events: [
      { type: "move", ...point },
      { type: "click", ...point, button, count, modifiers },
    ],
  });
}
