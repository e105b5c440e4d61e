// An offscreen page that waits for the worker's lock. It gets that when Chrome has stopped the worker, and a message
// then starts the worker again. Of the extension APIs, such a page has only messaging.
import { WORKER_LOCK } from "../shared/worker-lock.ts";

const RETRY_MS = 100;

async function restartWhenStopped(): Promise<void> {
  await navigator.locks.request(WORKER_LOCK, () => {});
  chrome.runtime.sendMessage(WORKER_LOCK).catch(() => {});
  setTimeout(restartWhenStopped, RETRY_MS);
}

void restartWhenStopped();
