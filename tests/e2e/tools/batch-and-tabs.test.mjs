// Many agents and profiles: names, groups, windows and batches.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { deferred } from "../../support/deferred.mjs";
import { startRig, tokens, until, useRig } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { cursorIn, tabIn } from "../../support/outline.mjs";
import { debuggedTabs, timesWoken } from "../../support/running.mjs";
import { answer } from "../../support/user.mjs";

/** What the browser itself says of the tabs at these URLs. */
const placesOf = (browser, urls) =>
  browser.inWorker(`Promise.all(${JSON.stringify(urls)}.map(async (url) => {
    const [{ windowId, groupId, active, index }] = await chrome.tabs.query({ url });
    const { title, color } = groupId < 0 ? {} : await chrome.tabGroups.get(groupId);
    return { windowId, groupId, active, index, title, color };
  }))`);

describe("in one browser", () => {
  const on = useRig();

  test("one agent's calls wake no thread of another's server", async () => {
    await on.rig.set("limits.reply_tokens", 200);
    const idle = await on.rig.agent("idle");
    await idle.must("list_tabs");
    const before = timesWoken(idle.pid);

    const calls = 40;
    for (let call = 0; call < calls; call++) await on.agent.must("list_tabs");

    assert.ok(timesWoken(idle.pid) - before < calls / 2);
  });

  test("two clients at once get their own replies, cursors and changes", async () => {
    await on.rig.set("limits.reply_tokens", 200);
    const agents = [on.agent, await on.rig.agent("second")];
    const names = ["apple", "pear"];
    const tabs = await Promise.all(agents.map((agent, index) => agent.open(`<p>${names[index]}</p>`.repeat(150))));

    const reads = await Promise.all(tabs.map((tab) => Promise.all([1, 2, 3, 4, 5].map(() => tab.read()))));

    for (const [index, texts] of reads.entries()) {
      for (const text of texts)
        assert.deepEqual([text.includes(names[index]), text.includes(names[1 - index])], [true, false]);
    }
    assert.ok((await agents[1].call("read_page", { tab: tabs[0].id, cursor: cursorIn(reads[0][4]) })).failed);
    const mine = await on.agent.open(`<button onclick="this.after(' Done')">Go</button>`);
    await agents[1].must("read_page", { tab: mine.id });
    await mine.must("click", { target: "text=Go" });
    assert.match(await agents[1].must("read_page", { tab: mine.id, mode: "changes" }), /^\+ .*Done/m);
    assert.match(await mine.read({ mode: "changes" }), /no change/);
    await agents[1].close();
  });

  test("twenty runs of an agent leave one group and no debugger, and never move the user's tab", async () => {
    const { rig, site } = on;
    const users = site.page("<button>Mine</button>");
    await rig.browser.openAsUser(users);
    const [before] = await placesOf(rig.browser, [users]);
    const urls = [];
    const run = async (number) => {
      const agent = await rig.agent("runner");
      const url = site.page("<button>Go</button>");
      const tab = await agent.open(url);
      if (number % 4 === 0) urls.push(url);
      else await tab.must("close_tab");
      if (number === 7) await (await agent.userTab(users)).must("screenshot");
      if (number === 11) await (await agent.userTab(users)).must("click", { target: "text=Mine" });
      await agent.close();
    };

    for (let number = 0; number < 20; number += 2) await Promise.all([run(number), run(number + 1)]);

    const places = await placesOf(rig.browser, urls);
    assert.deepEqual(new Set(places.map((place) => `${place.title} ${place.groupId}`)).size, 1);
    assert.equal(
      await rig.browser.inWorker(`chrome.tabGroups.query({ title: "runner" }).then((all) => all.length)`),
      1,
    );
    assert.deepEqual(await placesOf(rig.browser, [users]), [before]);
    await until(async () => (await debuggedTabs(rig.browser)).length === 0);
  });

  test("arrange_tabs groups, moves, focuses and ungroups, and the list shows it", async () => {
    const { rig, site, agent } = on;
    const urls = [site.page("<title>One</title>"), site.page("<title>Two</title>")];
    const tabs = [(await agent.open(urls[0])).id, (await agent.open(urls[1])).id];
    const arrange = (action, more) => agent.must("arrange_tabs", { action, tabs, ...more });
    const places = async (key) => (await placesOf(rig.browser, urls)).map((place) => place[key]);
    const [home] = await places("windowId");

    assert.match(await arrange("group", { title: 'R&D "1"', color: "red" }), /^grouped\ntab .* group="R&D \\"1\\""/);
    assert.deepEqual(
      [await places("title"), await places("color")],
      [
        ['R&D "1"', 'R&D "1"'],
        ["red", "red"],
      ],
    );
    assert.deepEqual((await agent.must("list_tabs", { query: "r&d" })).split("\n").map(tabIn), tabs);
    const { groups } = JSON.parse(await rig.must("call", "list_tabs", "--json"));
    assert.deepEqual(groups, [{ title: 'R&D "1"', color: "red", browser: rig.browser.id, window: 1, tabs }]);

    assert.match(await arrange("move", { window: "new" }), /window=2 .*\n.* window=2 /);
    const [first, second] = await places("windowId");
    assert.ok(first === second && first !== home);
    assert.deepEqual(await places("title"), ['R&D "1"', 'R&D "1"']);
    await arrange("move", { window: 1 });
    assert.deepEqual(await places("windowId"), [home, home]);
    assert.match(
      (await agent.call("arrange_tabs", { action: "move", tabs, window: 2 })).text,
      /^bad_request: .*no such window/,
    );

    await arrange("focus", { tabs: [tabs[0]] });
    assert.equal(await rig.browser.activeUrl(), urls[0]);
    await arrange("ungroup");
    assert.deepEqual(await places("groupId"), [-1, -1]);
  });

  test("arrange_tabs does nothing if one of its tabs is blocked, leased, gone or not yet asked about", async () => {
    const { rig, site, agent } = on;
    const urls = [site.page("Free"), site.page("Other", { host: "other.test" })];
    const rival = await rig.agent("rival");
    const [free, other] = [await agent.open(urls[0]), await rival.open(urls[1])];
    const group = (last) => agent.call("arrange_tabs", { action: "group", title: "New", tabs: [free.id, last] });

    assert.equal((await group(other.id)).code, "tab_busy");
    await other.must("release_tab");
    assert.equal((await group("t0")).code, "no_such_tab");
    await rig.set("sites", { mode: "ask", write: ["127.0.0.1"] });
    const { request, reply } = await answer(rig, group(other.id), "deny");
    assert.deepEqual([request.site.includes("other.test"), reply.code], [true, "denied"]);
    await rig.set("sites", { mode: "all", blocked: ["other.test"] });
    assert.equal((await group(other.id)).code, "site_blocked");

    assert.deepEqual(
      (await placesOf(rig.browser, urls)).map((place) => place.title),
      ["agent", "rival"],
    );
    await rival.close();
  });

  test("a batch opens a tab, works in it as $1, reports each step, and runs once for its request_id", async () => {
    const book = ledger(on.site);
    const click = (name, more) => ({ tool: "click", args: { tab: "$1", target: `text=${name}` }, ...more });
    const calls = [
      { tool: "open_tab", args: { url: book.url }, expect: "Pay" },
      click("Pay"),
      { tool: "arrange_tabs", args: { action: "ungroup", tabs: ["$1"] } },
      click("Ship", { expect: "Never there" }),
      click("Sign"),
    ];
    const steps = [];
    const onprogress = ({ progress, total, message }) => steps.push(`${progress}/${total} ${message}`);
    const send = () =>
      on.agent.client.callTool({ name: "batch", arguments: { calls, request_id: "plan" } }, undefined, { onprogress });

    const accounts = [(await send()).content[0].text, (await send()).content[0].text];

    const ran = [
      "step 1 open_tab done",
      "step 2 click done",
      "step 3 arrange_tabs done",
      "step 4 click ran, but not as expected",
    ];
    // The SDK drops a notification that arrives together with its request's answer.
    assert.deepEqual(
      steps.slice(0, 3),
      ran.slice(0, 3).map((line, index) => `${index + 1}/5 ${line}`),
    );
    for (const text of accounts) assert.deepEqual(text.match(/^step .*/gm), [...ran, "step 5 click not run"]);
    assert.deepEqual(book.written, ["Pay", "Ship"]);
  });

  test("a cancelled batch runs no further step, and its request_id takes it up where it stopped", async () => {
    const book = ledger(on.site);
    const tab = await on.agent.open(book.url);
    const calls = ["Pay", "Ship"].map((name) => ({ tool: "click", args: { tab: tab.id, target: `text=${name}` } }));
    const batch = { calls, request_id: "cancelled" };
    const [held, stop] = [book.hold(), new AbortController()];
    const running = on.agent.client.callTool({ name: "batch", arguments: batch }, undefined, { signal: stop.signal });
    await held.arrived;

    stop.abort();
    await assert.rejects(running);
    await on.agent.must("status");
    held.release();

    await tab.must("click", { target: "text=Sign" });
    assert.deepEqual(book.written, ["Pay", "Sign"]);
    assert.match(await on.agent.must("batch", batch), /^step 1 click done[\s\S]*^step 2 click done/m);
    assert.deepEqual(book.written, ["Pay", "Sign", "Ship"]);
  });

  test("a batch that is sent again tells the writes that ran, though the page no longer shows what it expected", async () => {
    const tab =
      await on.agent.open(`<p id=step></p><button onclick="hit('next'); step.textContent = 'Review'">Next</button>
      <button onclick="hit('pay'); step.textContent = 'Paid'">Pay</button>`);
    const call = (tool, args, expect) => ({ tool, args: { tab: tab.id, ...args }, expect });
    const calls = [
      call("click", { target: "text=Next" }, "Review"),
      call("wait_for", { text: "Review", timeout_ms: 100 }),
      call("click", { target: "text=Pay" }, "Paid"),
    ];
    const send = async () => (await on.agent.must("batch", { calls, request_id: "twice" })).match(/^step .*/gm);

    const accounts = [await send(), await send()];

    for (const account of accounts)
      assert.deepEqual(account, ["step 1 click done", "step 2 wait_for done", "step 3 click done"]);
    await on.site.saw("pay");
    assert.deepEqual(on.site.hits, ["next", "pay"]);
  });

  test("with keep_going a batch goes on after a failure, and long replies share its budget", async () => {
    const book = ledger(on.site);
    const [tab, long] = [await on.agent.open(book.url), await on.agent.open("word ".repeat(5000))];
    await on.rig.set("limits.reply_tokens", 600);
    const read = { tool: "read_page", args: { tab: long.id } };
    const click = (target) => ({ tool: "click", args: { tab: tab.id, target } });

    const { code, text } = await on.agent.call("batch", {
      calls: [click("css=#none"), read, read, click("text=Ship")],
      keep_going: true,
    });

    assert.equal(code, "no_such_target");
    assert.match(
      text,
      /^step 1 click failed.*(^step . read_page done.*word word.*^note: cut to fit.*){2}^step 4 click done/ms,
    );
    assert.ok(tokens(text) <= 600, text);
    assert.deepEqual(book.written, ["Ship"]);
  });

  test("the ten steps of a parallel batch are all under way at once", async () => {
    const all = deferred();
    let waiting = 0;
    on.site.route("/barrier", async (request, response) => {
      if (++waiting === 10) all.resolve();
      await all.promise;
      response.writeHead(200, { "content-type": "text/html" }).end(`<h1>${request.url}</h1>`);
    });
    // The browser opens six connections to a host at most.
    const urls = Array.from({ length: 10 }, (_, index) => on.site.url(`/barrier?${index}`, `${index % 2}.wide.test`));

    const opened = await on.agent.must("batch", {
      parallel: true,
      calls: urls.map((url) => ({ tool: "open_tab", args: { url } })),
    });
    const calls = opened.match(/^tab \S+/gm).map((line) => ({ tool: "read_page", args: { tab: tabIn(line) } }));
    const read = await on.agent.must("batch", { parallel: true, calls });

    assert.deepEqual(
      read.match(/^# .*/gm),
      urls.map((_, index) => `# /barrier?${index}`),
    );
  });
});

test("profiles are listed by the user's names for them, and a call says which it chose", async (t) => {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  const browsers = {};
  for (const name of ["Work", "Privé"]) {
    const profile = `folder ${Object.keys(browsers).length}`;
    mkdirSync(join(rig.home, profile, "Default"), { recursive: true });
    const named = { name, is_using_default_name: false };
    writeFileSync(
      join(rig.home, profile, "Local State"),
      JSON.stringify({ profile: { info_cache: { Default: named } } }),
    );
    writeFileSync(
      join(rig.home, profile, "Default/Preferences"),
      JSON.stringify({ profile: { name, using_default_name: false } }),
    );
    browsers[name] = await rig.startBrowser({ profile });
  }
  const agent = await rig.agent();
  const holders = async (url) => {
    const has = async ([name, browser]) => (await browser.pages()).filter((page) => page.url === url).map(() => name);
    return (await Promise.all(Object.entries(browsers).map(has))).flat();
  };

  const status = await agent.must("status");
  for (const [name, { id }] of Object.entries(browsers))
    assert.match(status, RegExp(`^browser ${id} "${name} \\(Chromium \\d+\\)"$`, "m"));

  const guess = { url: rig.site.page("Guess"), request_id: "guess" };
  const [, chosen] = /^note: this is browser \S+ "(\S+) .*`browser` picks another$/m.exec(
    await agent.must("open_tab", guess),
  );
  const other = chosen === "Work" ? "Privé" : "Work";
  const [named, next] = [rig.site.page("Named"), rig.site.page("Next")];
  assert.doesNotMatch(await agent.must("open_tab", { url: named, browser: other.toUpperCase() }), /note:/);
  assert.match(await agent.must("open_tab", { url: next }), RegExp(`"${other} `));
  await agent.must("open_tab", guess);
  assert.deepEqual(await Promise.all([guess.url, named, next].map(holders)), [[chosen], [other], [other]]);

  const brand = /\((Chromium \d+)\)/.exec(status)[1];
  assert.match((await agent.call("open_tab", { url: next, browser: brand })).text, /^bad_request: several .*Work.*/);
  assert.match((await agent.call("open_tab", { url: next, browser: "School" })).text, /^bad_request: no such .*Privé/);

  const close = { tab: (await agent.userTab(guess.url)).id, request_id: "close" };
  assert.deepEqual(
    [await agent.must("close_tab", close), await agent.must("close_tab", close)],
    Array(2).fill(`closed ${close.tab}`),
  );
  const last = { url: rig.site.page("Last"), request_id: "last" };
  assert.match(await agent.must("open_tab", last), RegExp(`"${chosen} `));
  await browsers[chosen].stop();
  delete browsers[chosen];
  assert.match((await agent.call("open_tab", last)).text, /^not_connected: .*may have run there/);
  assert.deepEqual(await holders(last.url), []);
  assert.match(await agent.must("open_tab", { url: last.url }), RegExp(`^note: this is browser \\S+ "${other} `, "m"));
});
