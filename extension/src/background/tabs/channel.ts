// One long-lived port to each document's page script. A single message would open and close a channel of its own.
import type { Answer } from "../../shared/commands.ts";

type Waiter = { resolve: (answer: Answer) => void; reject: (error: Error) => void };
type Channel = { port: chrome.runtime.Port; waiting: Map<number, Waiter> };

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
  const channel: Channel = { port: chrome.tabs.connect(tab, { documentId: document }), waiting: new Map() };
  channels.set(document, channel);
  channel.port.onMessage.addListener(({ id, ...answer }: Answer & { id: number }) => {
    channel.waiting.get(id)?.resolve(answer);
    channel.waiting.delete(id);
  });
  channel.port.onDisconnect.addListener(() => {
    channels.delete(document);
    const error = new Error(chrome.runtime.lastError?.message ?? "The document has closed its port.");
    for (const { reject } of channel.waiting.values()) reject(error);
  });
  return channel;
}
