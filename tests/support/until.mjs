import { setTimeout as pause } from "node:timers/promises";

// Only a failing test waits this long. It covers a 30-second extension alarm on a busy machine.
const DEADLINE_MS = 60_000;
export const POLL_MS = 25;

/** Resolves to the first truthy value that `probe` gives. */
export async function until(probe) {
  const deadline = Date.now() + DEADLINE_MS;
  while (Date.now() < deadline) {
    const value = await probe();
    if (value) return value;
    await pause(POLL_MS);
  }
  throw new Error(`this never came true: ${probe}`);
}
