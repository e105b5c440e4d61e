// Tracks what an action starts in the page: timers, requests, animations, messages and navigations.
import { PROBE } from "../../shared/probe.ts";
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { allAnimations } from "../dom/tree.ts";
import { actionSignal, contain } from "./contain.ts";
import { watchMessages } from "./messages.ts";
import { type Progress, watchProgress } from "./progress.ts";

export type Watch = {
  stop: { signal: AbortSignal };
  oldAnimations: Set<Animation>;
  timers: number;
  /** Timers of over a second. */
  slowTimers: number;
  requests: number;
  progress: () => Progress;
  leaving: boolean;
  /** A code editor is at work, whose timers mostly colour and lint its text. */
  hasIdleWork?: boolean;
  onProbe?: () => void;
};

let current: Watch | undefined;

export const currentWatch = (): Watch | undefined => current;

export function watch({ requests, containment }: ScriptCommands["Watch"]["params"]): boolean {
  const hasProbe = contain(containment, requests ? ["errors", "timers", "requests"] : ["errors", "timers"]);
  const signal = actionSignal();
  const state: Watch = {
    stop: { signal },
    progress: watchProgress(signal),
    slowTimers: 0,
    oldAnimations: new Set(allAnimations()),
    timers: 0,
    requests: 0,
    leaving: false,
  };
  current = state;
  signal.addEventListener("abort", () => {
    current = undefined;
  });
  watchMessages(signal);
  const onReport = (event: Event): void => {
    [state.timers = 0, state.requests = 0, state.slowTimers = 0] = String((event as CustomEvent).detail)
      .split(" ")
      .map(Number);
    state.onProbe?.();
  };
  addEventListener(PROBE.report, onReport, { signal });
  const onNavigate = (event: NavigateEvent): void => {
    queueMicrotask(() => {
      state.leaving ||= !event.destination.sameDocument && event.downloadRequest === null && !event.defaultPrevented;
    });
  };
  (window as { navigation?: Navigation }).navigation?.addEventListener("navigate", onNavigate, { signal });
  return hasProbe;
}

export function expectIdleWork(): void {
  if (current) current.hasIdleWork = true;
}
