// Which control an input would fire, and what is gathered around it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
const CLICK = { click: { point: null } };
const [ALT, CONTROL, SHIFT] = [1, 2, 8];
const key = (name, modifiers = 0) => ({ key: { key: { key: name, code: name, key_code: 0, text: "" }, modifiers } });
const ENTER = key("Enter");

const find = async (selector, by = CLICK) => page.must("FindTrigger", { node: await page.node(selector), by });

/** Each case is a selector, an input, and how what fires: "press Delete", or null. */
async function check(html, cases) {
  await page.load(html);
  for (const [selector, by, wanted] of cases) {
    const trigger = await find(selector, by);
    const fired = trigger ? `${trigger.firing} ${trigger.control.name}` : null;
    assert.equal(fired, wanted, `${selector} by ${JSON.stringify(by)}`);
  }
}

test("a click fires the control around, under or behind its target", async () => {
  await check(
    `<div id=card style="width:300px;height:40px">Ann <button style="position:absolute;left:200px;top:10px">Pay</button></div>
    <button aria-label=Delete><svg id=icon width=9 height=9></svg></button>
    <label id=label for=hidden>Go on</label><form><input type=submit id=hidden hidden>
    <input id=line aria-label=Name><input id=tick type=checkbox></form>
    <div style="cursor:pointer;width:60px"><b id=word>Send</b> it</div>
    <x-button id=host style="display:inline-block"><template shadowrootmode=closed><button>Publish</button></template></x-button>`,
    [
      ["#card", { click: { point: { x: 210, y: 20 } } }, "press Pay"],
      ["#icon", CLICK, "press Delete"],
      ["#label", CLICK, "press Go on"],
      ["#word", CLICK, "press Send it"],
      ["#host", CLICK, "press Publish"],
      ["#line", CLICK, null],
      ["#tick", CLICK, null],
    ],
  );
});

test("Enter in a field fires its form's default button, wherever that is", async () => {
  await check(
    `<button form=outer>Pay</button><form id=outer><input id=a><button>Later</button></form>
    <form><input id=b name=action><button type=button>Help</button><button hidden aria-label=Delete></button></form>
    <form><input id=c aria-label=Message></form>
    <form><textarea id=d aria-label=Body></textarea><button>Send</button></form>`,
    [
      ["#a", ENTER, "press Pay"],
      ["#b", ENTER, "press Delete"],
      ["#c", ENTER, "enter Message"],
      ["#d", key("Enter", CONTROL), "enter Body"],
      ["#d", ENTER, "new_line Body"],
      ["#d", key("Enter", SHIFT), null],
      ["#a", key("x"), null],
      ["#a", key(" "), null],
    ],
  );
});

test("keys fire the focused control, the active item, a shortcut's control, or a row's deletion", async () => {
  await check(
    `<button id=pay>Pay</button><button accesskey=s>Send</button><button aria-keyshortcuts="Control+Shift+P">Publish</button>
    <div id=menu role=menu tabindex=0 aria-activedescendant=item><div id=item role=menuitem>Remove</div></div>
    <ul><li id=row tabindex=0>report.pdf <input id=name aria-label=Name></li></ul>`,
    [
      ["#pay", key(" "), "press Pay"],
      ["#pay", ENTER, "press Pay"],
      ["#menu", ENTER, "press Remove"],
      ["#name", key("s", ALT), "press Send"],
      ["#name", key("p", CONTROL | SHIFT), "press Publish"],
      ["#name", key("s"), null],
      ["#name", key("Backspace"), null],
      ["#pay", key("Delete"), null],
    ],
  );
  const { firing, record } = await find("#row", key("Delete"));
  assert.deepEqual([firing, record], ["delete_key", [["", "report.pdf"]]]);
});

