// Keeps the browser from asking "Leave site?", which takes the user's keyboard.
import { PROBE } from "../shared/probe.ts";
import { wrap } from "./wrap.ts";

/** A navigation that is allowed starts at once. */
const MUTED_MS = 10_000;

/** These leave with no event that could be cancelled, so the page script is asked first. */
export function askBeforeTraversing(): void {
  const ask = (owner: object, name: string, stepOf: (parameters: unknown[]) => number | "close"): void =>
    wrap(owner, name, (call, parameters) => {
      const question = new CustomEvent(PROBE.traverse, { detail: stepOf(parameters), cancelable: true });
      return dispatchEvent(question) ? call(parameters) : undefined;
    });
  ask(History.prototype, "back", () => -1);
  ask(History.prototype, "forward", () => 1);
  ask(History.prototype, "go", ([delta]) => Number(delta) || 0);
  ask(window, "close", () => "close");
}

let unmute: (() => void) | undefined;

/** The page's `beforeunload` handlers still run the next time, but none of the three ways to object has an effect. */
export function muteObjections(): void {
  unmute?.();
  const { preventDefault } = Event.prototype;
  const returnValue = Object.getOwnPropertyDescriptor(BeforeUnloadEvent.prototype, "returnValue") ?? {};
  const handler = window.onbeforeunload;
  const quiet = handler && ((event: BeforeUnloadEvent): void => void handler.call(window, event));
  Event.prototype.preventDefault = function (this: Event): void {
    if (this.type !== "beforeunload") preventDefault.call(this);
  };
  Object.defineProperty(BeforeUnloadEvent.prototype, "returnValue", { ...returnValue, set() {} });
  if (quiet) window.onbeforeunload = quiet;
  // The page may stay after all, as for a download, or come back from the back-forward cache.
  const afterUse = (event: Event): unknown => event.isTrusted && setTimeout(() => unmute?.());
  const expiry = setTimeout(() => unmute?.(), MUTED_MS);
  addEventListener("beforeunload", afterUse);
  unmute = () => {
    unmute = undefined;
    clearTimeout(expiry);
    removeEventListener("beforeunload", afterUse);
    Event.prototype.preventDefault = preventDefault;
    Object.defineProperty(BeforeUnloadEvent.prototype, "returnValue", returnValue);
    if (quiet && window.onbeforeunload === quiet) window.onbeforeunload = handler;
  };
}
