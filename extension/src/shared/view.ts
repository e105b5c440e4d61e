// The view model that the worker sends to the popup and the panel, and its summary for their heading and the badge.
import { IS_NARROW } from "./access.ts";
import type { Notice, Oversight, SwitchName, UserRequest, WorkerCommands } from "./protocol.gen.ts";

export type HostState = WorkerCommands["ShowState"]["params"];

export type View =
  | { link: "opening" }
  /** `reason` is Chrome's own. */
  | { link: "down"; reason: string }
  | { link: "up"; host: HostState };

export type ViewModel = { view: View; shared: number[] };

/** What the worker sends to a page. `refusal` says why that page's last action failed. */
export type Update = { model: ViewModel } | { refusal: string };

export type SwitchChange = { name: SwitchName; on: boolean };

/** What a page may ask of the worker. */
export type UserAction =
  | Extract<Notice, { switch: unknown } | { answer: unknown } | { exclude: unknown }>
  | { share: { tab: number; origin: string | undefined } }
  | { unshare: { tab: number } };

/** An extension that an agent suggests removing. It waits in the session's storage, under this prefix and its id. */
export type Removal = WorkerCommands["OfferRemoval"]["params"];
export const REMOVAL = "removal:";

const NOTHING: Oversight = { driven: [], requests: [], excluded: [], only_shared: false };

export const oversightOf = (view: View): Oversight => (view.link === "up" ? view.host.oversight : NOTHING);

export const isQuestion = (request: UserRequest): boolean => request.tool === "ask_user";

export const pluralize = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function webOriginOf(url: string | undefined): string | undefined {
  return url && /^https?:/.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}

export const PANEL_PORT = "panel";

export type Mood = "opening" | "disconnected" | "ready" | "working" | "waiting" | "paused";
export type Summary = { mood: Mood; headline: string; detail: string };

export function summaryOf(view: View): Summary {
  if (view.link === "opening") return { mood: "opening", headline: "Connecting…", detail: "" };
  if (view.link === "down") {
    return { mood: "disconnected", headline: "Not connected", detail: "No agent can reach this browser." };
  }
  const { paused, busy, writes } = view.host;
  if (paused) return { mood: "paused", headline: "Paused", detail: "No agent can read or change a page." };
  const { requests, only_shared } = view.host.oversight;
  if (requests.length > 0) {
    return {
      mood: "waiting",
      headline: "Waiting for you",
      detail: `${pluralize(requests.length, "request")} to answer.`,
    };
  }
  const pages = only_shared ? "shared tabs" : IS_NARROW ? "granted pages" : "pages";
  const detail = writes ? `Agents may read and act on ${pages}.` : `Agents may only read ${pages}.`;
  if (busy) return { mood: "working", headline: "An agent is at work", detail };
  return { mood: "ready", headline: "Ready", detail };
}

export const isHostMissing = (reason: string): boolean => reason.includes("not found");
