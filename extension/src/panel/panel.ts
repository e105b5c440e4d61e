// The side panel: what agents wait for, where they work, and what they may reach.
import type { Driven } from "../shared/protocol.gen.ts";
import { oversightOf, pluralize, type ViewModel } from "../shared/view.ts";
import { adviceFor } from "./advice.ts";
import { element, onPress, write } from "./dom.ts";
import { ask, flip, follow } from "./link.ts";
import { showPermissions } from "./permissions.ts";
import { showRequests } from "./requests.ts";
import { tabList } from "./rows.ts";
import { NO_TABS, watchTabs } from "./tabs.ts";
import { showThisTab } from "./this-tab.ts";

let model: ViewModel = { view: { link: "opening" }, shared: [] };
let tabs = NO_TABS;

const showDriven = tabList("driven", "Stop", (tab) => ask({ exclude: { tab, on: true } }));
const showShared = tabList("shared", "Stop sharing", (tab) => ask({ unshare: { tab } }));
const showHidden = tabList("excluded", "Stop hiding", (tab) => ask({ exclude: { tab, on: false } }));

const progressOf = ({ agent, doing, actions }: Driven): string =>
  `${agent} · ${doing ? `running ${doing}` : "idle"} · ${pluralize(actions, "action")}`;

function show(): void {
  const { view, shared } = model;
  const { driven, requests, excluded, only_shared } = oversightOf(view);
  const host = view.link === "up" ? view.host : undefined;
  // The tab's title, if it came later, would push the buttons from under the pointer.
  element("controls").hidden = !host || tabs === NO_TABS;
  element("stop-all").ariaDisabled = String(!host || host.paused);
  element("resume").hidden = !host?.paused || host.problem !== null;
  element("help").hidden = view.link !== "down";
  if (view.link === "down") {
    const { cause, step, command } = adviceFor(view.reason);
    write("advice", `${cause} ${step}`);
    write("command", command ?? "");
  }
  write(
    "sharing",
    only_shared ? "Agents reach only the tabs that you share." : "Shares count once site access is set to shared tabs.",
  );
  showThisTab(model, tabs.current);
  const rowsOf = (ids: number[]) => ids.map((tab) => ({ tab }));
  showDriven(
    driven.map((entry) => ({ tab: entry.tab, note: progressOf(entry) })),
    tabs,
  );
  showShared(rowsOf(shared), tabs);
  showHidden(rowsOf(excluded), tabs);
  showRequests(requests);
}

// Two buttons, so that a double click on Stop all cannot resume.
onPress(element("stop-all"), () => flip({ name: "paused", on: true }));
onPress(element("resume"), () => {
  element("stop-all").focus();
  flip({ name: "paused", on: false });
});
showPermissions();
follow((next) => {
  model = next;
  show();
});
watchTabs((next) => {
  tabs = next;
  show();
});
