// A page's connection to the worker.
import {
  PANEL_PORT,
  type SwitchChange,
  summaryOf,
  type Update,
  type UserAction,
  type ViewModel,
} from "../shared/view.ts";
import { write } from "./dom.ts";

const CONFIRM_MS = 3000;
const REOPEN_MS = 250;
const OPENING: ViewModel = { view: { link: "opening" }, shared: [] };

let worker: chrome.runtime.Port | undefined;
let unconfirmed: (SwitchChange & { timer: number }) | undefined;

/** Keeps the state that heads both pages up to date, and calls `show` for the rest. */
export function follow(show: (model: ViewModel) => void): void {
  const showAll = (model: ViewModel): void => {
    showState(model);
    show(model);
  };
  worker = chrome.runtime.connect({ name: PANEL_PORT });
  worker.onMessage.addListener((report: Update) =>
    "model" in report ? showAll(report.model) : write("refusal", report.refusal),
  );
  worker.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    worker = undefined;
    showAll(OPENING);
    // Chrome has stopped the worker, and connecting starts it again.
    setTimeout(() => follow(show), REOPEN_MS);
  });
}

function showState({ view }: ViewModel): void {
  const { mood, headline, detail } = summaryOf(view);
  document.body.dataset.mood = mood;
  write("headline", headline);
  write("detail", detail);
  if (view.link !== "up") return;
  write("problem", view.host.problem ?? "");
  if (unconfirmed && view.host[unconfirmed.name] === unconfirmed.on) {
    clearTimeout(unconfirmed.timer);
    unconfirmed = undefined;
    write("unsaved", "");
  }
}

export function ask(wish: UserAction): void {
  write("refusal", "");
  worker?.postMessage(wish);
}

export function flip(wanted: SwitchChange): void {
  ask({ switch: wanted });
  clearTimeout(unconfirmed?.timer);
  const warn = (): void =>
    write("unsaved", "The switch was not saved. Check that Tabrein may write its settings file.");
  unconfirmed = { ...wanted, timer: window.setTimeout(warn, CONFIRM_MS) };
}
