// The port to the native host. While it is open it keeps this worker alive; when it closes, it is opened again.
import type { Answer } from "../commands.ts";
import type { Notice, WorkerCommands } from "../protocol.gen.ts";

const HOST = "app.tabrein.host";
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 5000;
/** Chrome refuses a longer message to the host. */
const TOO_LONG: Answer = { failure: { other: "an answer of over 64 MiB" } };

type Command = { id: number; name: keyof WorkerCommands; params: unknown };
/** Chrome takes 1 MiB at most from the host, so a longer command comes in parts. */
type Part = { part: string; last: boolean };
type Serve = (name: keyof WorkerCommands, params: unknown) => Promise<Answer>;

let port: chrome.runtime.Port | undefined;
let isOpening = false;
let retryMs = FIRST_RETRY_MS;

export function notify(notice: Notice): void {
  port?.postMessage({ notice });
}

export function connect(serve: Serve): void {
  const ensureOpen = (): void => void open(serve, ensureOpen);
  // Each of these also starts a worker that Chrome has stopped.
  chrome.runtime.onStartup.addListener(ensureOpen);
  chrome.runtime.onInstalled.addListener(ensureOpen);
  chrome.alarms.onAlarm.addListener(ensureOpen);
  chrome.tabs.onUpdated.addListener(ensureOpen);
  chrome.tabs.onActivated.addListener(ensureOpen);
  void chrome.alarms.create("connect", { periodInMinutes: 0.5 });
  ensureOpen();
}

async function open(serve: Serve, retry: () => void): Promise<void> {
  if (port || isOpening) return;
  isOpening = true;
  const hello = await introduction().finally(() => {
    isOpening = false;
  });
  const opened = chrome.runtime.connectNative(HOST);
  port = opened;
  let parts = "";
  opened.onMessage.addListener(async (message: Command | Part) => {
    retryMs = FIRST_RETRY_MS;
    if ("part" in message) parts += message.part;
    if ("part" in message && !message.last) return;
    const { id, name, params }: Command = "part" in message ? JSON.parse(parts) : message;
    parts = "";
    const answer = await serve(name, params);
    if (port !== opened) return;
    try {
      opened.postMessage({ id, ...answer });
    } catch {
      opened.postMessage({ id, ...TOO_LONG });
    }
  });
  opened.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    port = undefined;
    setTimeout(retry, retryMs);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  });
  notify(hello);
}

async function introduction(): Promise<Notice> {
  const stored = await chrome.storage.local.get<{ profile?: string }>("profile");
  const profile = stored.profile ?? crypto.randomUUID();
  if (!stored.profile) await chrome.storage.local.set({ profile });
  const brands =
    (navigator as { userAgentData?: { brands: { brand: string; version: string }[] } }).userAgentData?.brands ?? [];
  const real = brands.filter(({ brand }) => !/not.a.brand/i.test(brand));
  const brand = real.find(({ brand }) => brand !== "Chromium") ?? real[0];
  const browser = brand ? `${brand.brand} ${brand.version}` : "Chromium";
  return { hello: { profile, browser, version: chrome.runtime.getManifest().version } };
}
