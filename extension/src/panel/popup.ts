// The toolbar popup. It shows only what the host has confirmed: a switch moves once it is in force.
import { openPanel } from "../shared/open-panel.ts";
import type { SwitchName } from "../shared/protocol.gen.ts";
import { pluralize, type ViewModel } from "../shared/view.ts";
import { adviceFor } from "./advice.ts";
import { element, onPress, write } from "./dom.ts";
import { flip, follow } from "./link.ts";
import { NO_TABS, watchTabs } from "./tabs.ts";
import { showThisTab } from "./this-tab.ts";

const SWITCHES: SwitchName[] = ["paused", "writes"];

let model: ViewModel = { view: { link: "opening" }, shared: [] };
let tabs = NO_TABS;

function show(): void {
  const { view } = model;
  element("help").hidden = view.link !== "down";
  // Without the tab, the panel would open in a new window.
  element("controls").hidden = view.link !== "up" || tabs === NO_TABS;
  if (view.link === "down") showHelp(view.reason);
  if (view.link !== "up") return;

  const { host } = view;
  for (const name of SWITCHES) {
    element(name).ariaChecked = String(host[name]);
    element(name).ariaDisabled = String(host.problem !== null);
  }
  showThisTab(model, tabs.current);
  showAgents(host.agents);
  const waiting = host.oversight.requests.length;
  write("open", waiting > 0 ? `Answer ${pluralize(waiting, "request")} in the panel` : "Open the panel");
  element("open").classList.toggle("main", waiting > 0);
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

for (const name of SWITCHES) onPress(element(name), () => flip({ name, on: element(name).ariaChecked !== "true" }));
onPress(element("open"), () => openPanel(tabs.current?.windowId).then(() => window.close()));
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
follow((next) => {
  model = next;
  show();
});
watchTabs((next) => {
  tabs = next;
  show();
});
