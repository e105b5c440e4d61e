// Chrome may stop the worker at any time, and starts it again only for an event. While a host is connected, an
// offscreen page (watchdog/) notices the stop and sends that event.
import { WORKER_LOCK } from "../../shared/worker-lock.ts";
import { onViewChange } from "./state.ts";

/** Longer than a host takes to come back. Without one, the worker should be left to sleep. */
const GIVE_UP_MS = 20_000;

export function startWatchdog(): void {
  void navigator.locks.request(WORKER_LOCK, () => new Promise(() => {}));
  // Chrome starts the worker only for an event that it listens to.
  chrome.runtime.onMessage.addListener(() => undefined);
  let isOpen = false;
  const close = (): void => {
    isOpen = false;
    chrome.offscreen.closeDocument().catch(() => {});
  };
  let giveUp: ReturnType<typeof setTimeout> | undefined = setTimeout(close, GIVE_UP_MS);
  onViewChange(({ link }) => {
    if (link !== "up") {
      giveUp ??= setTimeout(close, GIVE_UP_MS);
      return;
    }
    clearTimeout(giveUp);
    giveUp = undefined;
    if (isOpen) return;
    isOpen = true;
    const justification = "Starts the service worker again at once when the browser has stopped it.";
    // It fails if the page is there already, from before this worker.
    chrome.offscreen.createDocument({ url: "watchdog.html", reasons: ["WORKERS"], justification }).catch(() => {});
  });
}
