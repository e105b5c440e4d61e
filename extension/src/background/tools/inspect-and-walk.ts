// Inspects a tab and walks its document in one round trip, if that is still the document that the host has checked.
import { CommandError } from "../../shared/commands.ts";
import type { InspectedAndWalked, Walked, WorkerCommands } from "../../shared/protocol.gen.ts";
import { attach, isDrawing } from "../cdp/attach.ts";
import { hasChannel } from "../tabs/channel.ts";
import { script } from "./script.ts";
import { inspect } from "./tabs.ts";

export async function inspectAndWalk(params: WorkerCommands["InspectAndWalk"]["params"]): Promise<InspectedAndWalked> {
  const { tab, document, walk, wake } = params;
  const startWalk = (walked: string): Promise<Walked | null> =>
    script(tab, walked, "Walk", walk).catch((error: unknown) => {
      if (error instanceof CommandError && error.failure === "gone") return null;
      throw error;
    }) as Promise<Walked | null>;
  // A tab that draws is not asleep, so its walk need not wait for its state.
  const early = document !== null && isDrawing(tab) && hasChannel(document) ? startWalk(document) : undefined;
  early?.catch(() => {});
  const state = await inspect({ tab });
  const { info, frames, dialog } = state;
  const isThere = frames.some((frame) => frame.id === 0 && frame.document === document && !frame.failed);
  const isTooSoon = wake === "first" && !info.active && !isDrawing(tab);
  if (document === null || !isThere || isTooSoon || dialog || info.frozen || info.unloaded || info.discarded)
    return { state, walked: null, awake: false };
  const [walked, awake] = await Promise.all([
    early ?? startWalk(document),
    wake === "meanwhile" ? attach(tab) : isDrawing(tab),
  ]);
  return { state, walked, awake };
}
