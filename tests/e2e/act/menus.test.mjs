// Menus, options, row actions and boards, as applications really build them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { controlsOf, refIn } from "../../support/outline.mjs";

const on = useRig();
const MENU_STYLE = `<style>.toggle { position: relative; width: 150px; cursor: pointer } .toggle > :last-child { display: none }
  .toggle.open > :last-child { display: block; position: absolute; top: 100%; background: white }</style>`;

describe("a menu inside its own control", () => {
  test("a combobox lists its options, and takes one", async () => {
    const tab =
      await on.agent.open(`${MENU_STYLE}<div class=toggle role=combobox aria-label=Template onclick="classList.toggle('open')">
      <div id=shown>Choose</div><div role=listbox onclick="hit(shown.textContent = event.target.textContent)">
      <div role=option>None</div><div role=option>Kanban</div></div></div>`);
    const set = (value) => tab.call("fill_form", { fields: [{ target: "text=Template", value }] });
    assert.match((await set("Scrum")).text, /Choose from: "None", "Kanban"\./);
    assert.match((await set("Kanban")).text, /value="Kanban"/);
    await on.site.saw("Kanban");
  });

  test("a toggle with no roles gives each item a ref, also below the fold", async () => {
    const items = ["Merge", "Rebase", "Rebase and merge", "Squash"];
    const tab =
      await on.agent.open(`${MENU_STYLE}<div style="height: 95vh"></div><div class=toggle onclick="classList.toggle('open')">Style
      <div>${items.map((item) => `<div onclick="hit('${item}')">${item}</div>`).join("")}</div></div><p style="margin-top: 200px">End`);
    const opened = await tab.must("click", { target: "text=Style" });
    for (const item of items) refIn(opened, "clickable", item);
    await tab.must("click", { target: "text=Squash" });
    await on.site.saw("Squash");
  });

  test("a tick is shown, and setting a ticked item again leaves it ticked", async () => {
    const item = (name) =>
      `<a href="#" style="display: block"><svg class="icon-check" width=9 height=9></svg>${name}</a>`;
    const tab = await on.agent.open(`${MENU_STYLE}<style>a:not(.on) svg { visibility: hidden }</style>
      <div class=toggle aria-haspopup=menu onclick="event.preventDefault(); const item = event.target.closest('a');
        item ? hit(item.classList.toggle('on')) : classList.add('open')"><span>Labels</span><div><input placeholder=Filter>${item("bug")}${item("question")}</div></div>
      <div style="margin-top: 90px"><button><svg class="icon-check" width=9 height=9></svg>Save</button><button>Cancel</button></div>`);
    for (const _ of [1, 2]) await tab.must("fill_form", { fields: [{ target: "text=Labels", value: "bug" }] });
    const ticked = controlsOf(await tab.read()).filter(({ state }) => state.includes("checked"));
    assert.deepEqual(
      ticked.map(({ name }) => name),
      ["bug"],
    );
    await on.site.saw(true);
    assert.deepEqual(on.site.hits, [true]);
  });
});

describe("a select", () => {
  const CITIES = `<select aria-label=City onchange="hit(value)"><option>Choose<optgroup label=Oregon><option value=or>Portland<option value=salem>Salem</optgroup>
    <optgroup label=Maine><option value=me>Portland<option value=bangor>Bangor</optgroup></select>`;

  test("options of one label are told apart by their groups", async () => {
    const tab = await on.agent.open(CITIES);
    assert.match(tab.opening, /options="Choose\|Oregon: Portland\|Salem\|Maine: Portland\|Bangor"/);
    const set = (value) => tab.call("fill_form", { fields: [{ target: "text=City", value }] });
    assert.match(
      (await set("Portland")).text,
      /no single option "Portland"\. Choose from: "Oregon: Portland", "Maine: Portland"/,
    );
    assert.match((await set("Portland (Maine)")).text, /value="Maine: Portland"/);
    await on.site.saw("me");
    assert.deepEqual(on.site.hits, ["me"]);
  });

  test("a click on an option chooses it, whether the list is open or not", async () => {
    const tab = await on.agent.open(`${CITIES}<p>Our Salem office is shut.</p>`);
    assert.match(await tab.must("click", { target: "text=Salem" }), /value="Salem"/);
    await tab.must("click", { target: "css=option:last-child:not(optgroup:first-of-type *)" });
    assert.equal((await tab.call("click", { target: "text=Portland" })).code, "ambiguous_target");
    await tab.must("click", { target: "text=City" });
    await tab.must("click", { target: "text=Oregon: Portland" });
    await on.site.saw("or");
    assert.deepEqual(on.site.hits, ["salem", "bangor", "or"]);
  });
});

