// A host and an extension of different builds mend themselves, or say what to do.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launchBrowser } from "../../support/browser.mjs";
import { startRig, until } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { run } from "../../support/process.mjs";
import { hostsOf } from "../../support/running.mjs";

const OLD = "0.0.9.9";

async function installedRig(t, { developerMode }) {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  const profile = join(rig.home, "profile");
  mkdirSync(join(profile, "Default"), { recursive: true });
  const preferences = { extensions: { ui: { developer_mode: developerMode } } };
  writeFileSync(join(profile, "Default/Preferences"), JSON.stringify(preferences));
  await rig.must("install", "--user-data-dir", profile);
  const folder = await rig.must("extension-path");
  async function start(extension) {
    rig.browser = await launchBrowser({ env: rig.env, profile, flags: [], extensions: [extension] });
    rig.onClose(() => rig.browser.kill());
    return until(async () => (await rig.connected())[0]);
  }
  return { rig, profile, folder, start };
}

function change(file, from, to) {
  const text = readFileSync(file, "utf8");
  assert.match(text, from);
  writeFileSync(file, text.replace(from, to));
}

const versionIn = (folder) => JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")).version;
const age = (folder) => change(join(folder, "manifest.json"), /"version": ?"[^"]+"/, `"version": "${OLD}"`);

test("an upgrade waits for the running click, then replaces the host under the same client", async (t) => {
  const { rig, profile, folder, start } = await installedRig(t, { developerMode: false });
  await start(folder);
  const [agent, book, [old]] = [await rig.agent(), ledger(rig.site), hostsOf(rig)];
  const tab = await agent.open(book.url);
  const newer = join(rig.home, "newer");
  copyFileSync(rig.binary, newer);
  appendFileSync(newer, "another build");
  const held = book.hold();
  const paying = tab.call("click", { target: "text=Pay" });
  await held.arrived;

  assert.equal((await run(newer, ["install", "--user-data-dir", profile], { env: rig.env })).status, 0);
  assert.deepEqual(hostsOf(rig), [old]);
  held.release();

  assert.doesNotMatch((await paying).text, /link to the browser broke/);
  await tab.must("click", { target: "text=Ship" });
  await until(() => hostsOf(rig).some((pid) => pid !== old));
  await tab.must("click", { target: "text=Sign" });
  assert.deepEqual(book.written, ["Pay", "Ship", "Sign"]);
});

test("in developer mode an extension of another build reloads itself, and open tabs keep their handles", async (t) => {
  const { rig, folder, start } = await installedRig(t, { developerMode: true });
  const current = versionIn(folder);
  age(folder);
  // As if that step had been tried before, so that the old extension gets to work first.
  change(join(folder, "background.js"), /^/, `chrome.storage.local.set({ reloaded: '"${OLD} to ${current}"' });`);
  assert.equal((await start(folder)).extension_version, OLD);
  const [agent, book] = [await rig.agent(), ledger(rig.site)];
  const tab = await agent.open(book.url);
  await tab.must("click", { target: "text=Pay" });

  await rig.browser.inWorker(`chrome.storage.local.remove("reloaded")`);
  process.kill(hostsOf(rig)[0], "SIGKILL");

  await until(async () => (await rig.connected())[0]?.extension_version === current);
  assert.doesNotMatch(await tab.must("click", { target: "text=Ship" }), /DOM events/);
  assert.deepEqual(book.written, ["Pay", "Ship"]);
  assert.doesNotMatch(await agent.must("status"), /note:/);
});

test("outside developer mode an older extension works on, and status says how to renew it", async (t) => {
  const { rig, folder, start } = await installedRig(t, { developerMode: false });
  const current = versionIn(folder);
  age(folder);

  await start(folder);

  const [agent, book] = [await rig.agent(), ledger(rig.site)];
  assert.match(
    await agent.must("status"),
    RegExp(`^note: .* ${OLD}, and ${current} is installed.*restart the browser`, "m"),
  );
  await (await agent.open(book.url)).must("click", { target: "text=Pay" });
  assert.deepEqual(book.written, ["Pay"]);
  await rig.browser.stop();
  assert.equal((await start(folder)).extension_version, current);
});

for (const [name, protocol] of Object.entries({ older: 0, newer: 999 })) {
  test(`an extension that is too much ${name} runs no call, and each says what to do`, async (t) => {
    const { rig, folder, start } = await installedRig(t, { developerMode: true });
    const copy = join(rig.home, "copy");
    cpSync(folder, copy, { recursive: true });
    if (name === "older") age(copy);
    change(join(copy, "background.js"), /PROTOCOL = \d+/, `PROTOCOL = ${protocol}`);

    await start(copy);

    const { text } = await (await rig.agent()).call("open_tab", { url: rig.site.page("Never") });
    assert.match(text, /^not_connected: /);
    assert.ok(text.includes(name === "older" ? `loaded from ${folder}` : "update Tabrein"), text);
    assert.equal((await rig.browser.pages()).length, 1);
  });
}
