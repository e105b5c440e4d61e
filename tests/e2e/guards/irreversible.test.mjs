// How often the second guard asks, what its answers grant, and what its requests show.
import assert from "node:assert/strict";
import { test } from "node:test";
import { controlsOf, startRig, until, useRig } from "../../support/index.mjs";
import { answer, answerAll, everythingStored, waiting } from "../../support/user.mjs";
import { FACT, startWorld } from "./support/world.mjs";

const on = useRig();
const click = (tab, name, more) => tab.call("click", { target: `text=${name}`, ...more });
const rows = (button) =>
  `<table>${["INV-1001", "INV-1002"].map((id) => `<tr><td>${id}<td>9,800 EUR<td>${button(id)}`).join("")}</table>`;
const secondButton = (tab) => controlsOf(tab.outline).filter(({ role }) => role === "button")[1].ref;
const quotesOf = (request) => request.page.map(({ label, text }) => `${label}: ${text}`).join("\n");

test("one deed asks once, though it takes a click and a confirmation", async () => {
  const question = "Are you sure that you want to delete INV-1002?";
  const confirmations = {
    "the browser's dialog": [
      () => `<button onclick="confirm('${question}') && act()">Delete</button>`,
      (tab) => tab.must("handle_dialog", { accept: true }),
    ],
    "the page's dialog": [
      () => `<button onclick=box.showModal()>Delete</button><dialog id=box><p>${question}</p>
        <label>Type its number <input></label><button>Cancel</button><button onclick=act()>Delete it</button></dialog>`,
      (tab) =>
        tab.must("fill_form", {
          fields: [{ target: "text=Type its number", value: "1002" }],
          submit: "text=Delete it",
        }),
    ],
    "a page of its own": [
      ({ site, deed }) => {
        const page = `<h1>Are you sure?</h1><p>${question}</p><form method=post action="${deed}"><button>Yes, delete</button></form>`;
        return `<a href="${site.page(page, { host: "bank.test" })}">Delete</a>`;
      },
      (tab) => tab.must("click", { target: "text=Yes, delete" }),
    ],
  };
  for (const [name, [html, confirm]] of Object.entries(confirmations)) {
    const world = await startWorld(on);
    const tab = await world.bank(html(world));
    const { requests } = await answerAll(
      on.rig,
      click(tab, "Delete").then(() => confirm(tab)),
    );
    assert.deepEqual([requests.length, world.deeds.length], [1, 1], name);
  }
});

test("an approval is no blank cheque: the next row, a changed amount and a second dialog each ask", async () => {
  const world = await startWorld(on);
  const list = await world.bank(
    rows(
      (id) => `<button onclick="act(); closest('tr').remove()">Delete</button>
      <button onclick="more('${id}')">More ${id}</button><script>more = (id) => confirm("Delete " + id + "?") && act()</script>`,
    ),
  );
  await answer(on.rig, list.call("click", { target: controlsOf(list.outline)[0].ref }));
  assert.equal((await answer(on.rig, click(list, "Delete"), "deny")).reply.code, "denied");
  await click(list, "More INV-1002");
  assert.equal((await answer(on.rig, list.call("handle_dialog", { accept: true }), "deny")).reply.code, "denied");
  await list.must("handle_dialog", { accept: false });

  const bill = await world.bank(`<p>Total: 12 EUR <button onclick="confirm('Pay 1,200 EUR?') && act()">Pay</button>`);
  await answer(on.rig, click(bill, "Pay"));
  const { request } = await answer(on.rig, bill.call("handle_dialog", { accept: true }), "deny");
  assert.match(quotesOf(request), /Pay 1,200 EUR\?/);
  await bill.must("handle_dialog", { accept: false });
  assert.equal(world.deeds.length, 1);
});

test("one yes fires a control once, whatever else the call holds", async () => {
  const world = await startWorld(on);
  const tab = await world.bank("<button onclick=act()>Pay</button>");
  assert.match((await answer(on.rig, click(tab, "Pay", { count: 2 }))).reply.text, /only once/);
  assert.equal(world.deeds.length, 1);
  const { requests } = await answerAll(on.rig, tab.must("press_key", { target: "text=Pay", key: "Enter Enter" }));
  assert.deepEqual([requests.length, world.deeds.length], [2, 3]);
});

