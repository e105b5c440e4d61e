// Stops a script that hangs a page.
import { endsWithin } from "../../shared/async.ts";
import type { WorkerCommands } from "../../shared/protocol.gen.ts";
import { listen } from "../cdp/events.ts";
import { send } from "../cdp/send.ts";

/** A page that takes longer to answer counts as hung. */
export const ANSWER_MS = 1000;
const STOP_LIMIT_MS = 4000;

/** Chrome does not let an extension end a script outright, only one that it has paused. */
export async function interrupt({ tab }: WorkerCommands["Interrupt"]["params"]): Promise<boolean> {
  const probe = send(tab, "Runtime.evaluate", { expression: "0" });
  if (await endsWithin(ANSWER_MS, probe)) return false;
  const { promise: paused, resolve } = Promise.withResolvers<void>();
  let isHung = true;
  let isStopped = false;
  const unlisten = listen(({ tab: from, session, method }) => {
    if (from !== tab || session !== undefined || method !== "Debugger.paused") return;
    isStopped = isHung;
    send(tab, "Debugger.resume", { terminateOnResume: isHung }).then(
      () => resolve(),
      () => resolve(),
    );
  });
  send(tab, "Debugger.pause").catch(() => {});
  await endsWithin(STOP_LIMIT_MS, Promise.race([paused, probe]));
  isHung = false;
  if (isStopped) await endsWithin(ANSWER_MS, paused);
  // The page was only slow, and the pause would hit its own next script.
  else await endsWithin(ANSWER_MS, send(tab, "Debugger.disable"));
  unlisten();
  return isStopped;
}
