// What the worker tells its own pages, and the words and badge for it.
import { IS_NARROW } from "./access.ts";
import type { Notice, Oversight, SwitchName, UserRequest, WorkerCommands } from "./protocol.gen.ts";

export type HostState = WorkerCommands["ShowState"]["params"];

export type View =
  | { link: "opening" }
  /** `reason` is Chrome's own. */
  | { link: "down"; reason: string }
  | { link: "up"; host: HostState };

export type Scene = { view: View; shared: number[] };

/** What the worker sends to a page. `refusal` says why that page's last wish was not met. */
export type Report = { scene: Scene } | { refusal: string };

export type Flip = { name: SwitchName; on: boolean };

/** What a page may ask of the worker. */
export type Wish =
  | Extract<Notice, { switch: unknown } | { answer: unknown } | { exclude: unknown }>
  | { share: { tab: number; origin: string | undefined } }
  | { unshare: { tab: number } };

/** An extension that an agent suggests removing. It waits in the session's storage, under this prefix and its id. */
export type Removal = WorkerCommands["OfferRemoval"]["params"];
export const REMOVAL = "removal:";

const NOTHING: Oversight = { driven: [], requests: [], excluded: [], only_shared: false };

export const oversightOf = (view: View): Oversight => (view.link === "up" ? view.host.oversight : NOTHING);

export const isQuestion = (request: UserRequest): boolean => request.tool === "ask_user";

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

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
      detail: `${counted(requests.length, "request")} to answer.`,
    };
  }
  const pages = only_shared ? "shared tabs" : IS_NARROW ? "granted pages" : "pages";
  const detail = writes ? `Agents may read and act on ${pages}.` : `Agents may only read ${pages}.`;
  if (busy) return { mood: "working", headline: "An agent is at work", detail };
  return { mood: "ready", headline: "Ready", detail };
}

export type Advice = { cause: string; step: string; command?: string };

const REPAIR = {
  step: "Press Fix under Health in the app, or run:",
  command: "tabrein doctor --fix",
};

export const isHostMissing = (reason: string): boolean => reason.includes("not found");

/** Chrome gives no code, but it does not translate these messages. */
export function adviceFor(reason: string): Advice {
  if (isHostMissing(reason)) {
    return {
      cause: "This browser is not set up yet.",
      step: "Follow the set-up in the Tabrein app, or run:",
      command: "tabrein install",
    };
  }
  if (reason.includes("administrator")) {
    return {
      cause: "A policy keeps this browser from starting Tabrein.",
      step: "Ask your administrator to add app.tabrein.host to NativeMessagingAllowlist.",
    };
  }
  if (reason.includes("forbidden")) {
    const cause = "Tabrein is registered for another extension id.";
    // A store's build is the one whose version does not end in a hash. The doctor cannot know its id.
    if (chrome.runtime.getManifest().version.split(".").length === 4) return { cause, ...REPAIR };
    return { cause, step: "To allow this one too, run:", command: `tabrein install --store-id ${chrome.runtime.id}` };
  }
  if (reason.includes("Failed to start")) return { cause: "The browser could not start Tabrein.", ...REPAIR };
  return { cause: "Tabrein’s program has stopped.", ...REPAIR };
}
