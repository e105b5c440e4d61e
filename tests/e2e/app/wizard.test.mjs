// From an empty home to a working agent and back, by the window's buttons alone. Each test goes on from the last.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { connectAgent } from "../../support/agent.mjs";
import { startDesktop } from "../../support/app/desktop.mjs";
import { installUsersBrowser } from "../../support/app/users-browser.mjs";
import { until } from "../../support/index.mjs";

const CURSOR = '{\n  // mine\n  "mcpServers": { "other": { "command": "other" } }\n}\n';
const TITLE = "<img src=x onerror=alert(1)><b>Inbox</b>";

let desktop, rig, browser, window, tray, cursorFile;
before(async () => {
  desktop = await startDesktop();
  ({ rig } = desktop);
  browser = await installUsersBrowser(desktop);
  cursorFile = desktop.write(".cursor/mcp.json", CURSOR);
  desktop.write(".config/zed/settings.json", '{\n  "theme": \n}\n');
  ({ window, tray } = await desktop.driveApp());
});
after(() => rig?.close());

const manifest = () => join(rig.home, ".config/chromium/NativeMessagingHosts/app.tabrein.host.json");

test("the first launch waits for the user, and has registered nothing", async () => {
  await window.shows(/Registers Tabrein with .*Chromium/);
  await tray.shows("Waiting for set-up");
  await tray.showsIcon("waiting");
  assert.equal(existsSync(manifest()), false);
});

test("one button leads to a connected Chromium", async () => {
  await window.click("Set up Tabrein");

  await window.shows("Add the extension");
  await tray.shows("Waiting for the extension");
  assert.equal((await browser.opened()).at(-1), "chrome://extensions");
  const folder = await until(() => desktop.clipboard());
  assert.equal(folder, join(rig.env.TABREIN_HOME, "extension"));
  assert.deepEqual(await rig.connected(), []);

  await browser.loadUnpacked(folder);

  await window.shows(/The extension is connected in Default \(Chromium \d+\)/);
  await tray.showsIcon("ready");
  assert.equal((await rig.connected()).length, 1);
});

test("the clients that are found are listed, and Connect edits the client's file", async () => {
  assert.doesNotMatch(await window.shows("Cursor", "MCP clients"), /Codex/);

  await window.click("Connect Cursor");

  await window.shows("Disconnect", "MCP clients");
  assert.match(readFileSync(cursorFile, "utf8"), /\/\/ mine[\s\S]*"other"[\s\S]*"tabrein"/);
});

test("a client's file that cannot be parsed is named with its line", async () => {
  await window.shows(/Needs attention[\s\S]*zed\/settings\.json.*line \d/, "MCP clients");
});

test("the snippet shown launches the sidecar, which reads a page", async () => {
  await window.click("Agents");
  await window.click("Another client");
  const shown = await window.shows("mcpServers", "Snippet");
  await window.click("Copy snippet for another client");
  await until(async () => (await desktop.clipboard()) === shown);

  const { command, args, env } = JSON.parse(shown).mcpServers.tabrein;
  assert.equal(args[0], "mcp");
  const agent = await connectAgent({ binary: command, args: args.slice(1), env, site: rig.site });
  rig.onClose(() => agent.close());
  const tab = await agent.open(`<title>${TITLE}</title><p>Three unread letters</p>`);

  assert.match(await tab.read(), /Three unread letters/);
});

test("the test call reports a refusal, then the real tabs, with HTML in a title as text", async () => {
  await rig.must("pause");
  await window.click("Set-up");
  await window.click("Choose its sites");
  await window.click("Make a test call");
  await window.shows(/The test call failed[\s\S]*paused: /);

  await rig.must("resume");
  await window.click("Test again");

  await window.shows(TITLE, "Reply");
  assert.equal(await window.evaluate(() => document.querySelectorAll("output *").length), 0);
  await window.click("Finish");
  await window.shows("Every link holds.");
});

test("Uninstall removes what Tabrein wrote, and only that", async () => {
  const neighbour = desktop.write(".config/chromium/NativeMessagingHosts/com.other.json", "{}");
  await window.click("General");
  await window.click("Start at login");
  await tray.shows("Start at login", true);

  await window.click("Uninstall…");
  await window.click("Uninstall");

  await window.shows("Done. Remove the extension");
  await tray.shows("Waiting for set-up");
  const inHome = (name) => join(rig.env.TABREIN_HOME, name);
  assert.deepEqual([manifest(), inHome("bin/tabrein"), inHome("extension")].filter(existsSync), []);
  assert.deepEqual(readdirSync(join(rig.home, ".config/autostart")), []);
  assert.equal(readFileSync(cursorFile, "utf8"), CURSOR);
  assert.ok(existsSync(neighbour) && existsSync(inHome("settings.toml")));
});
