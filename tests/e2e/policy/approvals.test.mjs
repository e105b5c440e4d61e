import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterEach, test } from "node:test";
import { deferred } from "../../support/deferred.mjs";
import { startRig, until, useRig } from "../../support/index.mjs";
import { start } from "../../support/process.mjs";
import { answer, everythingStored, waiting } from "../../support/user.mjs";

const on = useRig({ guards: false });
afterEach(() => rmSync(join(on.rig.env.TABREIN_HOME, "state/grants.json"), { force: true }));
const SHOP = `<input aria-label=Note id=n><button id=b onclick="hit(textContent + n.value)">Pay</button>`;
const siteOf = (host) => new URL(on.site.url("/", host)).host;
const pay = (tab) => tab.call("click", { target: "text=Pay" });

async function usersTab(host, html = SHOP, agent = on.agent) {
  const url = on.site.page(html, { host });
  const page = await on.rig.browser.openAsUser(url);
  return Object.assign(await agent.userTab(url), { page });
}

test("in manual mode each write waits for the user, who is told the agent, the site and the action", async () => {
  const tab = await usersTab("shop.test");
  await on.rig.set("approvals", "manual");
  await tab.read();
  const fill = tab.call("fill_form", {
    fields: [{ target: "text=Note", value: " once" }],
    submit: await tab.ref("button", "Pay"),
  });
  const { request, reply } = await answer(on.rig, fill);
  const summary = 'set the field "Note" to " once", then click the button "Pay"';
  assert.deepEqual(request, { ...request, agent: "agent", site: siteOf("shop.test"), tool: "fill_form", summary });
  assert.equal(reply.failed, false);
  assert.equal((await answer(on.rig, pay(tab), "deny")).reply.code, "denied");
  assert.deepEqual(on.site.hits, ["Pay once"]);
  assert.equal((await on.rig.cli("approve", request.id)).status, 1);
});

test("an approval is for what was shown: if the page changes meanwhile, the user is asked again", async () => {
  const tab = await usersTab("shop.test");
  await on.rig.set("approvals", "manual");
  const click = pay(tab);
  const [first] = await until(async () => (await waiting(on.rig)).length > 0 && waiting(on.rig));
  await tab.page.evaluate(`b.textContent = "Pay everything"`);
  await on.rig.must("approve", first.id);
  assert.match((await answer(on.rig, click, "deny")).request.summary, /Pay everything/);
  assert.deepEqual(on.site.hits, []);
});

test("an unanswered call says so; a late approval runs nothing, and lets one retry through", async (context) => {
  const rig = await startRig({ timeouts: { approval: 2 } });
  context.after(() => rig.close());
  const tab = await (await rig.agent()).open(SHOP);
  await rig.set("approvals", "manual");
  // A call that is slow to start leaves the answer for the next one.
  const retry = () => until(() => pay(tab).then((reply) => reply.code !== "approval_pending" && reply));

  assert.equal((await pay(tab)).code, "approval_pending");
  const [request, ...others] = await waiting(rig);
  await rig.must("approve", request.id);
  await tab.read();
  assert.deepEqual([others, rig.site.hits], [[], []]);
  assert.equal((await retry()).failed, false);

  assert.equal((await pay(tab)).code, "approval_pending");
  await rig.must("deny", (await waiting(rig))[0].id);
  assert.equal((await retry()).code, "denied");
  assert.deepEqual(rig.site.hits, ["Pay"]);
});

test("ask mode asks once for each agent and site, apart for reading and writing", async (context) => {
  const tab = await usersTab(
    "ask.test",
    `${SHOP}<iframe src="${on.site.page("Framed", { host: "frame.test" })}"></iframe>`,
  );
  await on.rig.set("sites.mode", "ask");
  const [{ request, reply }, second] = await Promise.all([
    answer(on.rig, tab.call("read_page")),
    tab.call("find", { query: "Pay" }),
  ]);
  assert.match(request.summary, /^read pages on this site/);
  assert.match(reply.text + second.text, /was not read.*1 match/s);
  assert.equal(
    (await answer(on.rig, tab.call("read_page", { mode: "frames" }))).request.site.includes("frame.test"),
    true,
  );
  assert.match(await tab.read(), /Framed/);
  assert.match((await answer(on.rig, pay(tab))).request.summary, /^read and act on pages.*click the button "Pay"/);
  await tab.must("click", { target: "text=Pay" });
  const other = await on.rig.agent("other");
  context.after(() => other.close());
  assert.equal((await answer(on.rig, other.call("read_page", { tab: tab.id }), "deny")).reply.code, "denied");
  assert.deepEqual(on.site.hits, ["Pay", "Pay"]);
});

