// One long-lived port to each document's page script. A single message would open and close a channel of its own.
import type { Answer } from "../../shared/commands.ts";

type Waiter = { resolve: (answer: Answer) => void; reject: (error: Error) => void };
type Channel = { tab: number; port: chrome.runtime.Port; waiting: Map<number, Waiter> };

const channels = new Map<string, Channel>();
let lastId = 0;

/** Fails with Chrome's own error if the document has no page script, or leaves before it answers. */
export function askDocument(tab: number, document: string, name: string, params: unknown): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const { port, waiting } = channels.get(document) ?? open(tab, document);
    waiting.set(++lastId, { resolve, reject });
    port.postMessage({ id: lastId, name, params });
  });
}

export const hasChannel = (document: string): boolean => channels.has(document);

function open(tab: number, document: string): Channel {
  const channel: Channel = { tab, port: chrome.tabs.connect(tab, { documentId: document }), waiting: new Map() };
  channels.set(document, channel);
  channel.port.onMessage.addListener(({ id, ...answer }: Answer & { id: number }) => {
    channel.waiting.get(id)?.resolve(answer);
    channel.waiting.delete(id);
  });
  channel.port.onDisconnect.addListener(() => close(document, channel, chrome.runtime.lastError?.message));
  return channel;
}

function close(document: string, channel: Channel, cause = "The document has closed its port."): void {
  if (channels.get(document) === channel) channels.delete(document);
  for (const { reject } of channel.waiting.values()) reject(new Error(cause));
}

// A port that was opened to a page in the back-forward cache stays silent when the page comes back, and never closes.
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, transitionQualifiers }) => {
  if (frameId !== 0 || !transitionQualifiers.includes("forward_back")) return;
  for (const [document, channel] of channels) {
    if (channel.tab !== tabId) continue;
    channel.port.disconnect();
    close(document, channel);
  }
});
