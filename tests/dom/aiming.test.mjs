// Finding a point at which the pointer reaches an element, and guarding the press that is sent there.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
const box = (left, top, width, height, position = "absolute") =>
  `style="position: ${position}; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px"`;
const BUTTON = `<button id=t ${box(100, 100, 200, 40)}>Pay</button>`;
const CENTRE = { x: 200, y: 120 };
const spacer = (height) => `<div style="height: ${height}px"></div>`;

async function aim(html, { purpose = "press", text = null } = {}) {
  await page.load(html);
  return page.must("Aim", { node: await page.node("#t"), text, purpose });
}

describe("the point is", () => {
  for (const [rule, html, point, options] of [
    ["the centre", BUTTON, CENTRE],
    ["beside a cover over the centre", `${BUTTON}<div ${box(180, 90, 40, 60)}></div>`, { x: 150, y: 120 }],
    [
      "under a layer that takes no pointer events",
      `${BUTTON}<div style="position: fixed; inset: 0; pointer-events: none"></div>`,
      CENTRE,
    ],
    [
      "clear of the button at a card's centre",
      `<div id=t onclick=0 ${box(0, 0, 400, 100)}><button ${box(180, 40, 40, 20)}>x</button></div>`,
      { x: 100, y: 50 },
    ],
    ["in the part that is on the screen", `<button id=t ${box(900, 0, 400, 40, "fixed")}></button>`, { x: 950, y: 20 }],
    [
      "on the label of a hidden checkbox",
      `<input id=t type=checkbox hidden><label for=t ${box(100, 100, 200, 40)}>Dark</label>`,
      CENTRE,
    ],
    [
      "on an image map's area",
      `<img usemap=#m ${box(100, 100, 200, 100)} src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
      <map name=m><area id=t href=/ coords="0,0,40,20"></map>`,
      { x: 120, y: 110 },
    ],
    ["inside a closed shadow tree", `<div><template shadowrootmode=closed>${BUTTON}</template></div>`, CENTRE],
    ["on a disabled button, for a hover", BUTTON.replace("id=t", "id=t disabled"), CENTRE, { purpose: "hover" }],
    [
      "on a field under its floating placeholder, for typing",
      `<input id=t ${box(100, 100, 200, 40)}><style>* { box-sizing: border-box }</style><b ${box(90, 90, 220, 60)}>Name</b>`,
      CENTRE,
      { purpose: "type" },
    ],
  ]) {
    test(rule, async () => {
      assert.deepEqual(await aim(html, options), { ready: { point, disturbed: false, altered: false } });
    });
  }
});

describe("a click at the point reaches", () => {
  const note = "<script>onclick = (event) => { window.clicked = event.target.id; event.preventDefault() }</script>";
  const PLAIN = "<button id=t>Pay</button>";
  for (const [rule, html, { id = "t", scrolls = true, text } = {}] of [
    ["a button far below", `${spacer(3000)}${PLAIN}${spacer(3000)}`],
    ["a button far to the right", `<button id=t ${box(3000, 0, 50, 20)}></button>`],
    ["a button in a pane far below", `${spacer(2000)}<div style="height: 99px; overflow: auto">${spacer(900)}${PLAIN}`],
    [
      "a button under a bar that covers the upper half of the screen",
      `${spacer(3000)}${PLAIN}${spacer(3000)}<div ${box(0, 0, 1000, 400, "fixed")}></div>`,
    ],
    [
      "a link that wraps",
      `<p style="font: 20px/60px monospace; width: 20ch">aaaaaaaaaaaaaaaa <a id=t href=/>bb cc</a> dddddddddddd</p>`,
      { scrolls: false },
    ],
    [
      "a ring with no fill",
      "<svg><circle id=t cx=70 cy=70 r=50 fill=none stroke=red stroke-width=3></circle></svg>",
      { scrolls: false },
    ],
    [
      "the words that were asked for",
      "<p id=t>Read the terms, or <span id=words>skip this</span></p>",
      { id: "words", scrolls: false, text: "Skip this" },
    ],
  ]) {
    test(rule, async () => {
      const { ready } = await aim(note + html, { text });
      await page.click(ready.point);
      assert.deepEqual([await page.evaluate("clicked"), ready.disturbed], [id, scrolls]);
    });
  }
});

