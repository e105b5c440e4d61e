// Agents: each one's own rules, and connecting the apps that they run in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { SHOP } from "../../support/app/requests.mjs";
import { useApp } from "../../support/app/use-app.mjs";
import { KEYS } from "../../support/app/window.mjs";
import { until } from "../../support/index.mjs";

const on = useApp({ prepare: (desktop) => desktop.write(".codex/config.toml", "") });

const pay = (tab) => tab.call("click", { target: "text=Pay" });

async function showAgent(name) {
  const { window } = on;
  await window.click("Agents");
  await window.click(name);
}

test("read-only holds for that agent alone, and cannot lift the general switch", async (t) => {
  const { agent, rig, window } = on;
  const guest = await rig.agent("guest");
  t.after(() => guest.close());
  const [tab, guestTab] = [await agent.open(SHOP), await guest.open(SHOP)];
  await showAgent("scribe");

  await window.click("Only let it read");

  await window.showsSwitch("Only let it read", true);
  assert.equal((await pay(tab)).code, "writes_off");
  assert.match(await tab.read(), /Pay/);
  await guestTab.must("click", { target: "text=Wipe" });
  assert.deepEqual(rig.site.hits, ["Wipe"]);

  await rig.set("writes", false);
  await window.click("Only let it read");
  await window.showsSwitch("Only let it read", false);
  assert.equal((await pay(tab)).code, "writes_off");
  await rig.set("writes", true);
  assert.equal((await pay(tab)).failed, false);
});

test("its sites narrow the general ones, and open none that is blocked for all", async (t) => {
  const { agent, rig, window } = on;
  const guest = await rig.agent("guest");
  t.after(() => guest.close());
  await rig.switchGuardsOff();
  await rig.set("sites.blocked", ["bank.test"]);
  const opens = async (who, host) => !(await who.call("open_tab", { url: rig.site.page("Hello", { host }) })).failed;
  const reach = async (who) => [
    await opens(who, "shop.test"),
    await opens(who, "desk.test"),
    await opens(who, "bank.test"),
  ];
  await showAgent("scribe");

  await window.click("Only on sites that I list");
  for (const site of ["shop.test", "bank.test"]) {
    await window.type("Site for this agent", site + KEYS.enter);
    await window.shows(site, "Its sites");
  }

  assert.deepEqual(
    [await reach(agent), await reach(guest)],
    [
      [true, false, false],
      [true, true, false],
    ],
  );

  await window.click("Only on sites that I list");
  await window.type("Site to block for this agent", `shop.test${KEYS.enter}`);
  await window.shows("shop.test", "Blocked for it");

  assert.deepEqual(
    [await reach(agent), await reach(guest)],
    [
      [false, true, false],
      [true, true, false],
    ],
  );
});

test("a tool that is taken from an agent leaves its list, and is refused, also as a step of a batch", async (t) => {
  const { agent, rig, window } = on;
  const guest = await rig.agent("guest");
  t.after(() => guest.close());
  let changes = 0;
  agent.client.setNotificationHandler(ToolListChangedNotificationSchema, () => void changes++);
  const hasClick = async (who) => (await who.client.listTools()).tools.some(({ name }) => name === "click");
  const tab = await agent.open(SHOP);
  await showAgent("scribe");
  await window.unfold(/What it may do.*/.exec(await window.shows("What it may do"))[0]);

  await window.click("Click");

  await until(() => changes === 1);
  assert.deepEqual([await hasClick(agent), await hasClick(guest)], [false, true]);
  assert.equal((await pay(tab)).code, "tool_disabled");
  const batch = await agent.call("batch", { calls: [{ tool: "click", args: { tab: tab.id, target: "text=Pay" } }] });
  assert.match(batch.text, /tool_disabled/);
  assert.deepEqual(rig.site.hits, []);
});

test("an app that is set up but not running is shown as that, and keeps its rules between runs", async () => {
  const { rig, window } = on;
  const file = join(rig.home, ".codex/config.toml");
  await showAgent("Connect an agent");
  await window.click("Connect Codex");
  await window.click("Codex");
  await window.shows(/Set up, but not running.*Start Codex/s, "Agent");
  assert.match(readFileSync(file, "utf8"), /\[mcp_servers\.tabrein\]/);
  await window.click("Home");
  await window.shows(/Codex\s+Set up, but not running/, "Not running now");

  const codex = await rig.agent("codex-mcp-client");
  await codex.must("list_tabs");
  await window.shows("Running", "Codex");
  await showAgent("Codex");
  await window.click("Only let it read");
  await window.showsSwitch("Only let it read", true);
  await codex.close();
  await window.shows("Set up, but not running", "Agent");

  const again = await rig.agent("codex-mcp-client");
  assert.equal((await again.call("open_tab", { url: rig.site.page("Hello") })).code, "writes_off");
  await window.click("Disconnect Codex");
  await until(() => !readFileSync(file, "utf8").includes("tabrein"));
});

test("by hand, each app has the settings that the command line prints", async () => {
  const { rig, window } = on;
  await showAgent("Connect an agent");
  await window.unfold("Another app, or by hand");
  await window.shows("mcpServers", "Settings to paste");
  const apps = await window.evaluate(() => [...named("Which app").options].slice(1).map((it) => [it.value, it.text]));
  assert.equal(apps.length, 11);
  for (const [id, name] of apps) {
    await window.choose("Which app", name);
    await window.shows(await rig.must("config", id), "Settings to paste");
  }
});
