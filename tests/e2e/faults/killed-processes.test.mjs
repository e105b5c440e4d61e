// Each part of the chain is killed or stopped, idle and in the middle of a write. The page's server keeps the count.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { openPopup } from "../../support/extension-page.mjs";
import { startRig, until, useRig } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { refIn } from "../../support/outline.mjs";
import { debuggedTabs, hostsOf, processesOf, socketsOf } from "../../support/running.mjs";

const PAY = { target: "text=Pay" };
const SHIP = { target: "text=Ship" };

describe("in one browser", () => {
  const on = useRig();
  const endings = {
    "the worker is killed": (rig) => rig.browser.killWorker(),
    "the host is killed": (_, host) => process.kill(host, "SIGKILL"),
    "the host is told to end": (_, host) => process.kill(host, "SIGTERM"),
  };
  /** Nothing here touches the browser, since any event in it would wake the worker. */
  async function end(ending) {
    const { rig } = on;
    const [host] = hostsOf(rig);
    // Without the alarm, which would bring the worker back within half a minute, only the quick way is left.
    await rig.browser.inWorker("chrome.alarms.clearAll()");
    await ending(rig, host);
    await until(() => hostsOf(rig).some((pid) => pid !== host));
    assert.equal(socketsOf(rig).length, 1);
  }

  for (const [name, ending] of Object.entries(endings)) {
    test(`when ${name} while idle, handles and requests hold, and no old ref names something new`, async () => {
      const book = ledger(on.site);
      const tab = await on.agent.open(book.url);
      const pay = { target: refIn(tab.opening, "button", "Pay"), request_id: `idle: ${name}` };
      const outcome = await tab.must("click", pay);

      await end(ending);

      await until(async () => (await debuggedTabs(on.rig.browser)).length === 0);
      assert.equal(await tab.must("click", pay), outcome);
      assert.equal((await tab.call("click", { ...pay, ...SHIP })).code, "bad_request");
      await tab.read();
      assert.equal((await tab.call("click", { target: pay.target })).code, "stale_ref");
      assert.doesNotMatch(await tab.must("click", SHIP), /DOM events/);
      assert.deepEqual(book.written, ["Pay", "Ship"]);
    });

    test(`when ${name} in the middle of a click, it is not repeated, and what waited never runs`, async () => {
      const book = ledger(on.site);
      const tab = await on.agent.open(book.url);
      const held = book.hold();
      const pay = { ...PAY, request_id: `busy: ${name}` };
      const calls = [tab.call("click", pay), tab.call("click", { target: "text=Sign" })];
      await held.arrived;

      await end(ending);
      held.release();

      assert.equal((await calls[0]).code, "outcome_unknown");
      assert.ok((await calls[1]).failed);
      assert.equal((await tab.call("click", pay)).code, "outcome_unknown");
      const rival = await on.rig.agent("rival");
      await rival.must("click", { tab: tab.id, ...SHIP });
      await rival.close();
      assert.deepEqual(book.written, ["Pay", "Ship"]);
    });
  }

  test("a share, an exclusion and an agent's own tab outlast the worker", async () => {
    const { rig, site, agent } = on;
    const own = await agent.open("Mine");
    const hidden = await agent.open("<title>Hidden</title>");
    await hidden.must("release_tab", { exclude: true });
    const url = site.page("<title>Shared</title>Shared with you");
    await rig.browser.openAsUser(url);
    const popup = await openPopup(rig.browser);
    await popup.click("Share this tab");
    await popup.shows("Stop sharing");
    await rig.browser.cdp("Target.closeTarget", { targetId: popup.targetId });

    await end(endings["the worker is killed"]);

    assert.doesNotMatch(await agent.must("list_tabs"), /Hidden/);
    await rig.set("writes", false);
    await rig.set("browse_without_writes", true);
    await own.must("close_tab");
    await rig.set("sites.mode", "shared");
    assert.match(await (await agent.userTab(url)).read(), /Shared with you/);
  });

  const deaths = {
    "is killed": (agent) => process.kill(agent.pid, "SIGKILL"),
    "loses its client": (agent) => agent.close(),
  };
  for (const [name, death] of Object.entries(deaths)) {
    test(`when the MCP server ${name}, its queued write is dropped, and its lease and debugger go`, async () => {
      const book = ledger(on.site);
      const doomed = await on.rig.agent("doomed");
      const tab = await doomed.open(book.url);
      const held = book.hold();
      const pay = { tab: tab.id, ...PAY, request_id: name };
      for (const args of [pay, { tab: tab.id, target: "text=Sign" }]) doomed.call("click", args).catch(() => {});
      await held.arrived;

      await death(doomed);
      await until(async () => !(await on.agent.must("list_tabs")).includes("holder="));
      held.release();

      await until(async () => !(await debuggedTabs(on.rig.browser)).includes(book.url));
      const successor = await on.rig.agent("doomed");
      await successor.call("click", pay);
      await successor.must("click", { tab: tab.id, ...SHIP });
      await successor.close();
      assert.deepEqual(book.written, ["Pay", "Ship"]);
    });
  }

  test("an MCP server that is stopped in the middle of a click holds up nobody, and gets its answer later", async () => {
    const [book, othersBook] = [ledger(on.site), ledger(on.site, { host: "other.test" })];
    const sleeper = await on.rig.agent("sleeper");
    const [tab, othersTab] = [await sleeper.open(book.url), await on.agent.open(othersBook.url)];
    const held = book.hold();
    const paying = tab.must("click", PAY);
    await held.arrived;

    process.kill(sleeper.pid, "SIGSTOP");
    held.release();
    await othersTab.must("click", SHIP).finally(() => process.kill(sleeper.pid, "SIGCONT"));

    await paying;
    await sleeper.close();
    assert.deepEqual([book.written, othersBook.written], [["Pay"], ["Ship"]]);
  });

  test("a client that sends garbage or a giant frame, or never reads, harms nobody else", async () => {
    const book = ledger(on.site);
    const tab = await on.agent.open(book.url);
    const hosts = hostsOf(on.rig);
    const frame = (length, body) => Buffer.concat([Buffer.from(new Uint32Array([length]).buffer).reverse(), body]);
    const message = (id, body) => {
      const json = Buffer.from(JSON.stringify({ id, body }));
      return frame(json.length, json);
    };
    const open = async (bytes) => {
      const socket = connect(join(on.rig.env.TABREIN_HOME, "sockets", socketsOf(on.rig)[0])).on("error", () => {});
      await once(socket, "connect");
      on.rig.onClose(() => socket.destroy());
      socket.write(bytes);
      return socket;
    };

    const giant = Buffer.alloc(9 << 20, " ");
    for (const bytes of [frame(3, Buffer.from([0xff, 0, 1])), frame(0xffffffff, giant), frame(giant.length, giant)]) {
      const socket = await open(bytes);
      await new Promise((closed) => socket.resume().on("close", closed));
    }
    await open(frame(1000, Buffer.from("half a fr")));
    const requests = Array.from({ length: 20_000 }, (_, id) => message(id + 1, ["status", "watch", "ping"][id % 3]));
    const deaf = (await open(Buffer.concat(requests))).pause();
    const [answer] = await once(await open(message(7, { from_the_future: {} })), "data");

    assert.match(String(answer), /"id":7.*older than this client.*tabrein install/);
    await tab.must("click", PAY);
    assert.deepEqual([book.written, hostsOf(on.rig)], [["Pay"], hosts]);
    deaf.destroy();
  });
});

