// The window and the tray of an installed Tabrein, with a browser and an agent connected.
import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { startDesktop } from "../../support/app/desktop.mjs";
import { KEYS } from "../../support/app/window.mjs";
import { until } from "../../support/index.mjs";

let desktop, rig, agent, window, tray;
before(async () => {
  desktop = await startDesktop();
  ({ rig } = desktop);
  await rig.startBrowser();
  agent = await rig.agent("scribe");
  await agent.must("list_tabs");
  ({ window, tray } = await desktop.driveApp());
});
afterEach(async () => {
  rmSync(inHome("settings.toml"), { force: true });
  await rig.must("resume");
  await tray.shows("Pause", false);
  await tray.shows("Allow writes", true);
});
after(() => rig?.close());

const inHome = (name) => join(rig.env.TABREIN_HOME, name);
const setting = async (key) => JSON.parse(await rig.must("settings", "get", key));

test("clicking Pause in the tray makes the agent's next call answer paused", async () => {
  await tray.click("Pause");

  await window.showsSwitch("Pause", true);
  assert.equal((await agent.call("list_tabs")).code, "paused");
  await tray.showsIcon("paused");

  await tray.click("Pause");

  await window.showsSwitch("Pause", false);
  assert.equal((await agent.call("list_tabs")).failed, false);
});

test("a pause that cannot be saved holds, says so, and is ended from the tray", async (t) => {
  // Permissions do not stop root, but nobody can open a folder for writing.
  rmSync(inHome("settings.lock"), { force: true });
  mkdirSync(inHome("settings.lock"));
  t.after(() => rmSync(inHome("settings.lock"), { recursive: true }));

  await tray.click("Pause");

  await tray.shows("Paused, but not saved");
  await window.shows("it holds only until the browser quits");
  assert.equal((await agent.call("list_tabs")).code, "paused");
  await window.click("Dismiss");
  await tray.click("Pause");
  await window.showsSwitch("Pause", false);
  assert.equal((await agent.call("list_tabs")).failed, false);
});

test("Allow writes, in the tray and in the window, is one switch that the agent obeys", async () => {
  const url = rig.site.page("Hello");
  await tray.click("Allow writes");
  await window.showsSwitch("Allow writes", false);
  assert.equal((await agent.call("open_tab", { url })).code, "writes_off");

  await window.click("Allow writes");
  await tray.shows("Allow writes", true);
  assert.equal((await agent.call("open_tab", { url })).failed, false);
});

test("switches flipped in the command line show in the window and the tray", async () => {
  await window.click("Privacy");
  await window.showsSwitch("Mask card numbers", true);

  await rig.must("pause");
  await window.showsSwitch("Pause", true);
  await tray.shows("Pause", true);
  await tray.shows("Paused");

  await rig.set("writes", false);
  await window.showsSwitch("Allow writes", false);
  await tray.shows("Allow writes", false);

  await rig.set("redaction.cards", false);
  await window.showsSwitch("Mask card numbers", false);
});

test("the extension's popup and the tray show each other's switches", async () => {
  const popup = await rig.browser.openAsUser(`chrome-extension://${rig.browser.extensionId}/popup.html`);
  const writesAre = (on) => until(() => popup.evaluate(`document.querySelector("#writes").ariaChecked === "${on}"`));
  await writesAre(true);
  await tray.click("Allow writes");
  await writesAre(false);

  await popup.evaluate(`document.querySelector("#paused").click()`);

  await tray.shows("Pause", true);
  await window.showsSwitch("Pause", true);
  await popup.close();
});

test("the icon shows an agent at work, and then that it has stopped", async () => {
  const tab = await agent.open("<p>Soon</p>");
  const waiting = tab.must("wait_for", { text: "Arrived", timeout_ms: 45_000 });
  await tray.showsIcon("working");

  await rig.browser.inWorker(`chrome.tabs.query({ url: "${/http\S+/.exec(tab.opening)[0]}" }).then(([{ id }]) =>
    chrome.scripting.executeScript({ target: { tabId: id }, func: () => document.body.append("Arrived") }))`);
  await waiting;

  await tray.showsIcon("ready");
});

