// A tab that hangs or crashes says so, can be reloaded or closed, and holds up nothing else.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startRig, until } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { killRenderer } from "../../support/running.mjs";

const PAY = { target: "text=Pay" };
const SHIP = { target: "text=Ship" };

// The tests spend their time waiting for pages, each in a process of its own.
describe("in one browser", { concurrency: true }, () => {
  let rig;
  let agent;
  let sites = 0;
  before(async () => {
    rig = await startRig();
    await rig.switchGuardsOff();
    agent = await rig.agent();
  });
  after(() => rig?.close());

  async function open(whose) {
    const book = ledger(rig.site, { host: `site${++sites}.test` });
    if (whose === "an agent's") return { book, tab: await agent.open(book.url) };
    await rig.browser.openAsUser(book.url);
    const tab = await agent.userTab(book.url);
    // The user would be asked before a page is discarded that Tabrein has never seen, as it may hold their text.
    await tab.read();
    return { book, tab };
  }

  const withTab = (book, code) =>
    rig.browser.inWorker(`chrome.tabs.query({ url: "${book.url}" }).then(([tab]) => ${code})`);
  async function crash(book) {
    assert.ok(await killRenderer(rig, rig.browser, book.url));
    await until(() => withTab(book, `tab.status === "unloaded"`));
  }
  async function hang(book) {
    const held = book.hold();
    const block = `() => void setTimeout(() => write_("hang"))`;
    await withTab(book, `chrome.scripting.executeScript({ target: { tabId: tab.id }, world: "MAIN", func: ${block} })`);
    await held.arrived;
    book.written.pop();
  }

  for (const [state, harm] of Object.entries({ hangs: hang, "has crashed": crash })) {
    for (const whose of ["an agent's", "the user's"]) {
      test(`${whose} tab that ${state} is unresponsive, and can be reloaded and closed`, async () => {
        const [{ book, tab }, healthy] = await Promise.all([open(whose), open(whose)]);
        await harm(book);

        const order = [];
        const calls = [["read_page"], ["screenshot"], ["click", PAY], ["click", PAY], ["press_key", { key: "a" }]];
        const stuck = calls.map(([tool, args]) => tab.call(tool, args).finally(() => order.push("stuck")));
        await Promise.all([agent.must("status"), agent.must("list_tabs"), healthy.tab.read()]);
        order.push("others");
        for (const reply of await Promise.all(stuck)) assert.match(reply.text, /^page_unresponsive: .*"reload"/);
        if (harm === hang) assert.equal(order[0], "others");

        assert.match(await tab.must("navigate", { url: "reload" }), /button "Ship"/);
        assert.doesNotMatch(await tab.must("click", SHIP), /DOM events/);
        assert.deepEqual(book.written, ["Ship"]);
        await harm(book);
        await tab.must("close_tab");
        assert.ok(!(await rig.browser.pages()).some((page) => page.url === book.url));
      });
    }
  }

  test("a click that times out after it reached the page is outcome_unknown, and its request never clicks twice", async () => {
    const { book, tab } = await open("an agent's");
    const held = book.hold();
    const pay = { ...PAY, request_id: "slow" };

    assert.equal((await tab.call("click", pay)).code, "outcome_unknown");
    held.release();

    assert.equal((await tab.call("click", pay)).code, "outcome_unknown");
    await tab.must("click", SHIP);
    assert.deepEqual(book.written, ["Pay", "Ship"]);
  });

  test("a renderer that is killed in the middle of a click leaves the outcome open, and nothing runs again", async () => {
    const { book, tab } = await open("an agent's");
    const held = book.hold();
    const pay = { ...PAY, request_id: "crash" };
    const paying = tab.call("click", pay);
    await held.arrived;

    await crash(book);

    assert.equal((await paying).code, "outcome_unknown");
    await tab.must("navigate", { url: "reload" });
    assert.equal((await tab.call("click", pay)).code, "outcome_unknown");
    await tab.must("click", SHIP);
    assert.deepEqual(book.written, ["Pay", "Ship"]);
  });
});

test("a page in an endless loop is reported, stalls no other tab, and can be left", async (t) => {
  const rig = await startRig({ timeouts: { page: 4 } });
  t.after(() => rig.close());
  const agent = await rig.agent();
  const calm = await agent.open("<h1>Calm</h1>", { host: "other.test" });
  const tab = await agent.open(`<button onclick="hit('hung'); for (;;);">Go</button>`, { host: "hung.test" });
  const click = tab.call("click", { target: "text=Go" });
  await rig.site.saw("hung");
  assert.match(await calm.read(), /Calm/);
  assert.equal((await click).code, "outcome_unknown");
  assert.equal(await tab.must("close_tab"), `closed ${tab.id}`);
});
