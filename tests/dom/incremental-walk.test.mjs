// On a large page an incremental walk reuses blocks of the last one. It must give just what a full walk gives.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { seeded } from "../support/random.mjs";
import { outlineOf, patched } from "./support/items.mjs";
import { EFFECTS, largePage, ROWS, SHEET_CHANGES, SWITCHES } from "./support/large-page.mjs";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
/** For other seeds than these: `SEEDS="$(seq 100 200)" node --test tests/dom/incremental-walk.test.mjs`. */
const SEEDS = process.env.SEEDS?.split(/\s+/) ?? [1, 2, 3, 4];
const COMPARISONS = 14;
/** The browser moves the hover and takes the focus from a hidden element only as it draws, and one may lead to the other. */
const THREE_FRAMES = "(async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) })()";
const UNUSED_RULES = "#unused { top: 0 }".repeat(5);

/** Walks as the host does after an action, and puts the items together from the patch. */
async function walkAfter(earlier) {
  const walk = await page.walk({ incremental: true, since: earlier.version });
  return { ...walk, items: patched(earlier.items, walk) };
}

/** Resolves to the full walk. */
async function assertEqualsFullWalk(incremental, history) {
  const full = await page.walk();
  const differs = (item, at) => JSON.stringify(item) !== JSON.stringify(incremental.items[at]);
  const first = [...full.items, undefined].findIndex(differs);
  const summary = ({ items, hidden, cut }) => ({ hidden, cut, items: first < 0 ? [] : items.slice(first, first + 5) });
  const [given, wanted] = [summary(incremental), summary(full)];
  assert.deepEqual(given, wanted, `${history}\nincremental: ${JSON.stringify(given)}\nfull: ${JSON.stringify(wanted)}`);
  return full;
}

function randomChanges(seed) {
  const random = seeded(seed);
  const pick = (list) => list[random(list.length)];
  const row = () => `rows.rows[${random(ROWS)} % rows.rows.length]`;
  const subject = () =>
    pick([`#r${random(ROWS)}`, `tr:nth-child(9n + ${random(9)})`, "#steps", ".slotted"]) +
    pick(["", " .name", " .name", " .note", " button"]);
  const rule = (scope) => `${scope} ${subject()}${pick(EFFECTS)}`;
  const scopes = [...Object.values(SWITCHES).map(([scope]) => scope), "#pad:hover ~ #area", "#area.on"];
  const css = [
    ...scopes.flatMap((scope) => [rule(scope), rule(scope)]),
    ...["tr.on", "tr.on + tr + tr", "tr:focus-within", "tr:target", "tr:has(:checked)"].map(
      (scope) => `${scope} ${pick([".name", ".note", "button"])}${pick(EFFECTS)}`,
    ),
    // Nothing that moves a row from under the pointer, which would never come to rest.
    `tr:hover .name { ${pick(["color: #fff", "cursor: pointer", "visibility: hidden"])} }`,
    UNUSED_RULES,
  ].join("\n");
  const changes = [
    () => `${row()}.remove()`,
    () => `${row()}.after(${row()})`,
    () => `${row()}.before(${row()}.cloneNode(true))`,
    () => `${row()}.cells[2].innerHTML = "${pick(["", "<p>a</p><p>b</p>", "<ul><li><a href=#>c</a></ul>"])}"`,
    () => `steps.children[${random(5)}].${pick(["remove()", "value = 40", "after(steps.lastChild)"])}`,
    () => `${row()}.querySelector(".name").firstChild.data = "Renamed ${random(99)}"`,
    () => `caption.textContent = "Caption ${random(99)}"`,
    () => `${row()}.toggleAttribute("${pick(["hidden", "inert", "onclick", "data-id"])}")`,
    () => `rows.ariaDisabled = rows.ariaDisabled !== "true"`,
    () => `${pick([row(), "area"])}.classList.toggle("on")`,
    () => `${row()}.cells[1].style = ${JSON.stringify(pick(EFFECTS).replace(/.*\{|\}/g, ""))}`,
    () => `${row()}.querySelector("input").${pick(["checked ^= 1", "indeterminate ^= 1", "click()"])}`,
    () => `field.value = "${pick(["", "Ada", "Bob"])}"`,
    () => `${row()}.querySelector("button").focus()`,
    () => `location.hash = ${row()}.id`,
    () => `scrollTo(0, ${random(4000)})`,
    () => `card.shadowRoot.firstChild.sheet.insertRule('::slotted(p)${pick(EFFECTS)}')`,
    () => `card.shadowRoot.querySelector("slot").toggleAttribute("hidden")`,
    () =>
      `{ const cell = ${row()}.cells[1].firstChild; cell.shadowRoot ?? cell.attachShadow({ mode: "open" }).append("Shadow") }`,
    () => `customElements.get("late-part") ?? customElements.define("late-part",
      class extends HTMLElement { constructor() { super().attachShadow({ mode: "closed" }).append("Upgraded") } })`,
    () => `sheet.sheet.deleteRule(${random(20)})`,
    () => `sheet.disabled = !sheet.disabled`,
    ...Array(3).fill(() => pick(Object.values(SHEET_CHANGES))(JSON.stringify(rule("#area")))),
    ...Array(8).fill(() => pick(Object.values(SWITCHES))[1]),
    ...Array(2).fill(() =>
      pick([
        { x: 990, y: 10 },
        { x: 60, y: random(600) },
      ]),
    ),
  ];
  // Drawn like cards, so that each seed gets every kind.
  const deck = [];
  const next = () => {
    if (deck.length === 0) deck.push(...changes);
    return deck.splice(random(deck.length), 1)[0]();
  };
  return { css, random, next };
}

