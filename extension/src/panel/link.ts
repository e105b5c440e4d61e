// A page's connection to the worker.
import { type Flip, PANEL_PORT, type Report, type Scene, summaryOf, type Wish } from "../shared/view.ts";
import { write } from "./dom.ts";

const CONFIRM_MS = 3000;
const REOPEN_MS = 250;
const OPENING: Scene = { view: { link: "opening" }, shared: [] };

let worker: chrome.runtime.Port | undefined;
let unconfirmed: (Flip & { timer: number }) | undefined;

/** Keeps the state that heads both pages up to date, and calls `show` for the rest. */
export function follow(show: (scene: Scene) => void): void {
  const showAll = (scene: Scene): void => {
    showState(scene);
    show(scene);
  };
  worker = chrome.runtime.connect({ name: PANEL_PORT });
  worker.onMessage.addListener((report: Report) =>
    "scene" in report ? showAll(report.scene) : write("refusal", report.refusal),
  );
  worker.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    worker = undefined;
    showAll(OPENING);
    // Chrome has stopped the worker, and connecting starts it again.
    setTimeout(() => follow(show), REOPEN_MS);
  });
}

function showState({ view }: Scene): void {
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

export function ask(wish: Wish): void {
  write("refusal", "");
  worker?.postMessage(wish);
}

export function flip(wanted: Flip): void {
  ask({ switch: wanted });
  clearTimeout(unconfirmed?.timer);
  const warn = (): void =>
    write("unsaved", "The switch was not saved. Check that Tabrein may write its settings file.");
  unconfirmed = { ...wanted, timer: window.setTimeout(warn, CONFIRM_MS) };
}
