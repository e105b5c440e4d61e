// Health: what is broken, and the way to mend it.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { useApp } from "../../support/app/use-app.mjs";
import { installUsersBrowser } from "../../support/app/users-browser.mjs";
import { until } from "../../support/index.mjs";

let usersBrowser;
const on = useApp({ prepare: async (desktop) => (usersBrowser = await installUsersBrowser(desktop)) });

test("deleting the host manifest turns Health red, and Fix repairs it", async () => {
  const { rig, window } = on;
  const manifest = join(rig.browser.profile, "NativeMessagingHosts/app.tabrein.host.json");
  const original = readFileSync(manifest, "utf8");
  await window.click("Health");
  await window.shows("Everything is working.");

  // The second time shows that the watch outlives its folder.
  for (const lost of [join(manifest, ".."), manifest]) {
    rmSync(lost, { recursive: true });
    await window.shows("is missing", "Problem: Browser set-up");
    await window.shows(/Browser\s+Has a problem/, "From agent to browser");

    await window.click("Fix Browser set-up");

    await window.shows("Everything is working.");
    assert.equal(readFileSync(manifest, "utf8"), original);
  }
});

test("Health sees a moved binary and an open socket folder, and Fix mends each", async () => {
  const { inHome, rig, window } = on;
  await window.click("Health");
  rmSync(inHome("bin/tabrein"));
  await window.shows("moved or deleted", "Problem: Tabrein's program");
  await window.click("Fix Tabrein's program");
  await window.shows("Everything is working.");
  assert.ok(existsSync(inHome("bin/tabrein")));

  chmodSync(inHome("sockets"), 0o755);
  await window.shows("permissions 755", "Problem: Private connection");
  await window.click("Fix Private connection");
  await window.shows("Everything is working.");
  assert.equal((await rig.cli("doctor")).status, 0);
});

test("browsers come and go live", async () => {
  const { rig, window } = on;
  await window.click("Health");
  const second = await rig.startBrowser({ profile: "second" });
  await window.shows(/Browser\s+2 connected/, "From agent to browser");
  await window.shows(/(extension \d.*Answers in \d.*){2}/s);

  await second.kill();

  await window.shows(/Browser\s+1 connected/, "From agent to browser");
});

test("the diagnostics name a broken link and nothing private", async () => {
  const { agent, desktop, inHome, rig, window } = on;
  await agent.open("<title>Divorce papers</title>");
  await window.click("Health");
  writeFileSync(inHome("settings.toml"), '[redaction]\npatterns = ["Nightjar("]\n');
  await window.shows("Nightjar", "Your settings file cannot be read");

  await window.click("Copy a report");

  const report = await until(() => desktop.clipboard());
  assert.match(report, /check settings: broken\n[\s\S]*connected: Chromium \d+, .*round trip \d/);
  for (const secret of [basename(rig.home), "/", "Divorce", "127.0.0.1", "Nightjar", "scribe"]) {
    assert.ok(!report.includes(secret), `${secret} is in:\n${report}`);
  }
});

test("a closed browser is no problem, and Open starts it", async () => {
  const { rig, window } = on;
  await rig.browser.stop();

  for (const page of ["Health", "Home"]) {
    await window.click(page);
    await window.shows("Agents can work once it is open", "Your browser is closed");
    assert.equal(await window.evaluate(() => document.querySelectorAll(".bad, .broken, .alert").length), 0);
  }
  await window.click("Open Chromium");

  assert.deepEqual(
    (await usersBrowser.opened()).filter((argument) => !argument.startsWith("-")),
    [],
  );
});
