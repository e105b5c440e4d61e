// The side panel, shared tabs, notifications and the mark on a driven tab, as the user meets them.
import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, test } from "node:test";
import { deferred } from "../../support/deferred.mjs";
import { attach, badgeShows, openPanel, openPopup } from "../../support/extension-page.mjs";
import { until, useRig } from "../../support/index.mjs";
import { inspectPicture } from "../../support/picture.mjs";

const SHOP = `<title>Shop</title><button onclick="hit('pay')">Pay</button><button onclick="hit('erase')">Erase</button>`;
const HOSTILE = `<img src=x>"'\\;}*{display:none}`;
const BLUE = { blue: [37, 99, 235] };

const on = useRig({ headed: true });
let panel;
let agent;

/** A tab in front of the user, and the agent's handle on it. */
async function userPage(html = SHOP, by = agent) {
  const url = on.site.page(html);
  const page = await on.rig.browser.openAsUser(url);
  return { url, page, tab: await by.userTab(url) };
}

async function inTab({ targetId }, work) {
  const { cdp } = on.rig.browser;
  const { sessionId } = await cdp("Target.attachToTarget", { targetId, flatten: true });
  try {
    return await work((method, params) => cdp(method, params, sessionId));
  } finally {
    await cdp("Target.detachFromTarget", { sessionId });
  }
}

async function arrives(page, url) {
  const isThere = `location.href === "${url}" && document.readyState === "complete"`;
  await until(() => page.evaluate(isThere).catch(() => false));
}

async function visit(page, url) {
  await inTab(page, (send) => send("Page.navigate", { url }));
  await arrives(page, url);
}

const isListed = async (url) => (await agent.must("list_tabs")).includes(url);
const rowsIn = (list, count) =>
  until(async () => (await panel.evaluate(`document.getElementById("${list}").childElementCount`)) === count);
const notifications = async () => Object.keys(await on.rig.browser.inWorker("chrome.notifications.getAll()"));
const pillOf = (page) => page.evaluate("getComputedStyle(document.documentElement, '::after').content");
const marked = (page) => until(async () => (await pillOf(page)).includes("Tabrein: "));
const unmarked = (page) => until(async () => (await pillOf(page)) === "none");

let agents = 0;
// A name each, so that no test inherits another's grants or late approvals.
beforeEach(async () => {
  agent = await on.rig.agent(`agent${++agents}`);
  panel = await openPanel(on.rig.browser);
});
afterEach(async () => {
  await agent.close();
  for (const { id } of JSON.parse(await on.rig.must("approvals", "--json"))) await on.rig.cli("deny", id);
});

test("no button shows before the tab's title does, which would push it from under the pointer", async () => {
  const { identifier } = await panel.send("Page.addScriptToEvaluateOnNewDocument", {
    source: `const { query } = chrome.tabs;
      const released = new Promise((resolve) => (window.release = resolve));
      chrome.tabs.query = (wish) => released.then(() => query(wish));`,
  });
  await panel.send("Page.enable");
  await panel.send("Page.reload");
  await until(() => panel.evaluate("Boolean(window.release && document.body?.dataset.mood)").catch(() => false));
  await panel.send("Page.removeScriptToEvaluateOnNewDocument", { identifier });
  await panel.usable("Stop all");
  const early = await panel.control("Allow: Downloads");

  await panel.evaluate("release()");
  await panel.usable("Allow: Downloads");
  assert.equal(early, undefined);
});

