// Shared and driven tabs in the side panel, and their marks.
import assert from "node:assert/strict";
import { beforeEach, describe, test } from "node:test";
import { deferred } from "../../support/deferred.mjs";
import { until } from "../../support/index.mjs";
import { inspectPicture } from "../../support/picture.mjs";
import { inTab, marked, SHOP, unmarked, usePanel } from "../../support/use-panel.mjs";

const BLUE = { blue: [37, 99, 235] };

const { on, userPage, rowsIn } = usePanel();

async function arrives(page, url) {
  const isThere = `location.href === "${url}" && document.readyState === "complete"`;
  await until(() => page.evaluate(isThere).catch(() => false));
}

async function visit(page, url) {
  await inTab(on.rig.browser, page, (send) => send("Page.navigate", { url }));
  await arrives(page, url);
}

const isListed = async (url) => (await on.agent.must("list_tabs")).includes(url);

describe("shared tabs", () => {
  beforeEach(() => on.rig.set("sites.mode", "shared"));

  const sharedRows = (count) =>
    until(
      async () => (await on.panel.evaluate("document.querySelectorAll('.unshare:not([hidden])').length")) === count,
    );

  async function openAndShare(title, html = "") {
    const url = on.site.page(`<title>${title}</title>${html}`);
    const page = await on.rig.browser.openAsUser(url);
    await until(async () => (await on.panel.evaluate("document.getElementById('tab-title').textContent")) === title);
    await on.panel.click("Share this tab");
    return { url, page };
  }

  async function shared(title, html) {
    const opened = await openAndShare(title, html);
    await on.panel.usable(`Stop sharing: ${title}`);
    return { ...opened, tab: await on.agent.userTab(opened.url) };
  }

  test("only the shared tab is reached, until the user stops sharing it", async () => {
    const other = on.site.page("Private");
    await on.rig.browser.openAsUser(other);
    const { url, page, tab } = await shared("Lent", SHOP);
    assert.equal(await isListed(other), false);
    await tab.must("click", { target: "text=Pay" });
    await on.site.saw("pay");
    await marked(page);

    await on.panel.click("Stop sharing: Lent");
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
      await sharedRows(0);
    }
  });

  test("the seventeenth tab is refused with the reason, until a shared one closes", async () => {
    const first = await shared("Tab 1");
    for (let count = 2; count <= 16; count++) await shared(`Tab ${count}`);

    const { url } = await openAndShare("Tab 17");
    await on.panel.shows("16 tabs are shared");
    assert.equal(await isListed(url), false);

    await first.page.close();
    await sharedRows(15);
    await on.panel.click("Share this tab");
    await sharedRows(16);
    assert.equal(await isListed(url), true);
  });

  test("a page of the browser's own cannot be shared", async () => {
    await on.rig.browser.openAsUser("chrome://version/");
    await on.panel.shows("Only a web page can be shared");
    assert.equal(await on.panel.has("Share this tab", "disabled"), true);
  });

  test("a share outlives the worker", async () => {
    const { tab } = await shared("Lent", "Still here");
    await on.panel.evaluate(`new MutationObserver(() => (globalThis.wasLost ||= document.body.dataset.mood === "opening"))
      .observe(document.body, { attributes: true })`);

    await on.rig.browser.killWorker();
    await until(() => on.panel.evaluate("globalThis.wasLost"));
    await on.panel.usable("Stop sharing: Lent");

    assert.match(await tab.read(), /Still here/);
  });

  test("a tab that is only shared says so, in the page and in the list, except during a pause", async () => {
    const { page, tab } = await shared("Lent", SHOP);
    await marked(page, "Tabrein: Shared with agents");
    await on.panel.shows("Shared with agents");
    await visit(page, on.site.page("<title>Lent</title>Next page"));
    await marked(page, "Shared with agents");

    await tab.read();
    await marked(page, `${on.agentName} just read this tab`);
    await on.rig.must("pause");
    await unmarked(page);
    await on.rig.must("resume");
    await marked(page, "Shared with agents");

    await on.panel.click("Stop: Lent");
    await unmarked(page);
    await sharedRows(0);
    assert.ok((await tab.call("read_page")).failed);
  });

  test("Stop on a driven tab ends its share too", async () => {
    const { url, tab } = await shared("Lent", SHOP);
    await tab.must("click", { target: "text=Pay" });

    await on.panel.click("Stop: Lent");
    await on.panel.click("Stop hiding: Lent");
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
    inspectPicture(on.rig.browser, await inTab(on.rig.browser, page, (send) => send("Page.captureScreenshot")), BLUE);

  test("Stop ends waiting and queued calls and hides the tab, until the user undoes it", async () => {
    const { url, page, tab } = await driven();
    await on.panel.shows(`${on.agentName} is working here · 1 action so far`);
    const waiting = tab.call("wait_for", { text: "Never", timeout_ms: 40_000 });
    const { promise: mayAnswer, resolve: answer } = deferred();
    const slow = on.site.route("/slow", (_, response) => mayAnswer.then(() => response.writeHead(204).end()));
    const loading = tab.call("navigate", { url: slow });
    await on.panel.shows("now: Go to another page");
    const queued = tab.call("click", { target: "text=Erase" });

    await on.panel.click("Stop: Shop");
    await rowsIn("excluded", 1);
    answer();
    await loading;
    for (const { failed, code, text } of [await waiting, await queued]) assert.ok(failed && code !== "timeout", text);
    await unmarked(page);
    assert.equal(await isListed(url), false);
    assert.ok((await tab.call("click", { target: "text=Erase" })).failed);
    assert.deepEqual(on.site.hits, ["pay"]);

    await on.panel.click("Stop hiding: Shop");
    await rowsIn("excluded", 0);
    await (await on.agent.userTab(url)).must("click", { target: "text=Erase" });
    await on.site.saw("erase");
  });

  test("the current tab can be hidden before any agent has touched it", async () => {
    const { url, tab } = await userPage("<title>Diary</title>Dear diary");
    await on.panel.shows("Diary");

    await on.panel.click("Hide this tab");
    await rowsIn("excluded", 1);

    assert.equal(await isListed(url), false);
    assert.ok((await tab.call("read_page")).failed);
  });

  test("Stop all pauses, also on a double click, and Resume lifts it", async () => {
    const { page, tab } = await driven();

    const spot = await on.panel.click("Stop all");
    await on.panel.shows("Paused");
    await on.panel.clickAt(spot);
    await unmarked(page);
    assert.equal((await tab.call("click", { target: "text=Erase" })).code, "paused");
    assert.deepEqual(on.site.hits, ["pay"]);

    await on.panel.click("Resume");
    await on.panel.usable("Stop all");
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

    await inTab(on.rig.browser, page, async (send) => {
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
    await on.rig.set("guards.cross_site", false);
    const { url, page, tab } = await driven();
    await tab.must("navigate", { url: on.site.page("Next", { host: "other.test" }) });
    await marked(page);

    await tab.must("release_tab");
    await unmarked(page);
    await rowsIn("in-use", 0);

    await page.leaveBy("history.back()");
    await arrives(page, url);
    await unmarked(page);
    assert.equal((await asTheUserSees(page)).blue.count, 0);
  });

  test("the mark goes with its agent, and with the host", async () => {
    const first = await driven();
    await on.agent.close();
    await unmarked(first.page);

    on.agent = await on.rig.agent("second");
    const { page } = await driven();
    await on.rig.browser.killWorker();
    await unmarked(page);
    assert.equal((await asTheUserSees(page)).blue.count, 0);
  });
});
