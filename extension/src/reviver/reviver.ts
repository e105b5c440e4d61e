// A hidden page that only holds a port to the worker: connecting starts a worker that Chrome has stopped.
import { REVIVER_PORT } from "../panel/view.ts";

const REOPEN_MS = 50;

function hold(): void {
  chrome.runtime.connect({ name: REVIVER_PORT }).onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    setTimeout(hold, REOPEN_MS);
  });
}

hold();
