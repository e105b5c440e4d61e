// Knows when the page has finished what an action started: timers, animations and changes to the tree.
import { PROBE } from "../../shared/probe.ts";
import type { IdleState, ScriptCommands } from "../../shared/protocol.gen.ts";
import { knownRoots, observeAll } from "../dom/dom.ts";
import { watchMessages } from "./messages.ts";
import { type Sign, watchSigns } from "./progress.ts";
import { listenForStir } from "./stability.ts";

const MAX_TIMERS_MS = 3200;
const MAX_NOTICE_MS = 300;
const MAX_REQUESTS_MS = 10_000;
const MAX_ANIMATION_MS = 1200;
/** On a busy machine an animation starts late, and the frame that tells the page of its end comes late. */
const LATE_FRAME_MS = 1000;
/** A page that changes in this many frames running never rests. */
const MAX_BUSY_FRAMES = 15;
const EXPIRY_MS = 60_000;

type Watch = {
  stop: AbortController;
  oldAnimations: Set<Animation>;
  timers: number;
  /** Timers of over a second. */
  slowTimers: number;
  requests: number;
  sign: () => Sign;
  leaving: boolean;
  hasSeenKey?: boolean;
  onProbe?: () => void;
};
let current: Watch | undefined;

/** No timer fires in a frame that is sandboxed without scripts, but a scheduled task does. */
export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    AbortSignal.timeout(ms + 1).addEventListener("abort", () => resolve());
  });
}

/** After the next picture is drawn. A hidden tab draws none, and a frame out of sight may not either. */
export async function nextFrame(limitMs = 60): Promise<void> {
  if (!document.hidden) await Promise.race([new Promise(requestAnimationFrame), pause(limitMs)]);
  await nextTask();
}

/** After what the page has queued so far. Unlike a timer, this is not slowed down in a hidden tab. */
export async function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  const task = new Promise((resolve) => port1.addEventListener("message", resolve));
  port1.start();
  port2.postMessage(null);
  await Promise.race([task, pause(60)]);
  port1.close();
}

const allAnimations = (): Animation[] => knownRoots().flatMap((root) => root.getAnimations());

/** The probe cancels the event to say that it is there. */
const tellProbe = (detail: string): boolean =>
  !dispatchEvent(new CustomEvent(PROBE.command, { detail, cancelable: true }));

export function watch({ requests }: ScriptCommands["Watch"]["params"]): boolean {
  unwatch();
  const stop = new AbortController();
  const state: Watch = {
    stop,
    sign: watchSigns(stop.signal),
    slowTimers: 0,
    oldAnimations: new Set(allAnimations()),
    timers: 0,
    requests: 0,
    leaving: false,
  };
  current = state;
  const signal = state.stop.signal;
  watchMessages(signal);
  for (const type of ["keydown", "keypress", "keyup"])
    addEventListener(type, () => (state.hasSeenKey = true), { capture: true, signal });
  const hear = (event: Event): void => {
    [state.timers = 0, state.requests = 0, state.slowTimers = 0] = String((event as CustomEvent).detail)
      .split(" ")
      .map(Number);
    state.onProbe?.();
  };
  addEventListener(PROBE.report, hear, { signal });
  const onNavigate = (event: NavigateEvent): void => {
    queueMicrotask(() => {
      state.leaving ||= !event.destination.sameDocument && event.downloadRequest === null;
    });
  };
  (window as { navigation?: Navigation }).navigation?.addEventListener("navigate", onNavigate, { signal });
  setTimeout(() => current === state && unwatch(), EXPIRY_MS);
  return tellProbe(requests ? "timers requests" : "timers");
}

export const isKeyless = (): boolean => current !== undefined && !current.hasSeenKey;

export function unwatch(): void {
  if (current) tellProbe("");
  current?.stop.abort();
  current = undefined;
}

export async function quiet(): Promise<IdleState> {
  const state = current;
  const start = performance.now();
  const left = (limit: number): number => start + limit - performance.now();
  let changed = false;
  let stillFrom = start;
  const note = (): void => {
    changed = true;
  };
  const observer = observeAll(note);
  addEventListener("scroll", note, true);
  for (let busyFrames = 0; busyFrames < MAX_BUSY_FRAMES; ) {
    changed = false;
    const frameFrom = performance.now();
    await nextFrame();
    const patience = state ? left(patienceFor(state)) : 0;
    const animations = left(MAX_ANIMATION_MS) > 0 ? startedAnimations(state) : [];
    if (state && patience > 0) {
      await Promise.race([new Promise<void>((resolve) => (state.onProbe = resolve)), pause(patience)]);
    } else if (animations.length > 0) {
      await Promise.race([
        Promise.allSettled(animations.map((animation) => animation.finished)),
        pause(left(MAX_ANIMATION_MS + LATE_FRAME_MS)),
      ]);
      await nextFrame(LATE_FRAME_MS);
    } else if (changed) busyFrames++;
    else {
      listenForStir(!document.hidden);
      // What this wait has only run out of patience for gets more from a next one.
      if (!(state && patienceFor(state) > 0) && startedAnimations(state).length === 0) stillFrom = frameFrom;
      break;
    }
  }
  observer.disconnect();
  removeEventListener("scroll", note, true);
  const leaving = state?.leaving ?? false;
  if (state) state.leaving = false;
  return { leaving, busy: Boolean(state?.requests), still_from_ms: stillFrom - start };
}

/** A slow timer mostly tidies up. It is the action's result only if the page has shown none yet. */
function patienceFor({ requests, timers, slowTimers, sign }: Watch): number {
  if (requests) return MAX_REQUESTS_MS;
  if (!timers && !slowTimers) return 0;
  const shown = sign();
  if (!timers && shown !== "nothing" && shown !== "working") return 0;
  return shown === "notice" ? MAX_NOTICE_MS : MAX_TIMERS_MS;
}

/** A change of colour under the pointer brings nothing new to read. */
const COSMETIC = /color|shadow|outline|fill|stroke|filter|text-decoration/;

function startedAnimations(state: Watch | undefined): Animation[] {
  if (document.hidden) return [];
  return allAnimations().filter((animation) => {
    const isShort = Number(animation.effect?.getComputedTiming().endTime) <= MAX_ANIMATION_MS;
    const isCosmetic = animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty);
    return animation.playState === "running" && isShort && !isCosmetic && !state?.oldAnimations.has(animation);
  });
}

export async function nextChange({ limit_ms }: ScriptCommands["NextChange"]["params"]): Promise<void> {
  const { promise, resolve } = Promise.withResolvers();
  const observer = observeAll(resolve);
  await Promise.race([promise, pause(limit_ms)]);
  observer.disconnect();
  await nextFrame();
}
