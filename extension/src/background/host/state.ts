// What the host last said about itself, for the user to see.
import type { HostState, View } from "../../shared/view.ts";

let view: View = { link: "opening" };
/** Outlasts the host: losing it lifts no pause. */
let paused = false;
const watchers: ((view: View) => void)[] = [];

export function showState(host: HostState): void {
  paused = host.paused;
  show({ link: "up", host });
}

export function showHostGone(reason: string): void {
  show({ link: "down", reason });
}

function show(next: View): void {
  // Each failed try to reach the host reports the same again.
  if (JSON.stringify(next) === JSON.stringify(view)) return;
  view = next;
  for (const watcher of watchers) watcher(view);
}

export function currentView(): View {
  return view;
}

export function onViewChange(watcher: (view: View) => void): void {
  watchers.push(watcher);
}

export function isPaused(): boolean {
  return paused;
}
