// How long the worker waits for a page and for a site. The host sets both before its first call.
import type { WorkerCommands } from "../../shared/protocol.gen.ts";

type Timeouts = WorkerCommands["SetTimeouts"]["params"];

export const timeouts: Timeouts = { page_ms: 8000, load_ms: 20_000 };

export function setTimeouts(given: Timeouts): void {
  Object.assign(timeouts, given);
}