test("a select fires only if no button waits for it, and a drop fires its target", async () => {
  const options = "<option>Choose<option value=rm>Delete";
  const choose = { choose: { values: ["rm"] } };
  await check(
    `<select id=alone aria-label=Actions>${options}</select><form><select id=waits>${options}</select><button>Go</button></form>
    <a href=/trash><span id=bin>Trash</span></a>`,
    [
      ["#alone", choose, "choose Actions"],
      ["#alone", key("ArrowDown"), "choose Actions"],
      ["#waits", choose, null],
      ["#bin", "drop", "drop Trash"],
    ],
  );
  assert.equal((await find("#alone", choose)).fields[0].value, "Delete");
  assert.equal(await page.evaluate("alone.value"), "Choose");
});

test("a composer's recipients and whole text come along, and nothing protected or hidden does", async () => {
  await page.load(`<div role=dialog><h2>New message</h2><p style="color:#fff">Unseen words</p>
    <div><span class=chip>ann@example.test <button aria-label=Remove></button></span><input aria-label=To></div>
    <input type=password aria-label=Password value=hunter2-plum><input type=hidden value=unseen-value>
    <div contenteditable aria-label=Body><p>One</p><p>Two</p></div><button id=send>Send</button></div>`);
  const trigger = await find("#send");
  assert.deepEqual(
    trigger.fields.map(({ kind, label, value }) => [kind, label, value]),
    [
      ["line", "To", "ann@example.test"],
      ["protected", "Password", ""],
      ["text", "Body", "One\nTwo"],
    ],
  );
  assert.equal(trigger.heading, "New message");
  assert.doesNotMatch(JSON.stringify(trigger), /hunter2|unseen/i);
});

test("a form's address, its hidden method and the question before it come along", async () => {
  await page.load(`<main><h1>Delete</h1><p>Are you sure?</p><form action=/a method=post>
    <input type=hidden name=_method value=DELETE><button id=yes formaction=/b>Yes</button><button id=no type=button>No</button></form></main>`);
  const { form_action, commands, lines } = await find("#yes");
  assert.deepEqual([new URL(form_action).pathname, commands], ["/b", ["post", "DELETE"]]);
  assert.deepEqual(lines, ["Delete", "Are you sure?"]);
  assert.equal((await find("#no")).form_action, null);
});

test("an editor far from the button comes along, and a drawn list counts as changed once it is used", async () => {
  await page.load(`<form><div role=combobox id=role aria-label=Role style="height:40px">Admin</div><button id=go>Publish</button></form>
    <div contenteditable aria-label=Body>News</div>`);
  const before = await find("#go");
  assert.deepEqual([before.drafts.map(({ value }) => value), before.fields[0].is_changed], [["News"], false]);
  await page.click({ x: 20, y: 20 });
  assert.equal((await find("#go")).fields[0].is_changed, true);
});

test("a menu's item has the record of the row whose button opened the menu", async () => {
  await page.load(`<ul><li>Ann <button aria-haspopup=menu aria-expanded=false>More</button>
    <li>Bob <button aria-haspopup=menu aria-expanded=true>More</button></ul>
    <ul role=menu><li role=menuitem>Edit<li role=menuitem id=item>Delete</ul>`);
  assert.deepEqual((await find("#item")).record, [["", "Bob"]]);
});

test("on a page of 20,000 rows, only the control's own row or the ticked ones are read", async () => {
  const row = (n) =>
    `<tr><td><input type=checkbox ${n === 7 ? "checked" : ""}><td>Invoice ${n}<td><button id=b${n}>Delete</button>`;
  const rows = Array.from({ length: 20_000 }, (_, n) => row(n)).join("");
  await page.load(`<form><button id=all>Delete selected</button><div style="height:300px;overflow:auto;contain:strict">
    <table style="table-layout:fixed"><tr><th><th>Name<th>${rows}</table></div></form>`);
  const nodes = [await page.node("#b15000"), await page.node("#all")];
  const before = await page.stylesRead();
  const [one, all] = await Promise.all(nodes.map((node) => page.must("FindTrigger", { node, by: CLICK })));
  assert.deepEqual(one.record, [["Name", "Invoice 15000"]]);
  assert.deepEqual(all.ticked, [[["Name", "Invoice 7"]]]);
  assert.ok((await page.stylesRead()) - before < 1000);
});