test("a protected tool asks in auto mode too, until the user says always, and again once that is revoked", async () => {
  const tab = await usersTab("shop.test");
  await on.rig.set("protected", ["click"]);
  await tab.must("hover", { target: "text=Pay" });
  await answer(on.rig, pay(tab), "approve", "--always");
  await tab.must("click", { target: "text=Pay" });
  assert.equal(await on.rig.must("grants"), `agent\t${siteOf("shop.test")}\tuse “Click”\tuntil you revoke it`);
  await on.rig.must("revoke", "agent", siteOf("shop.test"));
  await answer(on.rig, pay(tab), "deny");
  assert.deepEqual(on.site.hits, ["Pay", "Pay"]);
  assert.match((await on.rig.cli("settings", "set", "protected", '["clik"]')).stderr, /clik/);
});

test("in plan mode a batch is approved once, as a whole, but a dialog still asks", async () => {
  await on.rig.set("approvals", "plan");
  const calls = [
    { tool: "open_tab", args: { url: on.site.page(`${SHOP}<button onclick="hit(confirm('Sure?'))">Wipe</button>`) } },
    { tool: "type_text", args: { tab: "$1", target: "text=Note", text: " now" } },
    { tool: "click", args: { tab: "$1", target: "text=Pay" }, expect: "Note" },
    { tool: "click", args: { tab: "$1", target: "text=Wipe" } },
  ];
  const { request, reply } = await answer(on.rig, on.agent.call("batch", { calls }));
  assert.match(request.summary, /^1\. open http.*\n2\. type .* into "Note"\n3\. click "Pay"\n4\. click "Wipe"$/);
  assert.equal(request.can_always, false);
  assert.equal(reply.text.match(/^step \d \w+ done$/gm).length, 3);
  assert.match(reply.text, /^step 4 click held by a dialog$/m);
  const tab = /^tab (\S+)/m.exec(reply.text)[1];
  const accept = on.agent.call("batch", { calls: [{ tool: "handle_dialog", args: { tab, accept: true } }] });
  await answer(on.rig, Promise.race([accept, until(async () => (await waiting(on.rig))[0]?.tool === "handle_dialog")]));
  assert.equal((await answer(on.rig, accept, "deny")).reply.code, "denied");
  assert.deepEqual(on.site.hits, ["Pay now"]);
});

test("a batch says which steps ran, checks each step's site, and runs nothing if a step is malformed", async () => {
  const [tab, blocked] = [await usersTab("shop.test"), await usersTab("bank.test")];
  await on.rig.set("sites.blocked", ["bank.test"]);
  const click = ({ id }) => ({ tool: "click", args: { tab: id, target: "text=Pay" } });
  const batch = (calls, more) => on.agent.call("batch", { calls, ...more });
  assert.match(
    (await batch([click(tab), { tool: "click", args: { tab: tab.id } }])).text,
    /^bad_request: no step ran, because of call 2/,
  );
  assert.equal((await batch([click(tab)], { if_revision: "000000" })).code, "page_changed");
  assert.deepEqual(on.site.hits, []);
  const more = { if_revision: /rev=(\w+)/.exec(await tab.read())[1], request_id: "one" };
  for (const _ of [1, 2]) {
    const { text } = await batch([click(tab), click(blocked), click(tab)], more);
    assert.match(text, /^site_blocked: .*step 1 click done.*step 2 click failed.*step 3 click not run$/s);
  }
  assert.deepEqual(on.site.hits, ["Pay"]);
  assert.match((await batch([click(tab), click(blocked), click(tab)], { parallel: true })).text, /step 3 click done/);
});