for (const seed of SEEDS) {
  test(`after random changes, an incremental walk equals a full one (seed ${seed})`, async () => {
    const { css, random, next } = randomChanges(seed);
    await page.movePointer({ x: 500, y: 590 });
    await page.load(largePage(css));
    let walk = await page.walk();
    for (let comparison = 1; comparison <= COMPARISONS; comparison++) {
      const history = [`seed ${seed}, comparison ${comparison}, after:`];
      // A full walk renews every block, so several incremental ones run between two of them.
      for (let walks = 1 + random(3); walks > 0; walks--) {
        for (const change of Array.from({ length: 1 + random(2) }, next)) {
          history.push(typeof change === "string" ? change : `pointer to ${JSON.stringify(change)}`);
          await (typeof change === "string" ? page.evaluate(`${change}; undefined`) : page.movePointer(change));
        }
        await page.evaluate(THREE_FRAMES);
        walk = await walkAfter(walk);
      }
      walk = await assertEqualsFullWalk(walk, history.join("\n  "));
    }
  });
}

describe("text that turns white, and changes no size, is left out after", () => {
  const WHITE = "#r70 .name { color: #fff }";
  const [FAR_CLASS, ADD_CLASS] = SWITCHES["a class on a far sibling"];
  const serve = (path, css, host) => {
    page.site.route(path, (_, response) => response.writeHead(200, { "content-type": "text/css" }).end(css));
    return page.site.url(path, host);
  };

  async function assertTurnsWhite(html, code, text = "Item 70") {
    await page.load(html);
    const before = await page.walk();
    assert.ok(outlineOf(before).includes(text));
    await page.evaluate(`${code}; undefined`);
    const after = await walkAfter(before);
    assert.ok(!outlineOf(after).includes(text), `${text} is still there`);
    await assertEqualsFullWalk(after, code);
  }

  for (const [name, css, code] of [
    ...Object.entries(SWITCHES).map(([name, [scope, code]]) => [name, `${scope} ${WHITE}`, code]),
    ...Object.entries(SHEET_CHANGES).map(([name, code]) => [name, UNUSED_RULES, code(JSON.stringify(WHITE))]),
    [
      "a nested rule in a layer",
      `@layer a { #mark { &.on ~ #area { @media screen { #r70 { --ink: #fff } } } } }`,
      ADD_CLASS,
    ],
    ["a scope's root", `@scope (${FAR_CLASS}) { ${WHITE} }`, ADD_CLASS],
    ["a rule among several selectors", `.no:hover, :is(.no, .on) ~ #area ${WHITE}`, ADD_CLASS],
    ["a class that was not in the page", `.no:hover, .on ~ #area ${WHITE}`, ADD_CLASS],
  ]) {
    test(name, () => assertTurnsWhite(largePage(css), code));
  }

  test("the loss of the last element with a class", () => {
    const html = largePage(`.on ~ #area { --ink: #000 } #area { --ink: #fff }`);
    return assertTurnsWhite(`${html}<script>${ADD_CLASS}</script>`, ADD_CLASS);
  });

  for (const [where, sheet] of [
    ["that a linked one imports", (rule) => serve("/outer.css", `@import "${serve("/inner.css", rule)}";`)],
    ["of another origin", (rule) => serve("/other.css", rule, "other.test")],
  ]) {
    test(`a rule in a sheet ${where}`, () =>
      assertTurnsWhite(`<link rel=stylesheet href="${sheet(`${FAR_CLASS} ${WHITE}`)}">${largePage("")}`, ADD_CLASS));
  }

  for (const [rule, code] of [
    ["#flag.on ~ ::slotted(p)", "card.shadowRoot.getElementById('flag').className = 'on'"],
    [":host(:target)", "location.hash = 'card'"],
  ]) {
    test(`${rule} in a shadow tree`, () => {
      const html = largePage("").replace("<style></style>", `<style>${rule} { --ink: #fff }</style>`);
      return assertTurnsWhite(html, code, "Slotted 3");
    });
  }
});

test("a change to one row, the pointer and the focus make a walk read under a tenth of the styles", async () => {
  await page.load(
    largePage(`tr:nth-child(odd) { background: #eee } tr:hover, button:focus { color: navy }
    tr + tr, tr:has(:checked) { font-style: italic } #anchor:target ~ #area { color: #fff }`),
  );
  const before = await page.walk();
  const forFullWalk = await page.stylesRead();

  await page.movePointer({ x: 60, y: 400 });
  await page.evaluate(`r9.querySelector("button").focus(); r9.querySelector(".name").textContent = "Renamed"`);
  const { items } = await page.walk({ incremental: true, since: before.version });

  assert.deepEqual(items, ["Renamed"]);
  const forIncrementalWalk = (await page.stylesRead()) - forFullWalk;
  assert.ok(forIncrementalWalk > 0 && forIncrementalWalk < forFullWalk / 10, `${forIncrementalWalk} of ${forFullWalk}`);
});
