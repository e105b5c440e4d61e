// Debugger events, typed by the protocol's own definitions.
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping";
import type { Session } from "./send.ts";

type Events = ProtocolMapping.Events;

/** A test of `method` narrows `params`. */
export type DebuggerEvent = {
  [Method in keyof Events]: { tab: number; session: Session; method: Method; params: Events[Method][0] };
}[keyof Events];

/** Returns the function that removes the listener. */
export function listen(listener: (event: DebuggerEvent) => void): () => void {
  const onEvent = (
    { tabId: tab, sessionId: session }: chrome.debugger.DebuggerSession,
    method: string,
    params?: object,
  ): void => {
    if (tab !== undefined) listener({ tab, session, method, params } as DebuggerEvent);
  };
  chrome.debugger.onEvent.addListener(onEvent);
  return () => chrome.debugger.onEvent.removeListener(onEvent);
}
