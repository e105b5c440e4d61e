// An action is bound to what the agent was shown, and whatever changed since is told.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { refIn } from "../../support/outline.mjs";
import { until } from "../../support/until.mjs";

const on = useRig();

/** Opens a page, and gives a way to run code in it behind the agent's back. */
async function open(html) {
  const url = on.site.page(html);
  const tab = await on.agent.open(url);
  const { cdp } = on.rig.browser;
  const { targetId } = (await on.rig.browser.pages()).find((page) => page.url === url);
  const { sessionId } = await cdp("Target.attachToTarget", { targetId, flatten: true });
  const run = (expression) => cdp("Runtime.evaluate", { expression, awaitPromise: true }, sessionId);
  return { tab, run, cdp: (method, params) => cdp(method, params, sessionId) };
}

/** The page's reports so far are none: a later one has arrived alone. */
async function assertNothingDone(run) {
  await run("hit('end')");
  await on.site.saw("end");
  assert.deepEqual(on.site.hits, ["end"]);
}

const DELETE = `<button onclick="hit('deleted')">Delete</button>`;

describe("a control means what its dialog, form or page is about", () => {
  for (const [what, html, change, told] of [
    ["a heading", `<h1 id=it>Invoice 1001</h1>${DELETE}`, `it.textContent = "Invoice 2002"`, /Invoice 2002/],
    [
      "a heading under a toolbar",
      `<header>${DELETE}</header><h2 id=it>Ann Berg</h2>`,
      `it.textContent = "Bo Chen"`,
      /Bo Chen/,
    ],
    [
      "a dialog's question",
      `<dialog id=box><h2>Confirm</h2><p id=it>Delete 3 files?</p>${DELETE}</dialog><script>box.showModal()</script>`,
      `it.textContent = "Delete 300 files?"`,
      /300 files/,
    ],
    [
      "a form's legend",
      `<p>Team</p><fieldset><legend id=it>Ann Berg</legend>${DELETE}</fieldset>`,
      `it.textContent = "Bo Chen"`,
      /Bo Chen/,
    ],
    ["a plain line with an id", `<p id=it>Order #17</p>${DELETE}`, `it.textContent = "Order #18"`, /Order #18/],
    [
      "the heading over its row",
      `<h1 id=it>Team Red</h1><ul><li>Ann ${DELETE}</ul>`,
      `it.textContent = "Team Blue"`,
      /Team Blue/,
    ],
    ["a number after a colon", `<h1 id=it>Customer: 1001</h1>${DELETE}`, `it.textContent = "Customer: 2002"`, /2002/],
    [
      "a list in a dialog",
      `<dialog id=box>Delete these?<ul><li id=it>a.txt</ul>${DELETE}</dialog><script>box.showModal()</script>`,
      `it.textContent = "b.txt"`,
      /b\.txt/,
    ],
    [
      "a link in a question",
      `<p>Delete <a id=it href=/r>acme/web</a>?</p>${DELETE}`,
      `it.textContent = "acme/api"`,
      /acme\/api/,
    ],
    ["the path", DELETE, `history.pushState(0, "", "/invoice/2002")`, /invoice\/2002/],
    ["the query", DELETE, `history.pushState(0, "", "?id=2002")`, /address/],
  ]) {
    test(what, async () => {
      for (const byRef of [true, false]) {
        const { tab, run } = await open(html);
        const target = byRef ? refIn(tab.opening, "button", "Delete") : "text=Delete";
        await run(change);
        const refused = await tab.call("click", { target });
        assert.equal(refused.code, byRef ? "stale_ref" : "page_changed");
        assert.match(refused.text, told);
        await assertNothingDone(run);
        await tab.must("click", { target });
        await on.site.saw("deleted");
        on.site.forget();
      }
    });
  }

  test("a view that is drawn anew, and Enter on a dialog's button", async () => {
    const { tab, run } = await open(`<main><h1>Invoice 1001</h1>${DELETE}</main>`);
    await run(
      `document.querySelector("main").innerHTML = document.querySelector("main").innerHTML.replace("1001", "2002")`,
    );
    assert.equal((await tab.call("click", { target: "text=Delete" })).code, "page_changed");
    await run(`document.querySelector("button").focus(); document.querySelector("h1").textContent = "Invoice 3003"`);
    assert.equal((await tab.call("press_key", { key: "Enter" })).code, "page_changed");
    await assertNothingDone(run);
  });

  test("a link in a drawer, and a dialog that is drawn anew over rows with the same button", async () => {
    const { tab, run } =
      await open(`<aside><h2 id=it>Ann Berg</h2><a href="#" onclick="hit('removed')">Remove</a></aside>
      <ul><li>One ${DELETE}<li>Two ${DELETE}</ul><dialog id=box></dialog>`);
    await run(`it.textContent = "Bo Chen"`);
    assert.equal((await tab.call("click", { target: refIn(tab.opening, "link", "Remove") })).code, "stale_ref");
    const ask = (name) =>
      run(`box.innerHTML = ${JSON.stringify(`<p>Is that all?</p><p>${name} goes.</p>${DELETE}`)}; box.showModal()`);
    await ask("One");
    await tab.read();
    await ask("Two");
    assert.equal((await tab.call("click", { target: "text=Delete" })).code, "page_changed");
    await assertNothingDone(run);
  });

  test("a live price in the heading stops an action twice, and another id always", async () => {
    const { tab, run } = await open(`<h1 id=it>Order 17 at $100</h1>${DELETE}`);
    const clickAfter = async (heading) => {
      await run(`it.textContent = "${heading}"`);
      return tab.call("click", { target: "text=Delete" });
    };
    for (const price of [101, 102]) assert.equal((await clickAfter(`Order 17 at $${price}`)).code, "page_changed");
    assert.match((await clickAfter("Order 17 at $103")).text, /^clicked [\s\S]*\+ # Order 17 at \$103/);
    for (const id of [18, 19, 20]) assert.equal((await clickAfter(`Order ${id} at $103`)).code, "page_changed");
    await on.site.saw("deleted");
    assert.deepEqual(on.site.hits, ["deleted"]);
  });

  test("a point of a screenshot", async () => {
    const { tab, run } = await open(
      `<h1 id=it>Invoice 1001</h1><div style="position: fixed; top: 90px; left: 0">${DELETE}</div>`,
    );
    await tab.must("screenshot");
    await run(`it.textContent = "Invoice 2002"`);
    assert.equal((await tab.call("click", { target: "at=20,100" })).code, "page_changed");
    await assertNothingDone(run);
    await run(`it.textContent = "Invoice 3003"`);
    await tab.must("screenshot");
    await tab.must("click", { target: "at=20,100" });
    await on.site.saw("deleted");
  });

  test("the browser's dialog, once the user has answered the one that the agent saw", async () => {
    const { tab, cdp } = await open(
      `<button onclick="for (const id of [1001, 2002]) hit([id, confirm('Delete ' + id + '?')])">Delete</button>`,
    );
    await cdp("Page.enable");
    assert.match(await tab.must("click", { target: "text=Delete" }), /Delete 1001/);
    await cdp("Page.handleJavaScriptDialog", { accept: false });
    const other = await on.rig.agent("other");
    await until(async () => /Delete 2002/.test((await other.call("read_page", { tab: tab.id })).text));
    assert.match((await tab.call("handle_dialog", { accept: true })).text, /^page_changed: [\s\S]*Delete 2002/);
    await tab.must("handle_dialog", { accept: false });
    await on.site.saw([2002, false]);
  });

  test("clocks, counters, other news and what the agent's own action showed refuse nothing", async () => {
    const { tab, run } = await open(`<h1>Inbox (<span id=count>3</span>)</h1><p id=clock>12:00:01</p><p id=news>Calm</p>
      <h2 id=step>Step 1</h2><button onclick="hit(step.textContent); step.textContent = 'Step 2'">Next</button><div id=end></div>`);
    const target = refIn(tab.opening, "button", "Next");
    await run(
      `count.textContent = 4; clock.textContent = "12:00:02"; news.textContent = "Storm"; location.hash = "end"`,
    );
    await tab.must("click", { target });
    await tab.must("click", { target });
    await on.site.saw("Step 2");
  });

  test("the command line is bound by its ref too", async () => {
    const { tab, run } = await open(`<h1 id=it>Invoice 1001</h1>${DELETE}`);
    const call = (tool, args) => on.rig.cli("call", tool, JSON.stringify({ tab: tab.id, ...args }));
    await tab.must("release_tab");
    const target = refIn((await call("read_page")).stdout, "button", "Delete");
    await run(`it.textContent = "Invoice 2002"`);
    const refused = await call("click", { target });
    assert.match(refused.stdout + refused.stderr, /stale_ref[\s\S]*Invoice 2002/);
    await assertNothingDone(run);
  });

  test("a page that the tab has loaded since is shown, and not acted on", async () => {
    const { tab, run } = await open(`<h1>Draft</h1>${DELETE}`);
    await run(`location = "${on.site.page(`<h1>Account</h1>${DELETE}<script>onload = () => hit("loaded")</script>`)}"`);
    await on.site.saw("loaded");
    const refused = await tab.call("click", { target: "text=Delete" });
    assert.match(refused.text, /^page_changed: [\s\S]*# Account/);
    on.site.forget();
    await assertNothingDone(run);
  });

  test("a section that only a style rule shows, on a large page", async () => {
    const { tab, run } =
      await open(`<style>#more:not(:target) { display: none }</style><button onclick="hit('all')">Delete all</button>
      <div><section id=more>${DELETE}</section></div>${"<p>Row <b>of</b> text</p>".repeat(600)}`);
    await tab.read();
    await run(`location.hash = "more"`);
    await tab.must("click", { target: "text=Delete" });
    await on.site.saw("deleted");
    assert.deepEqual(on.site.hits, ["deleted"]);
  });
});

describe("later steps stay in the document of the first", () => {
  const SAVE = `<button onclick="hit('saved')">Save</button>`;
  const fill = { fields: [{ target: "text=Name", value: "A" }], submit: "text=Save" };
  const form = (code) => `<h1>Profile</h1><label>Name <input oninput='${code}'></label>${SAVE}`;

  test("a field that navigates", async () => {
    const { tab, run } = await open(form(`location = "${on.site.page(`<h1>Other</h1>${SAVE}`)}"`));
    assert.match((await tab.call("fill_form", fill)).text, /^page_changed: [\s\S]*typed into/);
    await assertNothingDone(run);
  });

  test("a field that navigates its frame", async () => {
    const inner = on.site.page(form(`location = "${on.site.page(SAVE)}"`));
    const { tab, run } = await open(`<iframe src="${inner}"></iframe>`);
    assert.equal((await tab.call("fill_form", fill)).code, "page_changed");
    await assertNothingDone(run);
  });

  test("a field that changes the view of a single-page application", async () => {
    const { tab, run } = await open(
      form(`history.pushState(0, "", "/other"); document.querySelector("h1").textContent = "Other"`),
    );
    assert.equal((await tab.call("fill_form", fill)).code, "page_changed");
    await assertNothingDone(run);
  });

  test("a search that rewrites its query and its heading goes on", async () => {
    const { tab } = await open(
      form(`history.replaceState(0, "", "?q=A"); document.querySelector("h1").textContent = "Results"`),
    );
    await tab.must("fill_form", fill);
    await on.site.saw("saved");
  });
});

describe("what changed since the agent last looked is told", () => {
  const cart = (onclick) =>
    `<p>Total: <span id=total>$12</span></p><p id=out></p><button onclick="${onclick}">Pay</button>`;

  for (const [what, onclick, own] of [
    ["apart from the action's own changes", () => "out.textContent = 'Paid'", /after the action:\n\+ Paid$/],
    ["when the action changes nothing", () => "", /after the action:\nno change$/],
    ["when the action leaves the page", () => `location = '${on.site.page("Receipt")}'`, /Receipt$/],
    ["when the action opens a dialog", () => "confirm('Sure?')", /dialog confirm "Sure\?"$/],
  ]) {
    test(what, async () => {
      const { tab, run } = await open(cart(onclick()));
      await run(`total.textContent = "$1,200"`);
      // None of these shows the total, so none may swallow it.
      await tab.read({ mode: "controls" });
      await tab.must("find", { query: "Pay" });
      const reply = await tab.must("click", { target: "text=Pay" });
      assert.match(reply, /before this action:\n- Total: \$12\n\+ Total: \$1,200\n/);
      assert.match(reply, own);
    });
  }
});

test("neither a long page's first part nor a collected list swallows a change elsewhere", async () => {
  await on.rig.set("limits.reply_tokens", 1000);
  const rows = Array.from({ length: 400 }, (_, at) => `<div style="height: 2px; font-size: 4px">Row ${at}</div>`).join(
    "",
  );
  const { tab, run } = await open(
    `<div id=list style="height: 500px; overflow: auto">${rows}</div><p id=total>Total: $12</p>`,
  );
  await run(`total.textContent = "Total: $1,200"`);
  assert.match(await tab.read(), /new further down.*\n\+ Total: \$1,200\n/);
  await run(`total.textContent = "Total: $9"`);
  assert.match(
    await tab.must("scroll", { target: "css=#list", collect: true }),
    /new outside the list.*\n\+ Total: \$9\n/,
  );
});

test("a pause in the middle of typing says how far it got", async () => {
  let pausing;
  on.site.route("/third", async (_, response) => {
    pausing = on.rig.must("pause");
    await pausing;
    response.end();
  });
  const { tab, run } = await open(`<input aria-label=City id=city oninput="if (value.length == 3) {
    const request = new XMLHttpRequest(); request.open('GET', '/third', false); request.send() }">`);
  const { text } = await tab.call("type_text", { target: "text=City", text: "Lisbon old town", submit: true });
  await pausing;
  assert.match(text, /^paused: .*stopped after (2 or )?3 of 15 characters/);
  assert.doesNotMatch(text, /call again/i);
  assert.equal((await run("city.value")).result.value, "Lis");
});
