// A page's connection to the worker: the view model comes in, and the user's actions go out.
import { t } from "../shared/messages.ts";
import {
  PANEL_PORT,
  type SiteState,
  type SwitchChange,
  type Update,
  type UserAction,
  type ViewModel,
} from "../shared/view.ts";
import { setText } from "./dom.ts";

const CONFIRM_MS = 3000;
const REOPEN_MS = 250;
export const OPENING: ViewModel = { view: { link: "opening" }, shared: [] };

let worker: chrome.runtime.Port | undefined;
let unconfirmed: (SwitchChange & { timer: number }) | undefined;

/** Calls `show` with each new view model, and `showSite` with each answer about a site. */
export function subscribe(show: (model: ViewModel) => void, showSite: (site: SiteState) => void): void {
  worker = chrome.runtime.connect({ name: PANEL_PORT });
  worker.onMessage.addListener((update: Update) => {
    if ("refusal" in update) return setText("refusal", update.refusal);
    if ("site" in update) return showSite(update.site);
    confirmSwitch(update.model);
    show(update.model);
  });
  worker.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    worker = undefined;
    show(OPENING);
    // Chrome has stopped the worker, and connecting starts it again.
    setTimeout(() => subscribe(show, showSite), REOPEN_MS);
  });
}

function confirmSwitch({ view }: ViewModel): void {
  if (view.link !== "up" || !unconfirmed || view.host[unconfirmed.name] !== unconfirmed.on) return;
  clearTimeout(unconfirmed.timer);
  unconfirmed = undefined;
  setText("unsaved", "");
}

export function sendAction(action: UserAction): void {
  setText("refusal", "");
  worker?.postMessage(action);
}

export function askAboutSite(tab: number, origin: string): void {
  worker?.postMessage({ site: { tab, origin, block: null } } satisfies UserAction);
}

export function setSwitch(wanted: SwitchChange): void {
  sendAction({ switch: wanted });
  clearTimeout(unconfirmed?.timer);
  const warn = (): void => setText("unsaved", t("switchNotSaved"));
  unconfirmed = { ...wanted, timer: window.setTimeout(warn, CONFIRM_MS) };
}
