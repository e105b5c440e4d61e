// The extension's catalogues, and its pages in a browser of each language.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openPanel, openPopup } from "../../support/extension-page.mjs";
import { startRig, until } from "../../support/index.mjs";
import { offerPermission, permissionPage } from "../../support/permission.mjs";
import { marked, SHOP } from "../../support/use-panel.mjs";

const FOLDER = fileURLToPath(new URL("../../../extension", import.meta.url));
const read = (...path) => readFileSync(join(FOLDER, ...path), "utf8");
const CATALOGUES = Object.fromEntries(
  readdirSync(join(FOLDER, "_locales")).map((name) => [name, JSON.parse(read("_locales", name, "messages.json"))]),
);
const { en, zh_CN } = CATALOGUES;

const namesIn = ({ message }) => [...new Set(message.match(/(?<=\$)[a-z]+(?=\$)/g))].sort();

test("every language has the same keys and placeholders, numbered in the order of their names", () => {
  for (const [language, catalogue] of Object.entries(CATALOGUES)) {
    assert.deepEqual(Object.keys(catalogue), Object.keys(en), language);
    for (const [key, entry] of Object.entries(catalogue)) {
      const numbered = namesIn(en[key]).map((name, index) => [name, { content: `$${index + 1}` }]);
      assert.deepEqual(namesIn(entry), namesIn(en[key]), `${language} ${key}`);
      assert.deepEqual(entry.placeholders ?? {}, Object.fromEntries(numbered), `${language} ${key}`);
    }
  }
});

test("the pages and the manifests name only messages that exist, and no message is unused", () => {
  const files = readdirSync(join(FOLDER, "src"), { recursive: true }).filter((name) => /\.(ts|html)$/.test(name));
  const source = [...files.map((name) => read("src", name)), read("manifest.json"), read("bundle.mjs")].join("\n");
  const named = [...source.matchAll(/(?<!`)__MSG_([a-z]\w*?)__/g)].map(([, key]) => key);
  assert.deepEqual(
    named.filter((key) => !en[key] || en[key].placeholders),
    [],
  );

  // tsc checks the keys that are put together.
  const starts = [...source.matchAll(/\bt\(.*/g)].flatMap(([call]) => call.match(/(?<=`)[a-z]\w+(?=\$\{)/g) ?? []);
  const isUsed = (key) =>
    named.includes(key) ||
    source.includes(`"${key.replace(/(_one|_other|On)$/, "")}"`) ||
    starts.some((start) => key.startsWith(start));
  assert.deepEqual(
    Object.keys(en).filter((key) => !isUsed(key)),
    [],
  );
});

test("the English has none of our jargon", () => {
  const jargon = /\b(writes?|hosts?|sidecar|leases?|driv(en|ing)|opt-in|origin|t\d+|[a-z]+_[a-z]+)\b/i;
  for (const [key, { message }] of Object.entries(en)) {
    assert.doesNotMatch(message.replace("app.tabrein.host", ""), jargon, key);
  }
});

/** What sticks out of its box or of the window, other than the titles and addresses that are cut short on purpose. */
function clipped() {
  const isClipped = (it) =>
    it.getBoundingClientRect().right > innerWidth + 1 || (it.clientWidth > 0 && it.scrollWidth > it.clientWidth + 1);
  const all = [...document.querySelectorAll("body *:not(.ellipsis)")];
  return all.filter((it) => it.checkVisibility() && isClipped(it)).map((it) => it.outerHTML.slice(0, 100));
}

const BROWSERS = [
  { language: "zh_CN", tag: "zh-CN", words: zh_CN, click: "点击" },
  // It has no catalogue.
  { language: "de", tag: "en", words: en, click: "Click" },
];

for (const { language, tag, words, click } of BROWSERS) {
  test(`a browser in ${language} shows the popup, the panel, the mark and a notification in ${tag}, unclipped`, async (t) => {
    const rig = await startRig({ headed: true, browser: false });
    t.after(() => rig.close());
    rig.env.LANGUAGE = language;
    const browser = await rig.startBrowser();
    const uiLanguage = await browser.inWorker("chrome.i18n.getUILanguage()");
    assert.equal(uiLanguage, language.replace("_", "-"), "Chromium needs the package chromium-l10n for this");
    const name = "An-agent-with-a-name-that-is-as-long-as-any-name-can-be";
    const say = (key, values = {}) => words[key].message.replace(/\$(\w+)\$/g, (_, name) => values[name]);
    async function check(page) {
      assert.equal(await page.evaluate("document.documentElement.lang"), tag);
      assert.doesNotMatch(await page.evaluate("document.documentElement.outerHTML"), /__MSG_/);
      assert.deepEqual(await page.evaluate(`(${clipped})()`), []);
    }
    await browser.inWorker(`globalThis.notified = [];
      chrome.notifications.create = async (...args) => void notified.push(args.at(-1));`);
    assert.equal(await browser.inWorker("chrome.runtime.getManifest().description"), say("description"));

    await offerPermission(rig, "management");
    const offer = await permissionPage(browser, "management");
    await offer.shows(say("offerHint"));
    await check(offer);

    const url = rig.site.page(SHOP);
    const page = await browser.openAsUser(url);
    const tab = await (await rig.agent(name)).userTab(url);
    await rig.set("approvals", "manual");
    const erasing = tab.call("click", { target: "text=Erase" });
    const [notice] = await until(() => browser.inWorker("notified.length > 0 && notified"));
    assert.equal(notice.title, say("asksApproval", { agent: name }));
    assert.equal(notice.message, `${click} · ${new URL(url).host}`);
    assert.ok((await browser.inWorker("chrome.action.getTitle({})")).includes(say("stateWaiting")));
    await tab.read();
    await marked(page, say("useRead", { agent: `${name.slice(0, 40)}…` }));

    const popup = await openPopup(browser);
    await popup.click(say("share"));
    await popup.usable(say("stopSharing"));
    await popup.usable(say("allowChanges"));
    await check(popup);
    await browser.cdp("Target.closeTarget", { targetId: popup.targetId });

    const panel = await openPanel(browser, say("answerInPanel_one", { count: 1 }));
    await panel.shows(say("asksApprovalOn", { agent: name, site: new URL(url).host }));
    await panel.shows(say("useShared"));
    assert.equal((await panel.text()).includes(say("translationNote")), tag !== "en");
    await panel.send("Emulation.setDeviceMetricsOverride", {
      width: 280,
      height: 600,
      deviceScaleFactor: 1,
      mobile: false,
    });
    await check(panel);

    await rig.must("pause");
    assert.equal((await erasing).code, "paused");
  });
}