test("a redaction toggle changes the agent's next reply, and the preview", async () => {
  const tab = await agent.open("<p>Write to grace@example.com</p>");
  assert.match(await tab.read(), /grace@example\.com/);
  await window.click("Privacy");
  await window.type("Text to try", "ask <i>alan@example.com</i>");
  await window.shows("ask <i>alan@example.com</i>", "What an agent gets");

  await window.click("Mask email addresses");

  await window.showsSwitch("Mask email addresses", true);
  assert.match(await tab.read(), /Write to <redacted:email>/);
  await window.shows("ask <i><redacted:email></i>", "What an agent gets");
});

test("an invalid pattern is refused beside its field, and a valid one is applied until it is removed", async () => {
  const tab = await agent.open("<p>Badge EMP-204817</p>");
  await window.click("Privacy");

  await window.type("New pattern", `EMP-(${KEYS.enter}`);

  await window.shows("unclosed group", "Your patterns");
  const description = () =>
    document.getElementById(document.activeElement.getAttribute("aria-describedby")).textContent;
  assert.match(await window.evaluate(description), /not a valid regular expression/);
  assert.deepEqual(await setting("redaction.patterns"), []);

  await window.type("New pattern", `EMP-[0-9]+${KEYS.enter}`);
  await window.shows("EMP-[0-9]+", "Your patterns");
  assert.match(await tab.read(), /Badge <redacted:pattern>/);

  await window.click("Remove EMP-[0-9]+");
  await window.shows("None yet", "Your patterns");
  assert.match(await tab.read(), /Badge EMP-204817/);
});

test("deleting the host manifest turns Health red, and Fix repairs it", async () => {
  const manifest = join(rig.browser.profile, "NativeMessagingHosts/app.tabrein.host.json");
  const original = readFileSync(manifest, "utf8");
  await window.click("Health");
  await window.shows("Every link holds.");

  // The second time shows that the watch outlives its folder.
  for (const lost of [join(manifest, ".."), manifest]) {
    rmSync(lost, { recursive: true });
    await window.shows("is missing", "Broken: Registration");
    await window.shows(/Browser\s+Broken/, "From agent to tab");

    await window.click("Fix Registration");

    await window.shows("Every link holds.");
    assert.equal(readFileSync(manifest, "utf8"), original);
  }
});

test("Health sees a moved binary and an open socket folder, and Fix mends each", async () => {
  await window.click("Health");
  rmSync(inHome("bin/tabrein"));
  await window.shows("moved or deleted", "Broken: Sidecar");
  await window.click("Fix Sidecar");
  await window.shows("Every link holds.");
  assert.ok(existsSync(inHome("bin/tabrein")));

  chmodSync(inHome("sockets"), 0o755);
  await window.shows("permissions 755", "Broken: Sockets");
  await window.click("Fix Sockets");
  await window.shows("Every link holds.");
  assert.equal((await rig.cli("doctor")).status, 0);
});

test("browsers and agents come and go live, and HTML in an agent's name stays text", async () => {
  const name = "<img src=x> & <b>co</b>";
  await window.click("Health");
  const second = await rig.startBrowser({ profile: "second" });
  const guest = await rig.agent(name);
  await guest.must("list_tabs");

  await window.shows(new RegExp(`Profile ${second.id} · host \\d.* · extension \\d[\\s\\S]*ms round trip`));
  await window.shows(name);
  assert.equal(await window.evaluate(() => document.querySelectorAll("main img, bdi *").length), 0);
  await tray.shows(`Agent: ${name}`);

  await guest.close();
  await second.kill();

  await window.shows("1 profile", "From agent to tab");
  await until(async () => !(await window.text()).includes(name));
  await until(async () => !(await tray.labels()).includes(`Agent: ${name}`));
  await tray.shows("Agent: scribe");
});

test("a settings file that cannot be read asks for the user, and is not overwritten", async () => {
  const broken = "writes = true\npaused = maybe\n";
  await window.click("Privacy");
  writeFileSync(inHome("settings.toml"), broken);

  await window.shows("settings.toml, line 2");
  await tray.showsIcon("waiting");
  await tray.shows("Pause", true);

  await tray.click("Pause");

  await window.click("Dismiss");
  await tray.shows("Pause", true);
  assert.equal(readFileSync(inHome("settings.toml"), "utf8"), broken);
});

