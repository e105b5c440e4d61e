// Counts the timers and requests that an action starts, which is how a click can wait for a debounced search and still
// return at once when it starts nothing. A page that lies about them only changes a wait.
import { PROBE } from "../shared/probe.ts";
import { onUnwrap, wrap } from "./wrap.ts";

const SLOW_TIMER_MS = 1000;
const LONGEST_TIMER_MS = 3000;
const CHAINED_REQUESTS = 5;

/** Returns the way to count other work as a request. */
export function trackWork(withRequests: boolean): (key: string, allowed?: number) => () => void {
  const pending = new Set<string>();
  const slow = new Set<string>();
  const runs = new Map<string, number>();
  let requests = 0;
  let isOn = true;
  onUnwrap(() => {
    isOn = false;
  });
  const report = (): void => {
    if (isOn) dispatchEvent(new CustomEvent(PROBE.report, { detail: `${pending.size} ${requests} ${slow.size}` }));
  };
  // What comes round again is a clock or a poll, which never ends.
  const isLoop = (key: string, allowed: number): boolean => (runs.get(key) ?? 0) >= allowed;
  const count = (key: string): void => void runs.set(key, (runs.get(key) ?? 0) + 1);

  const trackTimers = (set: string, clear: string, kind: string): void => {
    wrap(window, set, (call, parameters) => {
      const callback = parameters[0];
      const delay = kind === "frame" ? 0 : Number(parameters[1]) || 0;
      if (typeof callback !== "function" || delay > LONGEST_TIMER_MS) return call(parameters);
      const key = `${set} ${delay} ${callback}`;
      // Every `await sleep()` passes a promise's resolver, and those all read alike.
      const sleeps = key.includes("[native code]") ? Math.min(SLOW_TIMER_MS / delay, 6) : 0;
      if (isLoop(key, Math.max(delay > 100 ? 1 : 3, sleeps))) return call(parameters);
      const timers = delay > SLOW_TIMER_MS ? slow : pending;
      parameters[0] = function (this: unknown, ...given: unknown[]): unknown {
        count(key);
        try {
          return Reflect.apply(callback, this, given);
        } finally {
          if (timers.delete(kind + id)) report();
        }
      };
      const id = call(parameters);
      timers.add(kind + id);
      report();
      return id;
    });
    wrap(window, clear, (call, parameters) => {
      if (pending.delete(kind + parameters[0]) || slow.delete(kind + parameters[0])) report();
      return call(parameters);
    });
  };
  trackTimers("setTimeout", "clearTimeout", "timer");
  trackTimers("setInterval", "clearInterval", "timer");
  trackTimers("requestAnimationFrame", "cancelAnimationFrame", "frame");

  const begin = (key: string, allowed = 1): (() => void) => {
    const counts = isLoop(key, allowed) ? 0 : 1;
    requests += counts;
    report();
    return () => {
      count(key);
      requests -= counts;
      report();
    };
  };
  // The debugger cannot tell a body that comes slowly from one that nobody reads.
  for (const reader of ["json", "text"]) {
    wrap(Response.prototype, reader, (call, parameters, response) => {
      const body = call(parameters) as Promise<unknown>;
      const end = begin(`body ${(response as Response).url}`.replace(/\?.*/, ""));
      body.then(end, end);
      return body;
    });
  }
  if (!withRequests) return begin;
  wrap(window, "fetch", (call, parameters) => {
    const response = call(parameters) as Promise<Response>;
    const address = `${parameters[0] instanceof Request ? parameters[0].url : parameters[0]}`;
    const end = begin(address.replace(/\?.*/, ""), address.includes("?") ? CHAINED_REQUESTS : 2);
    response.then(end, end);
    return response;
  });
  wrap(XMLHttpRequest.prototype, "send", (call, parameters, request) => {
    (request as XMLHttpRequest).addEventListener("loadend", begin("XMLHttpRequest", 4), { once: true });
    return call(parameters);
  });
  return begin;
}
