// The toolbar popup. It shows only what the host has confirmed: a switch moves once it is in force.
import type { SwitchName } from "../protocol.gen.ts";
import { adviceFor, type Flip, PANEL_PORT, summaryOf, type View } from "./view.ts";

const SWITCHES: SwitchName[] = ["paused", "writes"];
const CONFIRM_MS = 3000;
const REOPEN_MS = 250;

let view: View = { link: "opening" };
let worker = listen();
let unconfirmed: (Flip & { timer: number }) | undefined;

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`popup.html has no #${id}`);
  return found;
}

/** A screen reader announces a live region again whenever its text is set, changed or not. */
function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function listen(): chrome.runtime.Port | undefined {
  const port = chrome.runtime.connect({ name: PANEL_PORT });
  port.onMessage.addListener(show);
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    worker = undefined;
    show({ link: "opening" });
    // Chrome has stopped the worker, and connecting starts it again.
    setTimeout(() => {
      worker = listen();
    }, REOPEN_MS);
  });
  return port;
}

function show(next: View): void {
  view = next;
  const { mood, headline, detail } = summaryOf(view);
  document.body.dataset.mood = mood;
  write("headline", headline);
  write("detail", detail);
  element("help").hidden = view.link !== "down";
  element("controls").hidden = view.link !== "up";
  if (view.link === "down") showHelp(view.reason);
  if (view.link !== "up") return;

  const { host } = view;
  for (const name of SWITCHES) {
    element(name).ariaChecked = String(host[name]);
    element(name).ariaDisabled = String(host.problem !== null);
  }
  if (unconfirmed && host[unconfirmed.name] === unconfirmed.on) {
    clearTimeout(unconfirmed.timer);
    unconfirmed = undefined;
    write("unsaved", "");
  }
  write("problem", host.problem ?? "");
  showAgents(host.agents);
}

function showHelp(reason: string): void {
  const { cause, step, command } = adviceFor(reason);
  write("cause", cause);
  write("step", step);
  write("command", command ?? "");
  element("terminal").hidden = !command;
  write("reason", `The browser says: ${reason}`);
}

function showAgents(names: string[]): void {
  const item = (name: string): HTMLElement =>
    Object.assign(document.createElement("li"), { textContent: name, title: name });
  element("agents").replaceChildren(...names.map(item));
  element("agents").hidden = names.length === 0;
  element("nobody").hidden = names.length > 0;
}

function flip(name: SwitchName): void {
  if (view.link !== "up" || view.host.problem !== null) return;
  const wanted: Flip = { name, on: !view.host[name] };
  worker?.postMessage(wanted);
  clearTimeout(unconfirmed?.timer);
  const warn = (): void =>
    write("unsaved", "The switch was not saved. Check that Tabrein may write its settings file.");
  unconfirmed = { ...wanted, timer: window.setTimeout(warn, CONFIRM_MS) };
}

for (const name of SWITCHES) element(name).addEventListener("click", () => flip(name));
element("copy").addEventListener("click", async () => {
  const copying = navigator.clipboard.writeText(element("command").textContent ?? "");
  write(
    "copy",
    await copying.then(
      () => "Copied",
      () => "Not copied",
    ),
  );
});
element("copy").addEventListener("blur", () => write("copy", "Copy"));
write("version", chrome.runtime.getManifest().version_name ?? "");
show(view);