test("the diagnostics name a broken link and nothing private", async () => {
  await agent.open("<title>Divorce papers</title>");
  await window.click("Health");
  writeFileSync(inHome("settings.toml"), '[redaction]\npatterns = ["Nightjar("]\n');
  await window.shows("Nightjar", "Broken: Settings");

  await window.click("Copy diagnostics");

  const report = await until(() => desktop.clipboard());
  assert.match(report, /check settings: broken\n[\s\S]*connected: Chromium \d+, .*round trip \d/);
  for (const secret of [basename(rig.home), "/", "Divorce", "127.0.0.1", "Nightjar", "scribe"]) {
    assert.ok(!report.includes(secret), `${secret} is in:\n${report}`);
  }
});

test("Agents shows each client the snippet that the command line prints, and connects and disconnects it", async () => {
  await window.click("Agents");
  await window.shows("Another client");
  const names = await window.evaluate(() =>
    [...document.querySelectorAll(".choices label")].map((it) => it.textContent),
  );
  const ids = "claude-desktop claude-code cursor vscode windsurf zed codex gemini cline opencode goose".split(" ");
  assert.equal(names.length, ids.length + 1);
  for (const [index, id] of ids.entries()) {
    const name = names[index].trim();
    await window.click(name);
    await window.shows(name, "Configuration");
    await window.shows(await rig.must("config", id), "Snippet");
  }

  const file = join(rig.home, ".codex/config.toml");
  await window.click("Codex");
  await window.click("Connect Codex");
  await window.shows("Connected", "Configuration");
  assert.match(readFileSync(file, "utf8"), /\[mcp_servers\.tabrein\]/);
  await window.click("Disconnect Codex");
  await window.shows("Not found", "Configuration");
  assert.equal(existsSync(file), false);
});

test("a client's buttons appear in their final place, and are not pushed down by its snippet", async () => {
  await window.click("Agents");
  await window.click("Zed");
  await window.shows(await rig.must("config", "zed"), "Snippet");
  await window.evaluate(() => {
    const tops = new Set();
    Object.assign(window, { tops });
    const note = () => named("Connect Codex") && tops.add(named("Connect Codex").getBoundingClientRect().top);
    new MutationObserver(note).observe(document.querySelector("main"), { childList: true, subtree: true });
  });

  await window.click("Codex");

  await window.shows(await rig.must("config", "codex"), "Snippet");
  assert.equal(await window.evaluate(() => window.tops.size), 1);
});

test("the keyboard alone works a page, and every control has a name", async () => {
  const unnamed = () =>
    [...document.querySelectorAll("button, input, textarea")]
      .filter((it) => !(it.getAttribute("aria-label") ?? (it.labels[0] ?? it).textContent).trim())
      .map((it) => it.outerHTML);
  for (const page of "Set-up Health Requests Activity Agents Sites Actions Secrets General Privacy".split(" ")) {
    await window.click(page);
    await until(() =>
      window.evaluate((page) => document.activeElement.matches(`main[aria-label="${page}"], section`), page),
    );
    assert.deepEqual(await window.evaluate(unnamed), [], page);
  }

  await window.press(KEYS.tab, KEYS.tab, KEYS.space);

  await window.showsSwitch("Mask card numbers", false);
  assert.equal(await setting("redaction.cards"), false);
});

test("the window runs no inline script, fetches nothing, and is refused Tauri's own commands", async () => {
  await window.evaluate((url) => {
    const seen = [];
    Object.assign(window, { seen });
    document.addEventListener("securitypolicyviolation", (event) => seen.push(event.effectiveDirective));
    document.head.append(Object.assign(document.createElement("script"), { text: "seen.push('ran')" }));
    fetch(url).catch(() => {});
    window.__TAURI_INTERNALS__
      .invoke("plugin:autostart|is_enabled")
      .then(String, String)
      .then((it) => seen.push(it));
  }, rig.site.page("Outside"));

  const seen = await until(() => window.evaluate(() => window.seen.length >= 3 && window.seen.join("\n")));
  for (const refusal of [/^script-src/m, /^connect-src/m, /not allowed/]) assert.match(seen, refusal);
});
