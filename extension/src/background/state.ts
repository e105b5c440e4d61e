// What the host last said about itself, for the user to see.
import type { WorkerCommands } from "../protocol.gen.ts";

export type HostState = WorkerCommands["ShowState"]["params"];

let current: HostState | undefined;

export function showState(state: HostState): void {
  current = state;
}

export function isPaused(): boolean {
  return current?.paused ?? false;
}
