// Starts a read of a document that the host has judged already, without a way back to the host in between.
import { Refusal } from "../commands.ts";
import type { Revisited, Walked, WorkerCommands } from "../protocol.gen.ts";
import { attach, isDrawing } from "./debugger.ts";
import { script } from "./script.ts";
import { inspect } from "./tabs.ts";

export async function revisit({ tab, document, walk, wake }: WorkerCommands["Revisit"]["params"]): Promise<Revisited> {
  const state = await inspect({ tab });
  const { info, frames, dialog } = state;
  const isThere = frames.some((frame) => frame.id === 0 && frame.document === document && !frame.failed);
  const isEarly = wake === "first" && !info.active && !isDrawing(tab);
  if (!isThere || isEarly || dialog || info.frozen || info.unloaded || info.discarded)
    return { state, walked: null, awake: false };
  const walking = script(tab, document, "Walk", walk).catch((error: unknown) => {
    if (error instanceof Refusal && error.failure === "gone") return null;
    throw error;
  });
  const [walked, awake] = await Promise.all([
    walking as Promise<Walked | null>,
    wake === "meanwhile" ? attach(tab) : isDrawing(tab),
  ]);
  return { state, walked, awake };
}
