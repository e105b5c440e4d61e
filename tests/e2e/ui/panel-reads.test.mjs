// How the browser shows a tab that an agent has just read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../../support/index.mjs";
import { hashAreas, inspectPicture } from "../../support/picture.mjs";
import { debuggedTabs } from "../../support/running.mjs";
import { inTab, marked, pillOf, SHOP, unmarked, usePanel } from "../../support/use-panel.mjs";
import { answer } from "../../support/user.mjs";

const TEAL = { teal: [10, 122, 127] };
const READ = "just read this tab";

const { on, userPage, rowsIn } = usePanel();

const asTheUserSees = (page) => inTab(on.rig.browser, page, (send) => send("Page.captureScreenshot"));
const listed = () => on.panel.evaluate("document.getElementById('in-use').innerText");

test("a read shows in the page and in the panel, takes neither the tab nor the debugger, and Stop hides it", async (t) => {
  const { page, tab, url } = await userPage();

  await tab.read();

  await marked(page, `Tabrein: ${on.agentName} ${READ}`);
  await on.panel.shows(`${on.agentName} ${READ}`);
  assert.doesNotMatch(await listed(), /working/);
  const { width, height, teal } = await inspectPicture(on.rig.browser, await asTheUserSees(page), TEAL);
  assert.deepEqual([teal.left, teal.top, teal.right, teal.bottom], [0, 0, width - 1, height - 1]);
  assert.deepEqual(await debuggedTabs(on.rig.browser), []);

  const other = await on.rig.agent("other");
  t.after(() => other.close());
  await (await other.userTab(url)).must("click", { target: "text=Pay" });
  await on.site.saw("pay");
  await marked(page, "other is working here");
  await on.panel.shows("other is working here");
  assert.match(await listed(), new RegExp(`${on.agentName} ${READ}`));

  await on.panel.click("Stop: Shop");
  await unmarked(page);
  assert.ok((await tab.call("read_page")).failed);
  await on.panel.click("Stop hiding: Shop");
  await rowsIn("excluded", 0);
  assert.equal(await listed(), "");
});

test("a read from the command line shows after its process has ended, and then goes by itself", async () => {
  const { page, tab } = await userPage();

  await on.rig.must("call", "read_page", JSON.stringify({ tab: tab.id }));

  await marked(page, READ);
  await rowsIn("in-use", 1);
  await unmarked(page);
  await rowsIn("in-use", 0);
});

test("a click from the command line shows as an action, and holds no other agent back", async () => {
  const { page, tab } = await userPage();

  await on.rig.must("call", "click", JSON.stringify({ tab: tab.id, target: "text=Pay" }));

  await on.panel.shows("is working here · 1 action so far");
  await marked(page);
  await tab.must("click", { target: "text=Erase" });
  await on.site.saw("erase");
});

test("an agent cannot take the mark away by handing the tab back and leaving, but a pause does", async () => {
  const { page, tab } = await userPage();
  await tab.read();
  await marked(page, READ);

  await tab.must("release_tab");
  await on.agent.close();
  // It returns once the extension has the host's state.
  await on.rig.set("writes", false);
  await on.panel.shows("may only read");
  assert.match(await listed(), new RegExp(READ));

  await on.rig.must("pause");
  await unmarked(page);
  await rowsIn("in-use", 0);
});

test("listing tabs, and a read that the rules or the user refuse, show nothing", async () => {
  const { page, tab } = await userPage();
  await on.rig.set("sites.blocked", ["127.0.0.1"]);
  for (const tool of ["read_page", "screenshot", "read_console"]) assert.ok((await tab.call(tool)).failed, tool);
  await on.rig.set("sites.blocked", []);
  await on.rig.set("protected", ["read_page", "screenshot"]);
  for (const [tool, args] of [["read_page"], ["screenshot", { target: "text=Pay" }]]) {
    assert.equal((await answer(on.rig, tab.call(tool, args), "deny")).reply.code, "denied");
  }

  await on.rig.set("writes", false);
  await on.panel.shows("may only read");
  assert.deepEqual([await listed(), await pillOf(page)], ["", "none"]);
});

for (const input of ["trusted", "dom"]) {
  test(`the mark changes no read and no screenshot (${input} input)`, async () => {
    await on.rig.set("input", input);
    const { page, tab } = await userPage(`${SHOP}<p style="color:#fff">Unseen words</p>`);
    const first = await tab.read({ mode: "text" });
    await marked(page, READ);

    assert.equal(await tab.read({ mode: "text" }), first);
    for (const mode of ["outline", "controls", "markdown", "html", "changes"]) {
      assert.doesNotMatch(await tab.read({ mode }), /Tabrein|agent\d|Unseen/);
    }
    const { images, text } = await tab.call("screenshot", { format: "png" });
    assert.equal(images.length, 1, text);
    await marked(page, READ);

    await on.rig.must("pause");
    await unmarked(page);
    const { width, height } = await inspectPicture(on.rig.browser, images[0]);
    const pixelsOf = (image) => hashAreas(on.rig.browser, image, [[0, 0, width, height]]);
    assert.deepEqual(await pixelsOf(images[0]), await pixelsOf(await asTheUserSees(page)));
  });
}

test("a backdrop that the page draws in the mark's place stays, and the white text on it is still read", async () => {
  const { page, tab } = await userPage(`<p style="color: #fff">Light on dark</p>
    <style>html::after { content: ""; position: fixed; inset: 0; z-index: -1; background: #000 }</style>`);
  const first = await tab.read({ mode: "text" });
  assert.match(first, /Light on dark/);

  await until(async () =>
    (await page.evaluate("getComputedStyle(document.documentElement, '::before').content")).includes(READ),
  );

  assert.equal(await tab.read({ mode: "text" }), first);
  assert.equal(await pillOf(page), '""');
});
