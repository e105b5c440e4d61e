// The toolbar's popup and badge, as the user meets them.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { launchBrowser } from "../../support/browser.mjs";
import { badgeShows, openPopup } from "../../support/extension-page.mjs";
import { startRig, until, useRig } from "../../support/index.mjs";

describe("with the host running", () => {
  const shared = useRig();

  test("a click on Pause stops the next call, and another lets it through", async () => {
    const { rig, agent } = shared;
    const popup = await openPopup(rig.browser);

    await popup.click("Pause");
    await popup.shows("Paused");
    assert.equal((await agent.call("list_tabs")).code, "paused");

    await popup.click("Pause");
    await until(async () => (await popup.has("Pause", "checked")) === "false");
    await agent.must("list_tabs");
  });

  test("a click on Allow changes refuses the next write, and no read", async () => {
    const { rig, site, agent } = shared;
    const popup = await openPopup(rig.browser);

    await popup.click("Allow changes");
    await popup.shows("may only read");

    assert.equal((await agent.call("open_tab", { url: site.page("New") })).code, "writes_off");
    await agent.must("list_tabs");
  });

  test("both switches work from the keyboard", async () => {
    const { rig } = shared;
    const popup = await openPopup(rig.browser);
    await popup.shows("Allow changes");

    for (const name of ["Pause", "Allow changes"]) {
      if (!(await popup.has(name, "focused"))) await popup.press("Tab", 9);
      assert.ok(await popup.has(name, "focused"), name);
      const was = await popup.has(name, "checked");
      await popup.press(" ", 32, " ");
      await until(async () => (await popup.has(name, "checked")) !== was);
    }

    const { paused, writes } = JSON.parse(await rig.must("status", "--json"));
    assert.deepEqual({ paused, writes }, { paused: true, writes: false });
  });

  test("a switch flipped on the command line shows in the open popup and in the badge", async () => {
    const { rig } = shared;
    const popup = await openPopup(rig.browser);
    await popup.shows("Allow changes");

    await rig.must("pause");
    await popup.shows("Paused");
    assert.equal(await popup.has("Pause", "checked"), "true");
    await badgeShows(rig.browser, "II", "Paused");

    await rig.set("writes", false);
    await rig.must("resume");
    await popup.shows("Ready");
    assert.equal(await popup.has("Allow changes", "checked"), "false");
    await badgeShows(rig.browser, "", "Ready");
  });

  test("a pause for a time shows, and its end does too, with no call to bring it to light", async () => {
    const popup = await openPopup(shared.rig.browser);
    await popup.shows("Ready");
    await popup.evaluate(`new MutationObserver(() => (globalThis.wasPaused ||= document.body.dataset.mood === "paused"))
      .observe(document.body, { attributes: true })`);

    await shared.rig.set("paused_until", Math.ceil(Date.now() / 1000) + 4);

    await until(() => popup.evaluate("globalThis.wasPaused"));
    await popup.shows("Ready");
    await badgeShows(shared.rig.browser, "", "Ready");
  });

  test("an agent shows as at work while its call runs, and its name stays text", async () => {
    const { rig, site } = shared;
    const url = site.page("Waiting");
    const page = await rig.browser.openAsUser(url);
    const name = "<img src=x><b>Eve</b>";
    const agent = await rig.agent(name);
    const tab = await agent.userTab(url);
    const popup = await openPopup(rig.browser);

    const waiting = tab.must("wait_for", { text: "Done", timeout_ms: 40_000 });
    await popup.shows("An agent is at work");
    await badgeShows(rig.browser, "•••", "An agent is at work");
    await page.evaluate("document.body.append('Done')");
    await waiting;

    await popup.shows(name);
    assert.equal(await popup.evaluate("document.querySelectorAll('li *').length"), 0);
    await agent.close();
    await until(async () => !(await popup.evaluate("document.body.innerText")).includes(name));
  });

  test("settings that cannot be read show as paused, with the line to correct", async () => {
    const { rig } = shared;
    const popup = await openPopup(rig.browser);

    writeFileSync(await rig.must("settings", "path"), "# mine\nwrites = no\n");

    await popup.shows("settings.toml, line 2");
    await popup.shows("Paused");
    assert.equal(await popup.has("Pause", "disabled"), true);
  });

  test("Share this tab lets an agent into that tab, and Hide this tab takes it away until undone", async () => {
    const { rig, site, agent } = shared;
    await rig.set("sites.mode", "shared");
    const url = site.page("<title>Mine</title>My words");
    await rig.browser.openAsUser(url);
    const isListed = async () => (await agent.must("list_tabs")).includes(url);
    const popup = await openPopup(rig.browser);
    await popup.shows("Not shared");
    assert.equal(await isListed(), false);

    await popup.click("Share this tab");
    await popup.shows("Shared while it stays on");
    assert.match(await (await agent.userTab(url)).read(), /My words/);

    await rig.set("sites.mode", "all");
    await popup.click("Hide this tab");
    await popup.shows("Hidden from agents");
    assert.equal(await isListed(), false);

    await popup.click("Stop hiding");
    await popup.usable("Share this tab");
    assert.equal(await isListed(), true);
  });

  test("a content script is told nothing and cannot lift a pause", async () => {
    const { rig, site, agent } = shared;
    const url = site.page("A page");
    await rig.browser.openAsUser(url);
    await rig.must("pause");
    const ask = () =>
      new Promise((resolve) => {
        const port = chrome.runtime.connect({ name: "panel" });
        port.onMessage.addListener(() => resolve("answered"));
        port.onDisconnect.addListener(() => resolve("refused"));
        port.postMessage({ switch: { name: "paused", on: false } });
      });

    const [{ result }] = await rig.browser.inWorker(`chrome.tabs.query({ active: true, lastFocusedWindow: true })
      .then(([tab]) => chrome.scripting.executeScript({ target: { tabId: tab.id }, func: ${ask} }))`);

    assert.equal(result, "refused");
    assert.equal((await agent.call("list_tabs")).code, "paused");
  });

  test("an open popup still works after Chrome has stopped the worker", async () => {
    const { rig } = shared;
    const popup = await openPopup(rig.browser);
    await popup.shows("Allow changes");
    await popup.evaluate(`globalThis.moods = [];
      new MutationObserver(() => moods.push(document.body.dataset.mood)).observe(document.body, { attributes: true })`);

    await rig.browser.killWorker();
    await until(() => popup.evaluate("moods.includes('opening')"));

    await popup.click("Pause");
    await popup.shows("Paused");
    assert.equal((await shared.agent.call("list_tabs")).code, "paused");
  });
});

