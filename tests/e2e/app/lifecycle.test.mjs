// The app as a desktop runs it: at login, twice, with its window closed, and with no display.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { childrenOf, startDesktop } from "../../support/app/desktop.mjs";
import { until } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { run } from "../../support/process.mjs";
import { timesWoken } from "../../support/running.mjs";

let desktop, rig;
beforeEach(async () => {
  desktop = await startDesktop();
  ({ rig } = desktop);
});
afterEach(() => rig?.close());

const hasWebView = (app) => childrenOf(app.pid).some(({ name }) => name.startsWith("WebKitWeb"));

test("the window is made on demand and freed on closing, and Quit ends the app", async () => {
  const app = await desktop.startApp(["--hidden"]);
  assert.deepEqual(childrenOf(app.pid), []);

  for (const _ of ["first", "again"]) {
    await app.tray.click("Open Tabrein");
    await until(() => hasWebView(app));
    await desktop.closeWindow(app);
    assert.deepEqual(childrenOf(app.pid), []);
  }

  await app.tray.click("Quit");
  assert.deepEqual(await app.exited, [0, null]);
});

test("with no window, and from before the first install, the tray shows a request and opens the window for it", async () => {
  const app = await desktop.startApp(["--hidden"]);
  await rig.startBrowser();
  const question = (await rig.agent()).call("ask_user", { message: "Which card?" });

  await app.tray.shows("Waiting for you");
  assert.equal(hasWebView(app), false);
  await app.tray.click("Answer 1 request");
  await until(() => hasWebView(app));

  await rig.must("pause");
  assert.equal((await question).code, "paused");
  await app.tray.shows("No requests");
});

test("what was copied can still be pasted once the window is closed", async () => {
  await rig.must("install", "--user-data-dir", join(rig.home, "profile"));
  const app = await desktop.driveApp();
  await app.window.click("Health");
  await app.window.click("Copy a report");
  const copied = await until(() => desktop.clipboard());

  await desktop.closeWindow(app);

  assert.equal(await desktop.clipboard(), copied);
});

test("agents do not notice when the app is stopped or killed in the middle of a click, and it starts again", async () => {
  const app = await desktop.startApp(["--hidden"]);
  await rig.startBrowser();
  const book = ledger(rig.site);
  const tab = await (await rig.agent()).open(book.url);
  await app.tray.showsIcon("working");

  for (const signal of ["SIGSTOP", "SIGKILL"]) {
    const held = book.hold();
    const paying = tab.must("click", { target: "text=Pay" });
    await held.arrived;
    process.kill(app.pid, signal);
    held.release();
    await paying;
    await tab.must("click", { target: "text=Ship" });
  }

  assert.deepEqual(book.written, ["Pay", "Ship", "Pay", "Ship"]);
  await app.exited;
  await (await desktop.startApp(["--hidden"])).tray.showsIcon("ready");
});

test("with its window closed, the app stays under 100 MB and is not woken", async () => {
  await rig.startBrowser();
  const app = await desktop.startApp();
  const agent = await rig.agent();
  await agent.open("<p>Hello</p>");
  await until(() => hasWebView(app));
  await desktop.closeWindow(app);
  await app.tray.showsIcon("ready");

  // Each look at the count is some time after the last, so this holds only once nothing wakes the app any more.
  let [woken, quietLooks] = [-1, 0];
  await until(() => {
    const now = timesWoken(app.pid);
    [woken, quietLooks] = [now, now === woken ? quietLooks + 1 : 0];
    return quietLooks === 80;
  });
  const kilobytes = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${app.pid}/smaps_rollup`, "utf8"))[1]);
  assert.ok(kilobytes * 1024 < 100e6, `${kilobytes} kB`);
});

test("a second start opens the first one's window and ends", async () => {
  const app = await desktop.startApp(["--hidden"]);

  const second = await run(desktop.binary, [], { env: desktop.env });

  assert.equal(second.status, 0, second.stderr);
  await until(async () => (await desktop.windows()).length === 1 && hasWebView(app));
});

test("with no tray the window says how to get it back, and can quit", async () => {
  const { window, pid } = await desktop.driveApp();
  await window.shows("This desktop has no tray");
  await window.click("Settings");
  // The app may be gone before WebDriver has answered.
  await window.click("Quit").catch(() => {});
  await until(() => !existsSync(`/proc/${pid}/fd/0`));
});

test("with no window the icon follows the browser, and the shortcut pauses", async () => {
  const { tray } = await desktop.startApp(["--hidden"]);
  await rig.must("install", "--user-data-dir", join(rig.home, "profile"));
  await tray.showsIcon("disconnected");
  const browser = await rig.startBrowser();
  await tray.showsIcon("ready");
  await tray.shows("No agent connected");

  await rig.xdotool("key", "ctrl+alt+shift+p");

  await tray.showsIcon("paused");
  assert.equal((await (await rig.agent()).call("list_tabs")).code, "paused");

  await rig.must("resume");
  await browser.kill();
  await tray.showsIcon("disconnected");
});

test("Start at login writes an entry that starts the app from a path with a space", async () => {
  const moved = join(rig.home, "tabrein app");
  const entry = join(rig.home, ".config/autostart/Tabrein.desktop");
  copyFileSync(desktop.binary, moved);
  const { tray } = await desktop.startApp(["--hidden"], moved);

  await tray.click("Start at login");

  const text = await until(() => existsSync(entry) && readFileSync(entry, "utf8"));
  assert.equal(/^Exec=(.*)$/m.exec(text)[1], `"${moved}" --hidden`);
  await tray.shows("Start at login", true);
  await tray.click("Start at login");
  await until(() => !existsSync(entry));
});

test("the tray follows the system's language", async () => {
  desktop.env.LANGUAGE = "zh_CN";
  const { tray } = await desktop.startApp(["--hidden"]);
  await tray.shows("等待完成设置");
  await tray.shows("允许更改", true);
});

test("no display and a wrong argument each get a reason and a next step", async () => {
  const headless = await run(desktop.binary, [], { env: { ...desktop.env, DISPLAY: "" } });
  assert.equal(headless.status, 1);
  assert.match(headless.stderr, /no display.*tabrein --help/);

  const misused = await run(desktop.binary, ["--hiden"], { env: desktop.env });
  assert.equal(misused.status, 64);
  assert.match(misused.stderr, /`--hiden`[\s\S]*--hidden/);
});
