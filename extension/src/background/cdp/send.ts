// Sends debugger commands, typed by the protocol's own definitions.
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping";
import { CommandError, messageOf } from "../../shared/commands.ts";
import { findRecord } from "../tabs/record.ts";

type Commands = ProtocolMapping.Commands;

/** The id of a cross-site frame's session, or undefined for the tab's own. */
export type Session = string | undefined;

export const isAttached = (tab: number): boolean => findRecord(tab)?.attachment !== undefined;

/** To the tab's own session. */
export function send<Method extends keyof Commands>(
  tab: number,
  method: Method,
  ...params: Commands[Method]["paramsType"]
): Promise<Commands[Method]["returnType"]> {
  return sendTo(tab, undefined, method, ...params);
}

export async function sendTo<Method extends keyof Commands>(
  tab: number,
  session: Session,
  method: Method,
  ...[params]: Commands[Method]["paramsType"]
): Promise<Commands[Method]["returnType"]> {
  // Chrome's API is untyped. This and `listen` are the only places that take its word for a type.
  const sendCommand = (target: chrome.debugger.DebuggerSession) =>
    chrome.debugger.sendCommand(target, method, { ...params }) as Promise<Commands[Method]["returnType"]>;
  if (session !== undefined) return sendCommand({ tabId: tab, sessionId: session });
  if (!isAttached(tab)) throw new CommandError("detached");
  try {
    return await sendCommand({ tabId: tab });
  } catch (error) {
    if (!/not attached|detached|cannot access|no tab|closed/i.test(messageOf(error))) throw error;
    const isOpen = await chrome.tabs.get(tab).then(Boolean, () => false);
    throw new CommandError(isOpen ? "detached" : "no_tab");
  }
}