describe("there is no point on", () => {
  for (const [rule, html, answer] of [
    ["a hidden button", "<button id=t hidden>Pay</button>", "hidden"],
    ["a disabled button", "<fieldset disabled><button id=t>Pay</button></fieldset>", "disabled"],
    ["a button that no scroll brings into view", `<button id=t ${box(-500, 0, 50, 20, "fixed")}>`, "out_of_reach"],
  ]) {
    test(rule, async () => assert.equal(await aim(html), answer));
  }

  test("a covered button, and the answer names the whole banner", async () => {
    const aimed = await aim(`${BUTTON}<div id=banner ${box(0, 0, 1000, 600, "fixed")}>${spacer(600)}</div>`);
    assert.deepEqual(aimed, { covered: { node: await page.node("#banner") } });
  });

  test("a field under a modal, even for typing", async () => {
    const aimed = await aim("<input id=t><dialog id=d>Wait</dialog><script>d.showModal()</script>", {
      purpose: "type",
    });
    assert.deepEqual(aimed, { covered: { node: await page.node("dialog") } });
  });

  test("an element that has left the page", async () => {
    await page.load(BUTTON);
    const node = await page.node("#t");
    await page.evaluate("t.replaceWith(t.cloneNode(true))");
    assert.deepEqual(await page.ask("Aim", { node, text: null, purpose: "press" }), { failure: "gone" });
  });
});

describe("the guard", () => {
  const ROW = `<ul><li id=row data-id=1><span id=who>Ada</span>${BUTTON}</ul><script>const heard = [];
    for (const type of ["mousedown", "click"]) document.addEventListener(type, (e) => heard.push(type + " " + e.target.id))
    </script>`;
  const SLIP = `document.body.insertAdjacentHTML("beforeend", '<button id=other ${box(100, 100, 200, 40)}></button>')`;
  const CLICKED = ["mousedown t", "click t"];

  async function guard(exact = true) {
    await page.load(ROW);
    await page.must("Guard", { node: await page.node("#t"), exact });
  }

  for (const [rule, change, landing, heard, exact] of [
    ["lets a click on its target through", "", "clicked", CLICKED],
    ["stops a press on what has slipped over the target", SLIP, "stopped", []],
    ["stops a press where the target no longer is", "t.style.top = '300px'", "stopped", []],
    ["stops a press in a row that has another id now", "row.dataset.id = 2", "stopped", []],
    ["stops a press in a row that names another person now", "who.textContent = 'Bob'", "stopped", []],
    ["lets a press through in a row that only says more", "who.append(' (3 new)')", "clicked", CLICKED],
    [
      "finishes a click whose press moves the target",
      "t.onmousedown = () => t.style.top = '300px'",
      "clicked",
      CLICKED,
    ],
    ["lets any press through if it is not exact", SLIP, "clicked", ["mousedown other", "click other"], false],
  ]) {
    test(rule, async () => {
      await guard(exact);
      await page.evaluate(change);
      await page.click(CENTRE);
      assert.deepEqual([await page.must("EndGuard"), await page.evaluate("heard")], [landing, heard]);
    });
  }

  test("tells that no press came, and stops none once it has ended", async () => {
    await guard();
    assert.equal(await page.must("EndGuard"), "unseen");
    await page.evaluate(SLIP);
    await page.click(CENTRE);
    assert.deepEqual(await page.evaluate("heard"), ["mousedown other", "click other"]);
  });

  test("tells whether the pointer has come to its target", async () => {
    await guard();
    await page.movePointer({ x: 500, y: 500 });
    assert.equal(await page.must("Hovered"), false);
    await page.movePointer(CENTRE);
    assert.equal(await page.must("Hovered"), true);
  });
});