describe("requests", () => {
  beforeEach(() => on.rig.set("approvals", "manual"));

  test("Allow once lets one click through, and Deny none", async () => {
    const { tab } = await userPage();

    const paying = tab.must("click", { target: "text=Pay" });
    await panel.shows(`agent${agents} asks for approval on 127.0.0.1`);
    await badgeShows(on.rig.browser, "?", "Waiting for you");
    assert.deepEqual(on.site.hits, []);
    await panel.click("Allow once", "Pay");
    await paying;
    await on.site.saw("pay");

    const again = tab.call("click", { target: "text=Pay" });
    await panel.click("Deny", "Pay");
    assert.equal((await again).code, "denied");
    assert.deepEqual(on.site.hits, ["pay"]);
  });

  test("after Always the same agent is not asked again on that site", async () => {
    await on.rig.set("approvals", "auto");
    await on.rig.set("protected", ["click"]);
    const { tab } = await userPage();

    const paying = tab.must("click", { target: "text=Pay" });
    await panel.click("Always");
    await paying;
    await tab.must("click", { target: "text=Erase" });

    await on.site.saw("erase");
    assert.deepEqual(on.site.hits, ["pay", "erase"]);
  });

  test("Always is not offered for a plan, which no grant could stand in for", async () => {
    await on.rig.set("approvals", "plan");
    const { tab } = await userPage();
    const calls = ["Pay", "Erase"].map((name) => ({ tool: "click", args: { tab: tab.id, target: `text=${name}` } }));

    const running = agent.must("batch", { calls });
    await panel.usable("Allow once");
    assert.equal(await panel.control("Always"), undefined);
    await panel.click("Allow once");
    await running;

    await on.site.saw("pay");
    await on.site.saw("erase");
  });

  test("a second click on the same spot does not allow the next request", async () => {
    const [first, second] = [await userPage(), await userPage()];
    const paying = first.tab.must("click", { target: "text=Pay" });
    await panel.shows("Pay");
    const erasing = second.tab.call("click", { target: "text=Erase" });
    await panel.usable("Allow once", "Erase");

    const spot = await panel.click("Allow once", "Pay");
    await paying;
    await panel.shows("1 request to answer");
    await panel.usable("Allow once", "Erase");
    await panel.clickAt(spot);
    await panel.press("Enter", 13, "\r");

    await panel.click("Deny", "Erase");
    assert.equal((await erasing).code, "denied");
    assert.deepEqual(on.site.hits, ["pay"]);
  });

  test("a click in the instant that a request appears allows nothing", async () => {
    const { tab } = await userPage();
    await rowsIn("requests", 0);
    await panel.evaluate(`new MutationObserver((_, observer) => {
      observer.disconnect();
      document.querySelector("#requests [value=once]").click();
      globalThis.hasClicked = true;
    }).observe(document.getElementById("requests"), { childList: true })`);

    const erasing = tab.call("click", { target: "text=Erase" });
    await until(() => panel.evaluate("globalThis.hasClicked"));
    await panel.click("Deny");

    assert.equal((await erasing).code, "denied");
    assert.deepEqual(on.site.hits, []);
  });

  test("a question is answered in words from the keyboard, or declined", async () => {
    const asking = agent.must("ask_user", { message: "Which account?" });
    await panel.click("Your answer", "Which account?");
    await panel.send("Input.insertText", { text: "The second one" });
    await panel.usable("Done");
    assert.equal(await panel.control("Always"), undefined);
    await panel.press("Enter", 13, "\r");
    assert.match(await asking, /The second one/);

    const again = agent.call("ask_user", { message: "And the PIN?" });
    await panel.click("Decline", "PIN");
    assert.equal((await again).code, "denied");
  });

  test("a notification names the agent, the site and the tool, quotes nothing, and goes with its request", async () => {
    await on.rig.browser.inWorker(`globalThis.notified = [];
      const create = chrome.notifications.create;
      chrome.notifications.create = (...args) => (notified.push(args.at(-1)), create(...args));`);
    const { tab } = await userPage();

    const erasing = tab.call("click", { target: "text=Erase" });
    await until(async () => (await notifications()).length === 1);
    await panel.shows("Erase");
    const notified = await on.rig.browser.inWorker("notified");
    assert.equal(notified.length, 1);
    assert.equal(notified[0].title, `agent${agents} asks for approval`);
    assert.match(notified[0].message, /^click on 127\.0\.0\.1/);
    assert.doesNotMatch(JSON.stringify(notified), /Erase|Shop/);

    await panel.click("Deny");
    await erasing;
    await until(async () => (await notifications()).length === 0);
  });

  test("a click on a notification opens the side panel", async () => {
    const { browser } = on.rig;
    await browser.closePage(panel.targetId);
    const asking = agent.call("ask_user", { message: "Solve the CAPTCHA" });
    const sidePanels = "chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] }).then((all) => all.length)";

    // With no notification service, Chromium draws its own in the screen's corner.
    await until(async () => {
      await on.rig.xdotool("mousemove", "1250", "960", "click", "1");
      return browser.inWorker(sidePanels);
    });

    panel = await attach(browser, "panel.html");
    await panel.click("Done", "CAPTCHA");
    assert.equal((await asking).failed, false);
  });

  test("where no side panel opens, a notification leads to the panel in a tab, which no agent can reach", async () => {
    const { browser } = on.rig;
    await on.rig.set("approvals", "auto");
    const { tab } = await userPage();
    const asking = agent.call("ask_user", { message: "Sign in, please" });
    const [id] = await until(async () => (await notifications()).length > 0 && notifications());

    // Not the user's own click, so Chrome refuses the side panel.
    await browser.inWorker(`chrome.notifications.onClicked.dispatch(${JSON.stringify(id)})`);
    const url = `chrome-extension://${browser.extensionId}/panel.html`;
    await until(async () => (await browser.activeUrl()) === url);

    const handles = (await agent.must("list_tabs")).match(/(?<=^tab )\S+/gm);
    assert.ok(handles.includes(tab.id));
    for (const handle of handles.filter((handle) => handle !== tab.id)) {
      assert.doesNotMatch((await agent.call("read_page", { tab: handle })).text, /Sign in, please/);
      assert.deepEqual((await agent.call("screenshot", { tab: handle })).images, []);
      const { code, text } = await agent.call("press_key", { tab: handle, key: "Tab" });
      assert.equal(code, "unsupported_url", text);
    }
    await panel.click("Decline");
    assert.equal((await asking).code, "denied");
  });

  test("the end of a long batch is announced", async () => {
    const { tab } = await userPage();
    const calls = [{ tool: "wait_for", args: { tab: tab.id, text: "Never", timeout_ms: 16_000 } }];

    await agent.call("batch", { calls });

    const id = await until(async () => (await notifications()).find((id) => !id.startsWith("request:")));
    assert.equal(await on.rig.browser.inWorker(`chrome.notifications.clear("${id}")`), true);
  });

  test("the popup counts what waits", async () => {
    const asking = agent.call("ask_user", { message: "Ready?" });
    const popup = await openPopup(on.rig.browser);
    await popup.shows("Answer 1 request in the panel");
    await on.rig.browser.cdp("Target.closeTarget", { targetId: popup.targetId });

    await panel.click("Done");
    assert.equal((await asking).failed, false);
  });

  test("an agent's name and a page's words stay text, in the panel and in the pill", async (t) => {
    const eve = await on.rig.agent(HOSTILE);
    t.after(() => eve.close());
    const html = `<title>&lt;b>Shop</title><button onclick="hit('pay')">&lt;img src=y>Pay</button>`;
    const { tab, page } = await userPage(html, eve);

    const paying = tab.must("click", { target: "css=button" });
    await panel.shows(`${HOSTILE} asks for approval`);
    await panel.shows("<img src=y>Pay");
    assert.equal(await panel.evaluate("document.querySelectorAll('img, b').length"), 0);
    await panel.click("Allow once");
    await paying;

    await panel.shows(`${HOSTILE} · idle`);
    await panel.shows("<b>Shop");
    assert.equal(await panel.evaluate("document.querySelectorAll('img, b').length"), 0);
    await marked(page);
    assert.equal(await pillOf(page), `${JSON.stringify(`Tabrein: ${HOSTILE}`)} / ""`);
    assert.equal(await page.evaluate("document.querySelector('button').checkVisibility()"), true);
  });
});

