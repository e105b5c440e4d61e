// Tracks what an action starts in the page: timers, requests, animations, messages and navigations.
import { PROBE } from "../../shared/probe.ts";
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { allAnimations } from "../dom/tree.ts";
import { watchMessages } from "./messages.ts";
import { type Progress, watchProgress } from "./progress.ts";

const EXPIRY_MS = 60_000;

export type Watch = {
  stop: AbortController;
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

/** The probe cancels the event to say that it is there. */
const sendToProbe = (detail: string): boolean =>
  !dispatchEvent(new CustomEvent(PROBE.command, { detail, cancelable: true }));

export function watch({ requests }: ScriptCommands["Watch"]["params"]): boolean {
  unwatch();
  const stop = new AbortController();
  const state: Watch = {
    stop,
    progress: watchProgress(stop.signal),
    slowTimers: 0,
    oldAnimations: new Set(allAnimations()),
    timers: 0,
    requests: 0,
    leaving: false,
  };
  current = state;
  const signal = state.stop.signal;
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
      state.leaving ||= !event.destination.sameDocument && event.downloadRequest === null;
    });
  };
  (window as { navigation?: Navigation }).navigation?.addEventListener("navigate", onNavigate, { signal });
  setTimeout(() => current === state && unwatch(), EXPIRY_MS);
  return sendToProbe(requests ? "timers requests" : "timers");
}

export function expectIdleWork(): void {
  if (current) current.hasIdleWork = true;
}

export function unwatch(): void {
  if (current) sendToProbe("");
  current?.stop.abort();
  current = undefined;
}
