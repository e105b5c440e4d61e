// An agent's requests in the side panel and in notifications, as the user meets them.
import assert from "node:assert/strict";
import { beforeEach, describe, test } from "node:test";
import { COMPOSER, HOSTILE_WORDS, INVOICES, LETTER, storeRequest } from "../../support/app/requests.mjs";
import { attach, badgeShows, openPopup } from "../../support/extension-page.mjs";
import { until } from "../../support/index.mjs";
import { marked, pillOf, usePanel } from "../../support/use-panel.mjs";
import { waiting } from "../../support/user.mjs";

const HOSTILE = `<img src=x>"'\\;}*{display:none}`;

const { on, userPage, rowsIn } = usePanel();

const notifications = async () => Object.keys(await on.rig.browser.inWorker("chrome.notifications.getAll()"));

test("no button shows before the tab's title does, which would push it from under the pointer", async () => {
  const { identifier } = await on.panel.send("Page.addScriptToEvaluateOnNewDocument", {
    source: `const { query } = chrome.tabs;
      const released = new Promise((resolve) => (window.release = resolve));
      chrome.tabs.query = (wish) => released.then(() => query(wish));`,
  });
  await on.panel.send("Page.enable");
  await on.panel.send("Page.reload");
  await until(() => on.panel.evaluate("Boolean(window.release && document.body?.dataset.mood)").catch(() => false));
  await on.panel.send("Page.removeScriptToEvaluateOnNewDocument", { identifier });
  await on.panel.usable("Stop all");
  const early = await on.panel.control("Allow: Downloads");

  await on.panel.evaluate("release()");
  await on.panel.usable("Allow: Downloads");
  assert.equal(early, undefined);
});

describe("what a request shows", () => {
  const texts = (selector) =>
    on.panel.evaluate(
      `[...document.querySelectorAll("#requests > :not([inert]) ${selector}")].map((it) => it.innerText)`,
    );

  test("a payment has its reason, the page's words, a picture, its tab, and what each button grants", async () => {
    const url = on.site.page(INVOICES, { host: "shop.test" });
    const tab = await on.agent.open(url);
    await on.panel.evaluate(`new MutationObserver((_, observer) => {
      observer.disconnect();
      globalThis.place = () => document.querySelector("#requests [value=once]").getBoundingClientRect().top + scrollY;
      globalThis.firstPlace = place();
    }).observe(document.getElementById("requests"), { childList: true })`);

    const paying = tab.must("click", { target: "css=#pay1042" });
    await on.panel.shows("The page's own words");
    const [{ reasons, choices }] = await waiting(on.rig);
    assert.match((await texts(".quotes"))[0], /Open invoices.*Harbour Supplies.*120\.00 EUR/s);
    await on.panel.shows(`Why you are asked: ${reasons[0]}`);
    assert.deepEqual(
      await texts(".choices li > *"),
      choices.flatMap(({ label, meaning }) => [label, meaning]),
    );
    await until(() =>
      on.panel.evaluate(`document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1).data[3]`),
    );
    assert.equal(await on.panel.evaluate("place() - firstPlace"), 0);

    assert.notEqual(await on.rig.browser.activeUrl(), url);
    await on.panel.click("Show tab");
    await until(async () => (await on.rig.browser.activeUrl()) === url);
    await on.panel.click("Allow once");
    await paying;
    await on.site.saw(1042);
  });

  test("a long message is there whole, in a box that scrolls", async () => {
    const tab = await on.agent.open(COMPOSER, { host: "shop.test" });
    const sending = tab.call("click", { target: "text=Send" });
    await on.panel.shows(LETTER);
    await on.panel.shows("Scroll in the box");
    await on.panel.click("Deny");
    assert.equal((await sending).code, "denied");
  });

  test("a page's words stay text and reorder nothing, and new words take no click that was meant for the old", async () => {
    storeRequest(on.rig, HOSTILE_WORDS);
    await on.panel.usable("Allow once");
    assert.deepEqual(await texts(":is(.summary, .quotes p)"), [
      'click "<i>Pay</i>��"',
      "<i>To</i>�",
      "<img src=x>�evil�",
    ]);

    await on.panel.evaluate(`new MutationObserver((_, observer) => {
      observer.disconnect();
      document.querySelector("#requests > :not([inert]) [value=once]").click();
    }).observe(document.getElementById("requests"), { childList: true, subtree: true })`);
    storeRequest(on.rig, { summary: 'click "Erase"' });
    await on.panel.usable("Allow once", "Erase");
    assert.deepEqual(await texts(".summary"), ['click "Erase"']);
    assert.equal((await waiting(on.rig)).length, 1);
  });
});