describe("row actions that show under the pointer", () => {
  const table = (style) =>
    `<style>tr:not(:hover) .actions { ${style} }</style><table>${["Hello", "Other"]
      .map(
        (name) => `<tr><td><input type=checkbox aria-label=Select onclick="hit('select ${name}')"><td>${name}
      <div class=actions><a href="#">Edit</a> | <button onclick="hit('${name}')">Quick edit</button></div><td>dana`,
      )
      .join("")}</table>`;
  const refs = (reply, name) =>
    controlsOf(reply).flatMap((control) => (control.name === name && !control.line.startsWith("-") ? control.ref : []));

  test("one that is off the screen is clicked", async () => {
    const tab = await on.agent.open(table("position: relative; left: -9999em"));
    await tab.must("click", { target: refs(tab.opening, "Quick edit")[1] });
    await on.site.saw("Other");
  });

  for (const style of ["display: none", "visibility: hidden"]) {
    test(`with ${style}, refs last as the pointer comes and goes`, async () => {
      const tab = await on.agent.open(table(style));
      const hovered = await tab.must("hover", { target: "text=Hello" });
      assert.equal(refs(hovered, "Select")[0], refs(tab.opening, "Select")[0]);
      await tab.must("click", { target: refs(tab.opening, "Select")[1] });
      await tab.must("click", { target: refs(hovered, "Quick edit")[0] });
      await on.site.saw("Hello");
      assert.deepEqual(on.site.hits, ["select Other", "Hello"]);
    });
  }
});

test("a swapped toolbar gives the ref of a button that reads as the old one did", async () => {
  const tab = await on.agent.open(`<button onclick="one.hidden = true; other.hidden = false">Select all</button>
    <div id=one><div><button>Label</button></div></div><div id=other hidden><div><button onclick="hit('new')">Label</button></div></div>`);
  await tab.must("click", { target: refIn(await tab.must("click", { target: "text=Select all" }), "button", "Label") });
  await on.site.saw("new");
});

test("a tag that becomes a chip does not hold back the form", async () => {
  const tab =
    await on.agent.open(`<span id=chips></span><input aria-label=Tags onblur="chips.append(value); value = ''">
    <button onclick="hit(chips.textContent)">Upload</button>`);
  await tab.must("fill_form", { fields: [{ target: "text=Tags", value: "office" }], submit: "text=Upload" });
  await on.site.saw("office");
});

test("a card that is dragged within its list is not said to have missed", async () => {
  const cards = ["A", "B", "C"]
    .map((name) => `<li draggable=true><div>Open</div><div>Task ${name}</div></li>`)
    .join("");
  const tab = await on.agent.open(`<ul id=list ondragstart="held = event.target" ondragover="event.preventDefault()"
    ondrop="event.target.closest('li').after(held); hit(list.textContent.replace(/[^A-C]/g, ''))">${cards}</ul>`);
  assert.doesNotMatch(
    await tab.must("drag", { target: "css=li:first-child div + div", to: "css=li:last-child div + div" }),
    /did not land/,
  );
  await on.site.saw("BCA");
});

describe("a card that is dragged to a column's heading", () => {
  const board = (
    takes,
  ) => `<style>section { float: left; width: 200px } .list { min-height: 300px } #card { height: 250px }</style>
    <div>${["Backlog", "Doing", "Done"].map((name, at) => `<section><h3>${name}</h3><div class=list data-name=${name}>${at ? "" : "<div id=card draggable=true>Fix tax</div>"}</div></section>`).join("")}</div>
    <script>card.ondragend = () => hit(card.parentNode.dataset.name);
      for (const list of document.querySelectorAll("${takes}"))
        list.ondragover = (event) => { event.preventDefault(); if (card.parentNode != list) list.append(card) }</script>`;

  test("lands in that column", async () => {
    const tab = await on.agent.open(board(".list"));
    assert.doesNotMatch(await tab.must("drag", { target: "text=Fix tax", to: "text=Done" }), /did not land/);
    await on.site.saw("Done");
  });

  test("or the reply says where it is", async () => {
    const tab = await on.agent.open(board(".list:not([data-name=Done])"));
    assert.match(
      await tab.must("drag", { target: "text=Fix tax", to: "text=Done" }),
      /did not land there, and is under "Doing"/,
    );
    await on.site.saw("Doing");
  });
});