test("without a host the popup says why and what to do, and connects by itself once that is done", async (t) => {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  const profile = join(rig.home, "profile");
  mkdirSync(profile);
  const extensions = [await rig.must("extension-path")];
  const browser = await launchBrowser({ env: rig.env, profile, flags: [], extensions });
  rig.onClose(() => browser.kill());

  await badgeShows(browser, "!", "Not connected");
  const popup = await openPopup(browser);
  await popup.shows("tabrein install");
  assert.doesNotMatch(await popup.text(), /host/);
  await popup.evaluate("document.querySelector('summary').click()");
  await popup.shows("host not found");
  assert.equal(await popup.has("Pause", "checked"), undefined, "a switch is offered that could do nothing");

  const elsewhere = join(rig.home, "elsewhere");
  await rig.must("install", "--user-data-dir", elsewhere);
  const manifest = "NativeMessagingHosts/app.tabrein.host.json";
  const right = JSON.parse(readFileSync(join(elsewhere, manifest), "utf8"));
  mkdirSync(join(profile, "NativeMessagingHosts"), { recursive: true });
  const register = (wrong) => writeFileSync(join(profile, manifest), JSON.stringify({ ...right, ...wrong }));
  register({ allowed_origins: [`chrome-extension://${"a".repeat(32)}/`] });
  await popup.shows("another copy of this extension");
  register({ path: "/bin/false" });
  await popup.shows("has stopped");
  await popup.shows("tabrein doctor --fix");

  await rig.must("install", "--user-data-dir", profile);
  await popup.shows("Ready");
  await badgeShows(browser, "", "Ready");
});
