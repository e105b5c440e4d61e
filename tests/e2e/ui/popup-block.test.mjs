// "Block this site" in the popup.
import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openPopup } from "../../support/extension-page.mjs";
import { useRig } from "../../support/index.mjs";
import { debuggedTabs } from "../../support/running.mjs";
import { marked, SHOP, unmarked } from "../../support/use-panel.mjs";

const on = useRig({ guards: false });

const blocked = async () => JSON.parse(await on.rig.must("settings", "get", "sites.blocked"));

async function inFront(host) {
  const url = on.site.page(SHOP, { host });
  const page = await on.rig.browser.openAsUser(url);
  return { page, tab: await on.agent.userTab(url), port: new URL(url).port };
}

test("Block this site keeps agents off it at once, also on a double click, and Unblock undoes only that", async () => {
  await on.rig.set("sites.blocked", ["*.Other.test"]);
  const { page, tab, port } = await inFront("www.shop.test");
  await tab.must("click", { target: "text=Pay" });
  await marked(page);
  const waiting = tab.call("wait_for", { text: "Never", timeout_ms: 40_000 });
  const popup = await openPopup(on.rig.browser);

  const spot = await popup.click("Block this site");
  await popup.shows(`shop.test:${port} is blocked`);
  await popup.clickAt(spot);

  assert.equal((await waiting).code, "site_blocked");
  assert.equal((await tab.call("click", { target: "text=Erase" })).code, "site_blocked");
  assert.deepEqual(await blocked(), ["*.Other.test", `shop.test:${port}`]);
  assert.deepEqual([on.site.hits, await debuggedTabs(on.rig.browser)], [["pay"], []]);
  await unmarked(page);

  await popup.click("Unblock this site");
  await popup.usable("Block this site");
  assert.deepEqual(await blocked(), ["*.Other.test"]);
  await tab.must("click", { target: "text=Erase" });
  await on.site.saw("erase");
});

test("a wider rule, made while the popup is open, is named and cannot be undone there", async () => {
  await inFront("pay.bank.test");
  const popup = await openPopup(on.rig.browser);
  await popup.usable("Block this site");

  await on.rig.set("sites.blocked", ["bank.test"]);

  await popup.shows("blocked by your rule for bank.test");
  assert.equal(await popup.control("Unblock this site"), undefined);
  assert.equal(await popup.has("Block this site", "disabled"), true);
});

test("a block that cannot be saved says so, and does not show as one", async (t) => {
  const { tab } = await inFront("shop.test");
  // Permissions do not stop root, but nobody can open a folder for writing.
  const lock = join(on.rig.env.TABREIN_HOME, "settings.lock");
  rmSync(lock, { force: true });
  mkdirSync(lock);
  const mend = () => rmSync(lock, { recursive: true, force: true });
  t.signal.addEventListener("abort", mend);
  const popup = await openPopup(on.rig.browser);

  await popup.click("Block this site");

  await popup.shows("The site was not blocked.");
  assert.match(await popup.text(), /settings\.toml/);
  assert.equal(await popup.control("Unblock this site"), undefined);
  await tab.read();

  mend();
  await popup.click("Block this site");
  await popup.usable("Unblock this site");
  assert.doesNotMatch(await popup.text(), /was not blocked/);
});

test("a page of the browser's own has no site to block", async () => {
  await on.rig.browser.openAsUser("chrome://version/");
  const popup = await openPopup(on.rig.browser);
  await popup.shows("Only a web page");
  assert.equal(await popup.has("Block this site", "disabled"), true);
});

test("a content script can neither block nor unblock a site", async () => {
  const { port } = await inFront("shop.test");
  await on.rig.set("sites.blocked", [`bank.test:${port}`]);
  const ask = (port) =>
    new Promise((resolve) => {
      const worker = chrome.runtime.connect({ name: "panel" });
      worker.onMessage.addListener(() => resolve("answered"));
      worker.onDisconnect.addListener(() => resolve("refused"));
      worker.postMessage({ site: { tab: 1, origin: location.origin, block: true } });
      worker.postMessage({ site: { tab: 1, origin: `http://bank.test:${port}`, block: false } });
    });

  const [{ result }] = await on.rig.browser.inWorker(`chrome.tabs.query({ active: true, lastFocusedWindow: true })
    .then(([tab]) => chrome.scripting.executeScript({ target: { tabId: tab.id }, func: ${ask}, args: [${port}] }))`);

  assert.equal(result, "refused");
  // The host has answered a question that came after the page's.
  await (await openPopup(on.rig.browser)).usable("Block this site");
  assert.deepEqual(await blocked(), [`bank.test:${port}`]);
});