describe("shared tabs", () => {
  beforeEach(() => on.rig.set("sites.mode", "shared"));

  async function openAndShare(title, html = "") {
    const url = on.site.page(`<title>${title}</title>${html}`);
    const page = await on.rig.browser.openAsUser(url);
    await until(async () => (await panel.evaluate("document.getElementById('tab-title').textContent")) === title);
    await panel.click("Share this tab");
    return { url, page };
  }

  async function shared(title, html) {
    const opened = await openAndShare(title, html);
    await panel.usable(`Stop sharing: ${title}`);
    return { ...opened, tab: await agent.userTab(opened.url) };
  }

  test("only the shared tab is reached, until the user stops sharing it", async () => {
    const other = on.site.page("Private");
    await on.rig.browser.openAsUser(other);
    const { url, page, tab } = await shared("Lent", SHOP);
    assert.equal(await isListed(other), false);
    await tab.must("click", { target: "text=Pay" });
    await on.site.saw("pay");
    await marked(page);

    await panel.click("Stop sharing: Lent");
    await unmarked(page);
    await rowsIn("excluded", 0);

    assert.ok((await tab.call("click", { target: "text=Erase" })).failed);
    assert.equal(await isListed(url), false);
    assert.deepEqual(on.site.hits, ["pay"]);
  });

  test("a share lasts within its origin, and ends for good when the tab leaves it", async () => {
    for (const away of [on.site.page("Elsewhere", { host: "other.test" }), "chrome://version/"]) {
      const { page, tab } = await shared("Lent");
      const next = on.site.page("Next page");
      await visit(page, next);
      assert.match(await tab.read(), /Next page/);

      await visit(page, away);
      await visit(page, next);

      assert.ok((await tab.call("read_page")).failed, away);
      await rowsIn("shared", 0);
    }
  });

  test("the seventeenth tab is refused with the reason, until a shared one closes", async () => {
    const first = await shared("Tab 1");
    for (let count = 2; count <= 16; count++) await shared(`Tab ${count}`);

    const { url } = await openAndShare("Tab 17");
    await panel.shows("16 tabs are shared");
    assert.equal(await isListed(url), false);

    await first.page.close();
    await rowsIn("shared", 15);
    await panel.click("Share this tab");
    await rowsIn("shared", 16);
    assert.equal(await isListed(url), true);
  });

  test("a page of the browser's own cannot be shared", async () => {
    await on.rig.browser.openAsUser("chrome://version/");
    await panel.shows("Only a web page can be shared");
    assert.equal(await panel.has("Share this tab", "disabled"), true);
  });

  test("a share outlives the worker", async () => {
    const { tab } = await shared("Lent", "Still here");
    await panel.evaluate(`new MutationObserver(() => (globalThis.wasLost ||= document.body.dataset.mood === "opening"))
      .observe(document.body, { attributes: true })`);

    await on.rig.browser.killWorker();
    await until(() => panel.evaluate("globalThis.wasLost"));
    await panel.usable("Stop sharing: Lent");

    assert.match(await tab.read(), /Still here/);
  });

  test("Stop on a driven tab ends its share too", async () => {
    const { url, tab } = await shared("Lent", SHOP);
    await tab.must("click", { target: "text=Pay" });

    await panel.click("Stop: Lent");
    await panel.click("Stop hiding: Lent");
    await rowsIn("excluded", 0);

    assert.equal(await isListed(url), false);
  });
});

