// xterm.js and Univer, in a background tab, judged by what the shell got and by the workbook.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useRig } from "../support/index.mjs";
import { editorRef, openEditor } from "./support.mjs";

const on = useRig();

const SCROLLBACK = Array.from({ length: 120 }, (_, n) => `built module ${n}`);

test("a terminal gets a command once, and the reply says that it cannot be checked", async () => {
  const { tab, model } = await openEditor(on, "xterm", "Welcome");
  const reply = await tab.must("type_text", { target: editorRef(tab), text: "rm -r build/x", submit: true });
  assert.match(reply, /cannot be checked.*^\+ \$ rm -r build\/x$/ms);
  await tab.must("type_text", { text: "ls" });
  assert.equal((await tab.call("type_text", { target: editorRef(tab), replace: "ls", text: "x" })).failed, true);
  assert.deepEqual(await model(), { commands: ["rm -r build/x"], input: "ls" });
});

test("a terminal's scrollback is collected, or read where the page keeps the terminal in a variable", async () => {
  const { tab, evaluate } = await openEditor(on, "xterm", SCROLLBACK.join("\n"));
  const built = (text) => text.split("\n").filter((line) => line.startsWith("built"));
  assert.match(await tab.read(), /^note: partial read: the terminal/m);
  assert.deepEqual(built(await tab.must("scroll", { target: editorRef(tab), collect: true })), SCROLLBACK);

  await evaluate(`window[Symbol.for("fixture")].then(({ terminal }) => void (window.shell = terminal))`);

  const reading = await tab.read({ target: editorRef(tab) });
  assert.deepEqual(built(reading), SCROLLBACK);
  assert.doesNotMatch(reading, /partial/);
});

test("a sheet is read, and typed into at the cell that is pointed at", async () => {
  const rows = [
    ["Item", "Count"],
    ["Pen", 12],
    ["Ink", 3],
  ];
  const { tab, model, evaluate } = await openEditor(on, "univer", rows);
  const grid = await evaluate(
    `document.querySelector("canvas[id^=univer-sheet-main]").getBoundingClientRect().toJSON()`,
  );
  // The headers are 46 px wide and 20 px high, and a cell is 88 by 24.
  const cell = (column, row) => `at=${Math.round(grid.x + 90 + 88 * column)},${Math.round(grid.y + 32 + 24 * row)}`;
  assert.match(await tab.read(), /^Item\tCount\nPen\t12\nInk\t3$/m);

  await tab.must("click", { target: cell(0, 2) });
  assert.match(await tab.must("type_text", { target: cell(2, 3), text: "Total" }), /held nothing and now hold "Total"/);
  await tab.must("type_text", { target: cell(0, 4), text: "Pad\t7\nSum\t=B2+B5" });

  const expected = [...rows.map((row) => [...row, null]), [null, null, "Total"], ["Pad", 7, null], ["Sum", 19, null]];
  await until(async () => (await model())[5]?.[1] === 19);
  assert.deepEqual(await model(), expected);
  assert.match(await tab.must("scroll", { target: cell(1, 1), direction: "down" }), /turned the wheel/);
});

test("a table does not cover cells that the agent was not shown", async () => {
  const { tab, model, load } = await openEditor(on, "univer", []);
  await load([["Title"], ["Added by the user"]]);
  assert.match((await tab.call("type_text", { text: "a\nb" })).text, /^bad_request: .*\nAdded by the user$/s);
  assert.deepEqual(await model(), [["Title"], ["Added by the user"]]);
});