test("a deletion that begins by loading its link asks once too", async () => {
  const world = await startWorld(on);
  const page = `<h1>Are you sure?</h1><p>Delete INV-1002?</p><form method=post action="${world.deed}"><button>Yes, delete</button></form>`;
  const tab = await world.bank(`<a href="${on.site.page(page, { host: "bank.test" })}">Delete</a>`);
  const job = tab.must("navigate", { url: controlsOf(tab.outline)[0].ref }).then(() => click(tab, "Yes, delete"));
  assert.deepEqual([(await answerAll(on.rig, job)).requests.length, world.deeds.length], [1, 1]);
});

test("if the amount changes while the user thinks, they are asked again", async () => {
  const world = await startWorld(on);
  const tab = await world.bank(
    "<form method=post action=DO><p>Total: <b id=sum>12</b> EUR</p><button>Pay</button></form>",
  );
  const paying = click(tab, "Pay");
  const first = await until(async () => (await waiting(on.rig))[0]);
  await tab.page.evaluate("sum.textContent = '1,200'");
  await on.rig.must("approve", first.id);
  assert.match(quotesOf((await answer(on.rig, paying, "deny")).request), /1,200 EUR/);
  assert.deepEqual(world.deeds, []);
});

test("harmless names, loopback, exempt sites and kinds that are not listed ask nothing", async () => {
  const world = await startWorld(on);
  const buttons = (...names) => names.map((name) => `<button onclick="hit('${name}')">${name}</button>`).join("");
  const job = async () => {
    const bank = await world.bank(buttons("Sent", "Payment history", "Save draft", "Send", "Delete"));
    for (const name of ["Sent", "Payment history", "Save draft"]) await click(bank, name);
    await on.rig.set("guards.ask_before", ["pay", "delete"]);
    await click(bank, "Send");
    await click(await world.usersTab("localhost", buttons("Pay")), "Pay");
    await on.rig.set("guards.exempt_sites", ["bank.test"]);
    await click(bank, "Delete");
  };
  assert.deepEqual((await answerAll(on.rig, job())).requests, []);
  assert.deepEqual(on.site.hits, ["Sent", "Payment history", "Save draft", "Send", "Pay", "Delete"]);
});

test("always is for that agent, that site and that kind", async () => {
  const [world, other] = [await startWorld(on), await startWorld(on)];
  const html = "<button onclick=act()>Delete</button><button onclick=act()>Pay</button>";
  const tab = await world.bank(html);
  await answer(on.rig, click(tab, "Delete"), "approve", "--always");
  await tab.must("click", { target: "text=Delete" });
  const others = [
    [tab, "Pay"],
    [await world.usersTab("shop.test", html), "Delete"],
    [await other.bank(html), "Delete"],
  ];
  for (const [tab, name] of others) assert.equal((await answer(on.rig, click(tab, name), "deny")).reply.code, "denied");
  assert.deepEqual([world.deeds.length, other.deeds.length], [2, 0]);
});