describe("driven tabs", () => {
  async function driven(html) {
    const opened = await userPage(html);
    await opened.tab.must("click", { target: "text=Pay" });
    await marked(opened.page);
    return opened;
  }

  const asTheUserSees = async (page) =>
    inspectPicture(on.rig.browser, await inTab(page, (send) => send("Page.captureScreenshot")), BLUE);

  test("Stop ends waiting and queued calls and hides the tab, until the user undoes it", async () => {
    const { url, page, tab } = await driven();
    await panel.shows("idle · 1 action");
    const waiting = tab.call("wait_for", { text: "Never", timeout_ms: 40_000 });
    const { promise: mayAnswer, resolve: answer } = deferred();
    const slow = on.site.route("/slow", (_, response) => mayAnswer.then(() => response.writeHead(204).end()));
    const loading = tab.call("navigate", { url: slow });
    await panel.shows("running navigate");
    const queued = tab.call("click", { target: "text=Erase" });

    await panel.click("Stop: Shop");
    await rowsIn("excluded", 1);
    answer();
    await loading;
    for (const { failed, code, text } of [await waiting, await queued]) assert.ok(failed && code !== "timeout", text);
    await unmarked(page);
    assert.equal(await isListed(url), false);
    assert.ok((await tab.call("click", { target: "text=Erase" })).failed);
    assert.deepEqual(on.site.hits, ["pay"]);

    await panel.click("Stop hiding: Shop");
    await rowsIn("excluded", 0);
    await (await agent.userTab(url)).must("click", { target: "text=Erase" });
    await on.site.saw("erase");
  });

  test("the current tab can be hidden before any agent has touched it", async () => {
    const { url, tab } = await userPage("<title>Diary</title>Dear diary");
    await panel.shows("Diary");

    await panel.click("Hide this tab from agents");
    await rowsIn("excluded", 1);

    assert.equal(await isListed(url), false);
    assert.ok((await tab.call("read_page")).failed);
  });

  test("Stop all pauses, also on a double click, and Resume lifts it", async () => {
    const { page, tab } = await driven();

    const spot = await panel.click("Stop all");
    await panel.shows("Paused");
    await panel.clickAt(spot);
    await unmarked(page);
    assert.equal((await tab.call("click", { target: "text=Erase" })).code, "paused");
    assert.deepEqual(on.site.hits, ["pay"]);

    await panel.click("Resume");
    await panel.usable("Stop all");
    await tab.must("click", { target: "text=Erase" });
    await on.site.saw("erase");
  });

  for (const input of ["trusted", "dom"]) {
    test(`the user sees the outline and the pill, and no read or screenshot does (${input} input)`, async () => {
      await on.rig.set("input", input);
      const { page, tab } = await driven(`${SHOP}<p style="color:#fff">Unseen words</p>`);

      const { width, height, blue } = await asTheUserSees(page);
      assert.deepEqual([blue.left, blue.top, blue.right, blue.bottom], [0, 0, width - 1, height - 1]);
      assert.ok(blue.count > 6 * (width + height) + 1500, "there is no pill besides the outline");

      for (const mode of ["outline", "controls", "text", "markdown", "html", "changes"]) {
        assert.doesNotMatch(await tab.read({ mode }), /Tabrein|agent\d|Unseen/);
      }
      for (const args of input === "dom" ? [{}] : [{}, { full_page: true }]) {
        const { images, text } = await tab.call("screenshot", { format: "png", ...args });
        assert.equal(images.length, 1, text);
        assert.equal((await inspectPicture(on.rig.browser, images[0], BLUE)).blue.count, 0);
        await marked(page);
      }
    });
  }

  test("a click on the pill reaches what lies under it, whatever the page's policy and styles", async () => {
    const { page, tab } = await driven(`<meta http-equiv="Content-Security-Policy" content="style-src 'nonce-a'">
      <style nonce=a>html::after { content: none !important } #under { position: fixed; inset: auto 0 0; height: 54px }</style>
      ${SHOP}<div id=under role=button onclick="hit('under')">Under</div>`);
    const [x, y] = await page.evaluate("[innerWidth / 2, innerHeight - 27]");

    await inTab(page, async (send) => {
      for (const type of ["mousePressed", "mouseReleased"]) {
        await send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
      }
    });
    await on.site.saw("under");
    on.site.forget();
    await tab.must("click", { target: "text=Under" });
    await on.site.saw("under");
  });

  test("the mark follows a navigation, and goes on release, also from a page in the history", async () => {
    const { url, page, tab } = await driven();
    await tab.must("navigate", { url: on.site.page("Next", { host: "other.test" }) });
    await marked(page);

    await tab.must("release_tab");
    await unmarked(page);
    await rowsIn("driven", 0);

    await page.leaveBy("history.back()");
    await arrives(page, url);
    await unmarked(page);
    assert.equal((await asTheUserSees(page)).blue.count, 0);
  });

  test("the mark goes with its agent, and with the host", async () => {
    const first = await driven();
    await agent.close();
    await unmarked(first.page);

    agent = await on.rig.agent("second");
    const { page } = await driven();
    await on.rig.browser.killWorker();
    await unmarked(page);
    assert.equal((await asTheUserSees(page)).blue.count, 0);
  });
});
