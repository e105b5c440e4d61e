// The side panel: what agents wait for, where they work, and what they may reach.
import type { Driven } from "../shared/protocol.gen.ts";
import { oversightOf, pluralize, type ViewModel } from "../shared/view.ts";
import { adviceFor } from "./advice.ts";
import { element, onPress, setText } from "./dom.ts";
import { startPage } from "./page.ts";
import { showPermissions } from "./permissions.ts";
import { showRequests } from "./requests.ts";
import { tabList } from "./rows.ts";
import type { Tabs } from "./tabs.ts";
import { sendAction, setSwitch } from "./worker.ts";

const showDriven = tabList("driven", "Stop", (tab) => sendAction({ exclude: { tab, on: true } }));
const showShared = tabList("shared", "Stop sharing", (tab) => sendAction({ unshare: { tab } }));
const showHidden = tabList("excluded", "Stop hiding", (tab) => sendAction({ exclude: { tab, on: false } }));

const progressOf = ({ agent, doing, actions }: Driven): string =>
  `${agent} · ${doing ? `running ${doing}` : "idle"} · ${pluralize(actions, "action")}`;

function render({ view, shared }: ViewModel, tabs: Tabs): void {
  const { driven, requests, excluded, only_shared } = oversightOf(view);
  const host = view.link === "up" ? view.host : undefined;
  element("stop-all").ariaDisabled = String(!host || host.paused);
  element("resume").hidden = !host?.paused || host.problem !== null;
  if (view.link === "down") {
    const { cause, step } = adviceFor(view.reason);
    setText("advice", `${cause} ${step}`);
  }
  setText(
    "sharing",
    only_shared ? "Agents reach only the tabs that you share." : "Shares count once site access is set to shared tabs.",
  );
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
onPress(element("stop-all"), () => setSwitch({ name: "paused", on: true }));
onPress(element("resume"), () => {
  element("stop-all").focus();
  setSwitch({ name: "paused", on: false });
});
showPermissions();
startPage({ hideLabel: "Hide this tab from agents", render });