describe("requests", () => {
  beforeEach(() => on.rig.set("approvals", "manual"));

  test("Allow once lets one click through, and Deny none", async () => {
    const { tab } = await userPage();

    const paying = tab.must("click", { target: "text=Pay" });
    await on.panel.shows(`${on.agentName} asks for approval on 127.0.0.1`);
    await badgeShows(on.rig.browser, "?", "Waiting for you");
    assert.deepEqual(on.site.hits, []);
    await on.panel.click("Allow once", "Pay");
    await paying;
    await on.site.saw("pay");

    const again = tab.call("click", { target: "text=Pay" });
    await on.panel.click("Deny", "Pay");
    assert.equal((await again).code, "denied");
    assert.deepEqual(on.site.hits, ["pay"]);
  });

  test("after Always the same agent is not asked again on that site", async () => {
    await on.rig.set("approvals", "auto");
    await on.rig.set("protected", ["click"]);
    const { tab } = await userPage();

    const paying = tab.must("click", { target: "text=Pay" });
    await on.panel.click("Always allow");
    await paying;
    await tab.must("click", { target: "text=Erase" });

    await on.site.saw("erase");
    assert.deepEqual(on.site.hits, ["pay", "erase"]);
  });

  test("Always is not offered for a plan, which no grant could stand in for", async () => {
    await on.rig.set("approvals", "plan");
    const { tab } = await userPage();
    const calls = ["Pay", "Erase"].map((name) => ({ tool: "click", args: { tab: tab.id, target: `text=${name}` } }));

    const running = on.agent.must("batch", { calls });
    await on.panel.usable("Allow once");
    assert.equal(await on.panel.control("Always allow"), undefined);
    await on.panel.click("Allow once");
    await running;

    await on.site.saw("pay");
    await on.site.saw("erase");
  });

  test("a second click on the same spot does not allow the next request", async () => {
    const [first, second] = [await userPage(), await userPage()];
    const paying = first.tab.must("click", { target: "text=Pay" });
    await on.panel.shows("Pay");
    const erasing = second.tab.call("click", { target: "text=Erase" });
    await on.panel.usable("Allow once", "Erase");

    const spot = await on.panel.click("Allow once", "Pay");
    await paying;
    await on.panel.shows("1 request to answer");
    await on.panel.usable("Allow once", "Erase");
    await on.panel.clickAt(spot);
    await on.panel.press("Enter", 13, "\r");

    await on.panel.click("Deny", "Erase");
    assert.equal((await erasing).code, "denied");
    assert.deepEqual(on.site.hits, ["pay"]);
  });

  test("a click in the instant that a request appears allows nothing", async () => {
    const { tab } = await userPage();
    await rowsIn("requests", 0);
    await on.panel.evaluate(`new MutationObserver((_, observer) => {
      observer.disconnect();
      document.querySelector("#requests [value=once]").click();
      globalThis.hasClicked = true;
    }).observe(document.getElementById("requests"), { childList: true })`);

    const erasing = tab.call("click", { target: "text=Erase" });
    await until(() => on.panel.evaluate("globalThis.hasClicked"));
    await on.panel.click("Deny");

    assert.equal((await erasing).code, "denied");
    assert.deepEqual(on.site.hits, []);
  });

  test("a question is answered in words from the keyboard, or declined", async () => {
    const asking = on.agent.must("ask_user", { message: "Which account?" });
    await on.panel.click("Your answer", "Which account?");
    await on.panel.send("Input.insertText", { text: "The second one" });
    await on.panel.usable("Done");
    assert.equal(await on.panel.control("Always allow"), undefined);
    await on.panel.press("Enter", 13, "\r");
    assert.match(await asking, /The second one/);

    const again = on.agent.call("ask_user", { message: "And the PIN?" });
    await on.panel.click("Decline", "PIN");
    assert.equal((await again).code, "denied");
  });

  test("a notification names the agent, the site and the tool, quotes nothing, and goes with its request", async () => {
    await on.rig.browser.inWorker(`globalThis.notified = [];
      const create = chrome.notifications.create;
      chrome.notifications.create = (...args) => (notified.push(args.at(-1)), create(...args));`);
    const { tab } = await userPage();

    const erasing = tab.call("click", { target: "text=Erase" });
    await until(async () => (await notifications()).length === 1);
    await on.panel.shows("Erase");
    const notified = await on.rig.browser.inWorker("notified");
    assert.equal(notified.length, 1);
    assert.equal(notified[0].title, `${on.agentName} asks for approval`);
    assert.match(notified[0].message, /^Click · 127\.0\.0\.1/);
    assert.doesNotMatch(JSON.stringify(notified), /Erase|Shop/);

    await on.panel.click("Deny");
    await erasing;
    await until(async () => (await notifications()).length === 0);
  });

  test("a click on a notification opens the side panel", async () => {
    const { browser } = on.rig;
    await browser.closePage(on.panel.targetId);
    const asking = on.agent.call("ask_user", { message: "Solve the CAPTCHA" });
    const sidePanels = "chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] }).then((all) => all.length)";

    // With no notification service, Chromium draws its own in the screen's corner.
    await until(async () => {
      await on.rig.xdotool("mousemove", "1250", "960", "click", "1");
      return browser.inWorker(sidePanels);
    });

    on.panel = await attach(browser, "panel.html");
    await on.panel.click("Done", "CAPTCHA");
    assert.equal((await asking).failed, false);
  });

  test("where no side panel opens, a notification leads to the panel in a tab, which no agent can reach", async () => {
    const { browser } = on.rig;
    await on.rig.set("approvals", "auto");
    const { tab } = await userPage();
    const asking = on.agent.call("ask_user", { message: "Sign in, please" });
    const [id] = await until(async () => (await notifications()).length > 0 && notifications());

    // Not the user's own click, so Chrome refuses the side panel.
    await browser.inWorker(`chrome.notifications.onClicked.dispatch(${JSON.stringify(id)})`);
    const url = `chrome-extension://${browser.extensionId}/panel.html`;
    await until(async () => (await browser.activeUrl()) === url);

    const handles = (await on.agent.must("list_tabs")).match(/(?<=^tab )\S+/gm);
    assert.ok(handles.includes(tab.id));
    for (const handle of handles.filter((handle) => handle !== tab.id)) {
      assert.doesNotMatch((await on.agent.call("read_page", { tab: handle })).text, /Sign in, please/);
      assert.deepEqual((await on.agent.call("screenshot", { tab: handle })).images, []);
      const { code, text } = await on.agent.call("press_key", { tab: handle, key: "Tab" });
      assert.equal(code, "unsupported_url", text);
    }
    await on.panel.click("Decline");
    assert.equal((await asking).code, "denied");
  });

  test("the end of a long batch is announced", async () => {
    const { tab } = await userPage();
    const calls = [{ tool: "wait_for", args: { tab: tab.id, text: "Never", timeout_ms: 16_000 } }];

    await on.agent.call("batch", { calls });

    const id = await until(async () => (await notifications()).find((id) => !id.startsWith("request:")));
    assert.equal(await on.rig.browser.inWorker(`chrome.notifications.clear("${id}")`), true);
  });

  test("the popup counts what waits", async () => {
    const asking = on.agent.call("ask_user", { message: "Ready?" });
    const popup = await openPopup(on.rig.browser);
    await popup.shows("Answer 1 request in the panel");
    await on.rig.browser.cdp("Target.closeTarget", { targetId: popup.targetId });

    await on.panel.click("Done");
    assert.equal((await asking).failed, false);
  });

  test("an agent's name and a page's words stay text, in the panel and in the pill", async (t) => {
    const eve = await on.rig.agent(HOSTILE);
    t.after(() => eve.close());
    const html = `<title>&lt;b>Shop</title><button onclick="hit('pay')">&lt;img src=y>Pay</button>`;
    const { tab, page } = await userPage(html, eve);

    const paying = tab.must("click", { target: "css=button" });
    await on.panel.shows(`${HOSTILE} asks for approval`);
    await on.panel.shows("<img src=y>Pay");
    assert.equal(await on.panel.evaluate("document.querySelectorAll('img, b').length"), 0);
    await on.panel.click("Allow once");
    await paying;

    await on.panel.shows(`${HOSTILE} is working here`);
    await on.panel.shows("<b>Shop");
    assert.equal(await on.panel.evaluate("document.querySelectorAll('img, b').length"), 0);
    await marked(page);
    assert.equal(await pillOf(page), `${JSON.stringify(`Tabrein: ${HOSTILE} is working here`)} / ""`);
    assert.equal(await page.evaluate("document.querySelector('button').checkVisibility()"), true);
  });
});