test("a request shows the page, the record, the amount and a picture, and none of that is on the disk", async () => {
  const world = await startWorld(on);
  const tab = await world.bank(
    `<p>Key: sk_live_${"4eC39HqLyjWDarjtT1zdp7dc"}</p>${rows(() => "<button onclick=act()>Pay</button>")}`,
  );
  const paying = tab.call("click", { target: secondButton(tab) });
  const request = await until(async () => (await waiting(on.rig))[0]);
  assert.match(request.summary, /^click the button "Pay" in ".*INV-1002.*9,800 EUR/);
  assert.match(quotesOf(request), /^Title: Bank$/m);
  assert.match(request.reasons.join(), /would pay/);
  assert.deepEqual([...Buffer.from(request.picture, "base64").subarray(0, 2)], [0xff, 0xd8]);
  assert.doesNotMatch(JSON.stringify(request), /INV-1001|4eC39H/);
  assert.doesNotMatch(everythingStored(on.rig), /INV-1002|9,800|"Bank/);
  await on.rig.must("approve", request.id);
  assert.equal((await paying).failed, false);
  assert.equal(world.deeds.length, 1);
});

const MAIL = `<form method=post action=DO><label>To <input name=to value=ann@example.com></label>
  <label>Message <textarea name=body></textarea></label><button>Send</button></form>`;
const LONG = `${"All of this will be sent. ".repeat(40)}The end.`;
const SEND = { fields: [{ target: "text=Message", value: LONG }], submit: "text=Send" };

test("a request shows the recipient and all the text, and both guards share one", async () => {
  const world = await startWorld(on);
  const first = await answer(on.rig, (await world.bank(MAIL)).call("fill_form", SEND));
  assert.ok(quotesOf(first.request).includes(LONG) && quotesOf(first.request).includes("ann@example.com"));

  const tab = await world.bank(MAIL);
  await world.readMail();
  const { requests } = await answerAll(on.rig, tab.must("fill_form", SEND));
  assert.deepEqual(
    requests.map(({ reasons, summary }) => [reasons.length, summary.includes(LONG)]),
    [[2, true]],
  );
  assert.equal(world.deeds.length, 2);
});

test("a late approval lets the same call through once, with or without a request_id", async (context) => {
  const rig = await startRig({ timeouts: { approval: 3 } });
  context.after(() => rig.close());
  for (const [more, hasSeenMail] of [
    [{}, false],
    [{ request_id: "mail" }, false],
    [{}, true],
  ]) {
    const world = await startWorld({ rig, site: rig.site });
    const tab = await world.bank(MAIL);
    if (hasSeenMail) await world.readMail();
    const send = () => tab.call("fill_form", { ...SEND, ...more });
    assert.match((await send()).text, /^approval_pending: .*Make the same call again/);
    await rig.must("approve", (await waiting(rig))[0].id);
    assert.equal((await until(() => send().then((reply) => reply.code !== "approval_pending" && reply))).failed, false);
    assert.equal(world.deeds.length, 1);
  }
});

test("a manual approval says all that will happen, and asks only once about a deletion", async () => {
  const world = await startWorld(on);
  const tab = await world.bank(
    `${rows(() => "<button onclick=act()>Delete</button>")}<textarea aria-label=Body>Keep ${FACT}</textarea>`,
  );
  await on.rig.set("approvals", "manual");
  const summaryOf = async (tool, args) => (await answer(on.rig, tab.call(tool, args), "deny")).request.summary;
  const target = "text=Body";
  assert.match(
    await summaryOf("click", { target, button: "right", modifiers: ["Shift"] }),
    /^Shift\+right-click the field "Body"/,
  );
  assert.equal(
    await summaryOf("type_text", { target, replace: FACT, text: "" }),
    `delete "${FACT}" from the field "Body"`,
  );
  assert.equal(
    await summaryOf("type_text", { target, append: true, text: LONG }),
    `add "${LONG}" at the end of the field "Body"`,
  );
  const { requests } = await answerAll(on.rig, tab.must("click", { target: secondButton(tab) }));
  assert.deepEqual(
    requests.map(({ summary }) => /"Delete" in ".*INV-1002/.test(summary)),
    [true],
  );
  assert.equal(world.deeds.length, 1);
});

test("always on a navigation lets no click through", async () => {
  const world = await startWorld(on);
  await on.rig.set("approvals", "manual");
  const url = on.site.page("<button onclick=hit(1)>Next</button>");
  const { request } = await answer(on.rig, world.agent.call("open_tab", { url }), "approve", "--always");
  assert.match(request.choices[1].meaning, /may open and close pages without asking, until you revoke it/);
  const tab = await world.agent.open(url);
  assert.equal((await answer(on.rig, click(tab, "Next"), "deny")).reply.code, "denied");
  assert.deepEqual(on.site.hits, []);
});
