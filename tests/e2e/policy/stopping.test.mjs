// Stopping needs no disk.
import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { attach, badgeShows } from "../../support/extension-page.mjs";
import { startRig, until } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { run } from "../../support/process.mjs";
import { debuggedTabs, hostsOf } from "../../support/running.mjs";
import { waiting } from "../../support/user.mjs";

let rig, agent, browsers;
/** A tab in each browser, with its page's ledger. */
let places;

before(async () => {
  rig = await startRig();
  browsers = [rig.browser, await rig.startBrowser({ profile: "second" })];
  agent = await rig.agent();
  places = [];
  for (const browser of browsers) {
    const book = ledger(rig.site);
    await browser.openAsUser(book.url);
    places.push({ book, tab: await agent.userTab(book.url) });
  }
});
afterEach(async () => {
  for (const file of ["settings.lock", "settings.toml"]) mend(file);
  await rig.must("resume");
  await rig.set("writes", true);
});
after(() => rig?.close());

const mend = (file) => rmSync(join(rig.env.TABREIN_HOME, file), { recursive: true, force: true });

/** Permissions do not stop root, but nobody can open a folder for writing. */
function breakWrites() {
  mend("settings.lock");
  mkdirSync(join(rig.env.TABREIN_HOME, "settings.lock"));
}

/** As on a full disk, no file that the command writes can grow. */
const withNoRoom = (...args) =>
  run("/bin/sh", ["-c", `trap '' XFSZ; ulimit -f 0; exec "$0" "$@"`, rig.binary, ...args], { env: rig.env });

/** For each browser, "ok" if the server counted a click, and else the refusal's code. */
async function clicks() {
  const outcomes = [];
  for (const { book, tab } of places) {
    const { code = "ok" } = await tab.call("click", { target: "text=Ship" });
    assert.deepEqual(book.written.splice(0), code === "ok" ? ["Ship"] : []);
    outcomes.push(code);
  }
  return outcomes;
}

async function restartHosts() {
  const old = hostsOf(rig);
  for (const pid of old) process.kill(pid, "SIGKILL");
  await until(() => hostsOf(rig).filter((pid) => !old.includes(pid)).length === old.length);
}

test("a pause that cannot be saved holds in every browser, shows, outlasts the hosts, and can be ended", async () => {
  assert.deepEqual(await clicks(), ["ok", "ok"]);

  const { status, stdout } = await withNoRoom("pause");

  assert.equal(status, 0);
  assert.match(stdout, /^Paused, but that is not saved.*free space/);
  assert.deepEqual(await clicks(), ["paused", "paused"]);
  assert.match(await agent.must("status"), /^paused by the user.*\nnote: that is not saved/);
  assert.match((await rig.cli("doctor")).stdout, /paused, but that is not saved/);
  for (const browser of browsers) {
    await badgeShows(browser, "II", "Paused");
    assert.deepEqual(await debuggedTabs(browser), []);
  }
  await restartHosts();
  assert.deepEqual(await clicks(), ["paused", "paused"]);

  assert.equal((await withNoRoom("resume")).stdout, "Resumed.\n");
  assert.deepEqual(await clicks(), ["ok", "ok"]);
});

test("writes go off without the disk, and a resume does not bring them back", async () => {
  breakWrites();

  assert.match(
    await rig.must("settings", "set", "writes", "false"),
    /^Agents may not make changes, but that is not saved/,
  );
  await rig.must("resume");

  assert.deepEqual(await clicks(), ["writes_off", "writes_off"]);
  assert.match(await places[0].tab.read(), /Ship/);
  await rig.set("writes", true);
  assert.deepEqual(await clicks(), ["ok", "ok"]);
});

test("a saved pause is not lifted without the disk", async () => {
  await rig.must("pause");

  const { status, stderr } = await withNoRoom("resume");

  assert.deepEqual([status, await clicks()], [1, ["paused", "paused"]]);
  assert.match(stderr, /^Cannot write/);
});

test("Pause in one browser's popup stops the other too, and says that it is not saved", async () => {
  breakWrites();
  const page = await rig.browser.openAsUser(`chrome-extension://${rig.browser.extensionId}/popup.html`);
  const popup = await attach(rig.browser, "popup.html");

  await popup.click("Pause");

  await popup.shows("Not saved: this holds only until the browser quits");
  await badgeShows(browsers[1], "II", "Paused");
  assert.deepEqual(await clicks(), ["paused", "paused"]);
  await popup.click("Pause");
  await until(async () => !(await agent.must("status")).startsWith("paused"));
  await page.close();
  assert.deepEqual(await clicks(), ["ok", "ok"]);
});

test("a Deny that cannot be saved lets nothing run, and a pause ends the waiting call", async () => {
  await rig.set("approvals", "manual");
  const [{ book, tab }] = places;
  const call = tab.call("click", { target: "text=Ship" });
  const { id } = await until(async () => (await waiting(rig))[0]);

  const denial = await withNoRoom("deny", id);
  await withNoRoom("pause");

  assert.equal(denial.status, 1);
  assert.match(denial.stderr, /Check the disk/);
  assert.deepEqual([(await call).code, book.written], ["paused", []]);
});

test("Stop on a tab outlasts the host though the browser's profile cannot be written", async () => {
  const { browser } = rig;
  await browser.inWorker(`void (chrome.storage.local.set = () => Promise.reject(new Error("FILE_ERROR_NO_SPACE")))`);
  const [{ id }] = await browser.inWorker(`chrome.tabs.query({ url: "${places[0].book.url}" })`);
  const page = await browser.openAsUser(`chrome-extension://${browser.extensionId}/panel.html`);

  await page.evaluate(`chrome.runtime.connect({ name: "panel" }).postMessage({ exclude: { tab: ${id}, on: true } })`);

  await until(() => page.evaluate(`document.getElementById("excluded").childElementCount`));
  await restartHosts();
  assert.deepEqual(await clicks(), ["no_such_tab", "ok"]);
});