test("ask_user hands over, and returns the answer", async () => {
  const tab = await usersTab("login.test");
  const { request, reply } = await answer(
    on.rig,
    tab.call("ask_user", { message: "Which card?" }),
    "approve",
    "--answer",
    "The blue one",
  );
  assert.deepEqual(
    [request.summary, request.site, reply.text],
    ["Which card?", siteOf("login.test"), 'the user answered "The blue one"'],
  );
  assert.equal((await answer(on.rig, on.agent.call("ask_user", { message: "Sign in" }), "deny")).reply.code, "denied");
});

test("a pause withdraws what is waiting", async () => {
  const question = on.agent.call("ask_user", { message: "Still there?" });
  await until(async () => (await waiting(on.rig)).length > 0);
  await on.rig.must("pause");
  assert.equal((await question).code, "paused");
  assert.deepEqual(await waiting(on.rig), []);
});

test("the activity log is live, and tells who did what where, without any content", async (context) => {
  const tab = await usersTab("log.test", "<input aria-label=Diary>");
  const follower = await start(on.rig.binary, ["activity", "--json", "--follow"], {
    env: on.rig.env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  context.after(() => follower.stop());
  const events = [];
  createInterface({ input: follower.child.stdout }).on("line", (line) => events.push(JSON.parse(line)));
  await until(() => events.length > 0);
  await tab.must("type_text", { target: "text=Diary", text: "Dear reader" });
  await tab.call("click", { target: "at=99999,1" });
  await until(() => events.at(-1).tool === "click");
  const told = events.slice(-2).map(({ agent, tool, site, outcome }) => [agent, tool, site, outcome].join(" "));
  assert.deepEqual(told, [
    `agent type_text ${siteOf("log.test")} ok`,
    `agent click ${siteOf("log.test")} no_such_target`,
  ]);
  assert.ok(Date.parse(events.at(-1).time) > 0);
  assert.deepEqual(JSON.parse(await on.rig.must("activity", "--json")), events);
  assert.doesNotMatch(everythingStored(on.rig), /Diary|Dear reader/);
});

test("after always, the user is not asked again, even when the browser and the agent have restarted", async () => {
  await on.rig.set("sites.mode", "ask");
  const url = on.site.page(SHOP, { host: "always.test" });
  await answer(on.rig, on.agent.call("open_tab", { url }), "approve", "--always");
  await on.rig.browser.stop();
  on.rig.browser = await on.rig.startBrowser();
  const tab = await (await on.rig.agent()).open(url);
  await tab.must("click", { target: "text=Pay" });
  await on.site.saw("Pay");
});

test("a write that waited behind a navigation is judged on the site where it would run", async () => {
  const { rig, site } = on;
  const tab = await usersTab("trusted.test");
  await rig.set("protected", ["click"]);
  await answer(rig, pay(tab), "approve", "--always");
  await site.saw("Pay");
  const [asked, released] = [deferred(), deferred()];
  site.route("/held", async (_, response) => {
    asked.resolve();
    await released.promise;
    response.writeHead(302, { location: site.page(SHOP, { host: "other.test" }) }).end();
  });
  const leaving = tab.call("navigate", { url: site.url("/held", "trusted.test") });
  await asked.promise;

  const paying = tab.call("click", { target: "at=1,1" });
  await on.agent.must("list_tabs");
  released.resolve();

  const { request, reply } = await answer(rig, paying, "deny");
  assert.deepEqual([request.site, reply.code, (await leaving).failed], [siteOf("other.test"), "denied", false]);
});

test("a plan is shown as it will run, whatever form its arguments came in", async () => {
  const tab = await usersTab("shop.test");
  await on.rig.set("approvals", "plan");
  const calls = [{ tool: "type_text", args: { tab: tab.id, target: "text=Note", text: 5000, submit: "true" } }];

  const { request } = await answer(on.rig, on.agent.call("batch", { calls }), "deny");

  assert.equal(request.summary, '1. type "5000" into the field "Note", and press Enter');
});