// Each of these spends its time waiting for a part that has stopped.
describe("with a browser of its own", { concurrency: true }, () => {
  async function ownRig(t, options) {
    const rig = await startRig(options);
    t.after(() => rig.close());
    return rig;
  }

  for (const part of ["host", "browser"]) {
    test(`a ${part} that is stopped holds up no other profile, and no write runs twice or late`, async (t) => {
      // In the order of the defaults: a write that has waited for `queue` is dropped before its client gives up.
      const rig = await ownRig(t, { timeouts: { browser: 5, queue: 7, host: 8 } });
      const pid = part === "host" ? hostsOf(rig)[0] : rig.browser.pid;
      const other = await rig.startBrowser({ profile: "other" });
      const [book, othersBook] = [ledger(rig.site), ledger(rig.site)];
      await rig.browser.openAsUser(book.url);
      await other.openAsUser(othersBook.url);
      const agent = await rig.agent();
      const [tab, othersTab] = [await agent.userTab(book.url), await agent.userTab(othersBook.url)];
      const held = book.hold();
      const pay = { ...PAY, request_id: "stopped" };
      const paying = tab.call("click", pay);
      await held.arrived;

      process.kill(pid, "SIGSTOP");
      const waiting = [paying, tab.call("click", { target: "text=Sign" }), tab.call("read_page")];
      await othersTab.must("click", SHIP);
      const list = await agent.must("list_tabs");
      const [paid, signed, read] = await Promise.all(waiting);
      process.kill(pid, "SIGCONT");
      held.release();

      assert.ok(list.includes(othersBook.url) && !list.includes(book.url), list);
      assert.match(list, /^note: a browser's tabs are missing: .* stopped answering/m);
      assert.deepEqual([paid.code, signed.failed, read.code], ["outcome_unknown", true, "not_connected"]);
      await tab.call("click", pay);
      await tab.must("click", SHIP);
      assert.deepEqual([book.written, othersBook.written], [["Pay", "Ship"], ["Ship"]]);
    });
  }

  test("when the browser is killed in the middle of a click, nothing is left, and nothing runs again", async (t) => {
    const rig = await ownRig(t);
    const agent = await rig.agent();
    const book = ledger(rig.site);
    const opening = { url: book.url, request_id: "open" };
    const ref = refIn(await agent.must("open_tab", opening), "button", "Pay");
    const tab = await agent.userTab(book.url);
    const hiddenUrl = rig.site.page("<title>Hidden</title>");
    await (await agent.open(hiddenUrl)).must("release_tab", { exclude: true });
    await until(() => rig.browser.inWorker("chrome.storage.local.get('hidden').then(({ hidden }) => hidden?.length)"));
    const held = book.hold();
    const paying = tab.call("click", { target: ref, request_id: "pay" });
    await held.arrived;

    process.kill(rig.browser.pid, "SIGKILL");
    assert.equal((await paying).code, "outcome_unknown");
    await agent.close();
    await until(() => processesOf(rig).length === 0);
    assert.deepEqual(socketsOf(rig), []);

    const restarted = await rig.startBrowser();
    const again = await rig.agent();
    // As the browser does when the user has it restore its tabs.
    for (const url of [book.url, hiddenUrl]) await restarted.openAsUser(url);
    assert.match(await again.must("open_tab", opening), /has run already/);
    const restored = await again.userTab(book.url);
    await restored.read();
    assert.equal((await again.call("click", { tab: tab.id, target: ref, request_id: "pay" })).code, "outcome_unknown");
    assert.equal((await again.call("click", { tab: tab.id, ...PAY })).code, "no_such_tab");
    assert.equal((await restored.call("click", { target: ref })).code, "stale_ref");
    assert.doesNotMatch(await again.must("list_tabs"), /Hidden/);
    await restored.must("click", SHIP);
    assert.deepEqual(book.written, ["Pay", "Ship"]);
  });
});
