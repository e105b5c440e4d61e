// What is painted over while a screenshot is taken.
import assert from "node:assert/strict";
import { test } from "node:test";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
/** The ids of the elements that are blanked, and the passages of text. */
const COVERED = `[
  ...[...document.querySelectorAll("[id]")].filter((one) => getComputedStyle(one).filter !== "none").map(({ id }) => id),
  ...[...CSS.highlights.values()].flatMap((ranges) => [...ranges].map((range) =>
    range instanceof Range ? String(range) : [range.startOffset, range.endOffset].join("-"))),
]`;
const cover = ({ texts = [], ...options }) =>
  page.must("Cover", {
    passages: texts.map((text) => ({ text, shown_in: [] })),
    values: false,
    frames: [],
    ...options,
  });

for (const [rule, html, options, covered, count = covered.length] of [
  ["a password that is filled in", "<input id=a type=password value=x><input id=b type=password>", {}, ["a"]],
  [
    "a card number, but no ordinary field",
    "<input id=a autocomplete=cc-number value=4><input id=b value=x>",
    {},
    ["a"],
  ],
  [
    "every filled field, if values are private",
    "<input id=a value=x><input id=b><textarea id=c>x</textarea><input id=d type=submit value=Go>",
    { values: true },
    ["a", "c"],
  ],
  [
    "a passage in a field's value, and a field whose placeholder holds one",
    "<input id=a value=a-KEY><input id=b placeholder=KEY><input id=c value=other>",
    { texts: ["KEY"] },
    ["b", "2-5"],
  ],
  ["a passage, each time that it shows", "<p>a KEY b KEY</p><p hidden>KEY</p>", { texts: ["KEY"] }, ["KEY", "KEY"]],
  [
    "a passage that is split and spaced",
    "<p>No. 42 4<b>2&shy;4</b>2!</p>",
    { texts: ["4242 42"] },
    ["42 4", "2\u00ad4", "2"],
    1,
  ],
  [
    "a passage that runs into a closed shadow tree",
    "<p>K<span><template shadowrootmode=closed>EY!</template></span></p>",
    { texts: ["KEY"] },
    ["K", "EY"],
    1,
  ],
  [
    "a private field once, though it holds a passage too",
    "<input id=a autocomplete=cc-number value='a KEY'>",
    { texts: ["KEY"] },
    ["a"],
  ],
  [
    "what is drawn of a passage whose rest is not",
    "<p>Key <b>0123456789ABCD</b> <b>AB</b></p>",
    { texts: ["KEY_0123456789ABCDEF"] },
    ["0123456789ABCD"],
  ],
  ["a canvas that says it draws a passage", "<canvas id=a><p>KEY</p></canvas>", { texts: ["KEY"] }, ["a"]],
  [
    "a passage in the lines of an editor that wraps it, and holds them in any order",
    `<div class=monaco-editor><textarea class=inputarea></textarea>${[
      [40, "Y = 1"],
      [0, "let K"],
      [20, "E"],
    ]
      .map(([top, text]) => `<div class=view-line style="position:absolute;top:${top}px">${text}</div>`)
      .join("")}</div>`,
    { texts: ["KEY"] },
    ["K", "E", "Y"],
    1,
  ],
  ["nothing on a page with nothing private", "<p>Hello</p><input id=a value=x>", { texts: ["KEY"] }, []],
]) {
  test(`it covers ${rule}`, async () => {
    await page.load(html);
    assert.equal((await cover(options)).length, count);
    assert.deepEqual(await page.evaluate(COVERED), covered);
  });
}

test("it covers a frame that was not read", async () => {
  await page.load("<iframe id=read></iframe><iframe id=unread></iframe>");
  await cover({ frames: await page.nodes("#read") });
  assert.deepEqual(await page.evaluate(COVERED), ["unread"]);
});

test("covers change nothing in the tree, and stay until the last screenshot is done", async () => {
  await page.load(`<input id=a type=password value=x><p>KEY</p>`);
  await page.evaluate(`window.changes = 0; new MutationObserver(() => changes++)
    .observe(document, { subtree: true, childList: true, attributes: true, characterData: true })`);
  await cover({ texts: ["KEY"] });
  await cover({ texts: ["KEY"] });

  await page.must("Uncover");
  assert.deepEqual([...new Set(await page.evaluate(COVERED))], ["a", "KEY"]);
  await page.must("Uncover");

  assert.deepEqual(await page.evaluate(`[${COVERED}, changes, document.adoptedStyleSheets.length]`), [[], 0, 0]);
});
