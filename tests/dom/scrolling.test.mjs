// Which element a scroll moves, and where it says that it stands. The viewport is 1000 by 600.
import assert from "node:assert/strict";
import { test } from "node:test";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
const RESET = "<style>body { margin: 0 }</style>";
const content = (height, width = 100) =>
  `<div id=content style="height: ${height}px; width: ${width}px; flex: none"></div>`;
const pane = (style, inner = content(1000)) => `<div id=pane style="overflow: auto; ${style}">${inner}</div>`;
const SMALL_PANE = pane("height: 200px; width: 200px");

for (const [rule, html, { target, direction = "down", pages = 1 }, [scroller, moved, before, after]] of [
  ["a page moves by its own height", content(3000), {}, ["html", true, 600, 1800]],
  ["or by a part of it", content(3000), { pages: 0.5 }, ["html", true, 300, 2100]],
  ["or to its end", content(3000), { direction: "bottom" }, ["html", true, 2400, 0]],
  ["or sideways", content(10, 2500), { direction: "right" }, ["html", true, 1000, 500]],
  ["a page at its top does not move up", content(3000), { direction: "up" }, ["html", false, 0, 2400]],
  ["a page that fits does not move", content(100), {}, ["html", false, 0, 0]],
  ["a page that stands still leaves it to its pane", SMALL_PANE, {}, ["#pane", true, 200, 600]],
  ["a long page moves, not the pane in it", pane("height: 500px") + content(2500), {}, ["html", true, 600, 1800]],
  [
    "a dialog moves, not the page behind it",
    `${content(3000)}<div role=dialog style="position: fixed; inset: 100px">${pane("height: 400px")}</div>`,
    {},
    ["#pane", true, 400, 200],
  ],
  [
    "a target moves the pane around it",
    `${SMALL_PANE}<p style='height: 3000px'>`,
    { target: "#content" },
    ["#pane", true, 200, 600],
  ],
  [
    "a target moves the pane inside it",
    `<div id=grid>${SMALL_PANE}</div>${content(3000)}`,
    { target: "#grid" },
    ["#pane", true, 200, 600],
  ],
  [
    "a reversed column starts at its end",
    pane("height: 200px; display: flex; flex-direction: column-reverse"),
    { direction: "up" },
    ["#pane", true, 600, 200],
  ],
  [
    "so does a pane that runs from right to left",
    pane("width: 200px; direction: rtl", content(50, 1000)),
    { direction: "left" },
    ["#pane", true, 600, 200],
  ],
  [
    "smooth scrolling is not waited for",
    `<style>html { scroll-behavior: smooth }</style>${content(3000)}`,
    {},
    ["html", true, 600, 1800],
  ],
]) {
  test(rule, async () => {
    await page.load(RESET + html);
    const node = target ? await page.node(target) : null;
    const scrolled = await page.must("ScrollBy", { node, direction, pages });
    assert.deepEqual(scrolled, {
      node: await page.node(scroller),
      moved,
      before,
      after,
      by_wheel: false,
      is_drawn: false,
    });
  });
}

test("a pane that moves its content by its own code gets a turn of the wheel", async () => {
  await page.load(`<div id=pane style="height: 200px; overflow: hidden"
    onwheel="content.style.translate = '0 ' + -event.deltaY + 'px'">${content(1000)}</div>`);
  const { node, moved, by_wheel } = await page.must("ScrollBy", { node: null, direction: "down", pages: 2 });
  assert.deepEqual([node, moved, by_wheel], [await page.node("#pane"), true, true]);
  assert.equal(await page.evaluate("content.style.translate"), "0px -400px");
});

test("a point of the document is brought to the middle, unless it is in view", async () => {
  await page.load(RESET + content(3000));
  assert.deepEqual(await page.must("Reveal", { point: { x: 50, y: 2000 } }), { x: 50, y: 300 });
  assert.deepEqual(await page.must("Reveal", { point: { x: 50, y: 1750 } }), { x: 50, y: 50 });
  assert.equal(await page.evaluate("scrollY"), 1700);
});

test("a box is measured in the viewport, whole or as far as its pane shows it", async () => {
  await page.load(`${RESET}${SMALL_PANE}<script>pane.scrollTop = 50</script>`);
  const nodes = await page.nodes("#content");
  const boxes = async (clipped) => (await page.must("Measure", { nodes, frames: [], clipped })).boxes;
  assert.deepEqual(await boxes(false), [{ x: 0, y: -50, width: 100, height: 1000 }]);
  assert.deepEqual(await boxes(true), [{ x: 0, y: 0, width: 100, height: 200 }]);
});
