// The limit on every wait for a page.
import { CommandError } from "../../shared/commands.ts";
import { resetIdleTimers } from "./detach.ts";
import { dialogIn, onDialog } from "./dialogs.ts";

/** Fails after `limitMs`, or as soon as a dialog is open: nothing in the page answers until that is closed. */
export async function withPageTimeout<T>(tab: number, limitMs: number, work: () => Promise<T>): Promise<T> {
  const open = await dialogIn(tab);
  if (open) throw new CommandError({ dialog: open });
  const { promise: failure, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new CommandError("unresponsive")), limitMs);
  const unlisten = onDialog(async (where) => {
    const dialog = where === tab && (await dialogIn(tab));
    if (dialog) reject(new CommandError({ dialog }));
  });
  try {
    return await Promise.race([work(), failure]);
  } finally {
    clearTimeout(timer);
    unlisten();
    resetIdleTimers(tab);
  }
}
