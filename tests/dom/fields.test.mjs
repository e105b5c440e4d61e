// What kind of field an element is, and choosing, focusing and selecting in it.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { usePage } from "./support/use-page.mjs";

const page = usePage();

/** Runs a command on `#t`. */
async function onTarget(html, name, params) {
  await page.load(html);
  return page.must(name, { node: await page.node("#t"), ...params });
}

describe("a field's description", () => {
  for (const [html, facts] of [
    ["<input id=t value=Ada>", { kind: "line", value: "Ada", filled: true, wants_keys: false, locked: null }],
    ["<textarea id=t></textarea>", { kind: "lines", value: "", filled: false }],
    ["<div id=t contenteditable><p>a<p>b</div>", { kind: "editor" }],
    ["<div class=xterm><textarea id=t class=xterm-helper-textarea></textarea></div>", { kind: "terminal" }],
    ["<div style=height:99px><textarea id=t style=opacity:0;height:9px></textarea><p>a</div>", { kind: "code" }],
    ["<div><canvas></canvas><textarea id=t style=opacity:0;height:9px></textarea></div>", { kind: "sink" }],
    [
      "<div style=height:99px><p style=position:relative>a<textarea id=t style=position:absolute;inset:0;opacity:0;padding:0></textarea></div>",
      { kind: "lines" },
    ],
    ["<table role=grid><td id=t>a</table>", { kind: "cell" }],
    ["<input id=t type=number>", { kind: "line", numeric: true }],
    ["<select id=t><option>S<option selected>L</select>", { kind: "choice", value: "L" }],
    ["<input id=t type=date>", { kind: "choice" }],
    ["<input id=t role=combobox>", { kind: "autocomplete", wants_keys: true }],
    ["<input id=t role=combobox readonly>", { kind: "dropdown", locked: null }],
    ["<div id=t class=dropdown-toggle>Pick</div>", { kind: "dropdown" }],
    ["<input id=t type=checkbox checked>", { kind: "checkbox", checked: true }],
    ["<button id=t aria-pressed=false>Bold</button>", { kind: "checkbox", checked: false }],
    ["<div id=t role=radio aria-checked=true>A</div>", { kind: "radio", checked: true }],
    ["<div id=t role=spinbutton aria-valuenow=4>A</div>", { kind: "slider", value: "4" }],
    ["<input id=t type=file>", { kind: "file" }],
    ["<iframe id=t></iframe>", { kind: "frame" }],
    ["<button id=t class=dropdown>Delete</button>", { kind: "other" }],
    ["<input id=t type=password value=x>", { kind: "line", protected: true, value: "", filled: true }],
    ["<input id=t placeholder=__/__>", { wants_keys: true }],
    ["<input id=t readonly>", { locked: "read-only" }],
    ["<input id=t readonly disabled>", { locked: "disabled" }],
  ]) {
    test(html, async () => {
      const field = await onTarget(html, "Describe");
      assert.deepEqual(field, { ...field, ...facts });
    });
  }

  for (const [rule, html] of [
    ["a label leads to its field", "<label for=f><b id=t>Name</b></label><input><input id=f>"],
    ["a wrapper leads to its only field", "<div id=t><input id=f><button>Clear</button></div>"],
    ["a paragraph leads to its editor", "<div id=f contenteditable><p id=t>a</p></div>"],
    ["a caption leads to the field that it names", "<p id=t>Name</p><input><input id=f aria-labelledby=t>"],
    ["a component leads to its field", "<div id=t><template shadowrootmode=closed><input id=f></template></div>"],
  ]) {
    test(rule, async () => assert.equal((await onTarget(html, "Describe")).node, await page.node("#f")));
  }

  test("a legend leads to its group of choices", async () => {
    const html = "<fieldset><legend id=t>Size</legend><input type=radio><input type=radio></fieldset>";
    const { kind, members } = await onTarget(html, "Describe");
    assert.deepEqual([kind, members], ["group", await page.nodes("input")]);
  });

  test("the boxes of a code are listed from the given one on", async () => {
    const html = "<p><input maxlength=1><input id=t maxlength=1><input maxlength=1><input maxlength=1></p>";
    assert.deepEqual((await onTarget(html, "Describe")).boxes, await page.nodes("#t, #t ~ input"));
  });

  test("with no node, it is of the field that has the focus", async () => {
    await page.load("<input value=a><input id=f value=b><script>f.focus()</script>");
    assert.equal((await page.must("Describe", { node: null })).value, "b");
  });

  test("a field that has gone is null among others", async () => {
    await page.load("<input id=a value=a><input value=b>");
    const nodes = await page.nodes("input");
    await page.evaluate("a.remove()");
    const [gone, left] = await page.must("DescribeAll", { nodes });
    assert.deepEqual([gone, left.value], [null, "b"]);
  });
});

describe("choosing", () => {
  const LISTEN = "<script>const heard = []; oninput = onchange = (event) => heard.push(event.type)</script>";
  const LABELS = ["None", "Pro plus", "Pro", "Team", "Gold"];
  const OPTIONS = `<option>None<option value=1>Pro plus<option value=2>Pro<option value=Pro>Team<option disabled>Gold`;
  const [ONE, MANY] = ["", "multiple"].map((kind) => `<select id=t ${kind}>${OPTIONS}</select>`);
  const input = (type, more = "") => `<input id=t type=${type} ${more}>`;

  for (const [rule, html, values, done, value] of [
    ["an exact label wins over a value and a longer label", ONE, ["Pro"], "Pro", "2"],
    ["a value is taken", ONE, ["1"], "Pro plus", "1"],
    ["case and spaces do not matter", ONE, [" TEAM "], "Team", "Pro"],
    ["a part of only one label is enough", ONE, ["plus"], "Pro plus", "1"],
    ["several options are set", MANY, ["Team", "Pro"], "Pro|Team", "2"],
    ["a date is set", input("date"), ["2031-02-28"], "2031-02-28", "2031-02-28"],
    ["a time is cleared", input("time", "value=10:00"), [""], "", ""],
    ["a short colour is spelt out", input("color"), ["#F80"], "#ff8800", "#ff8800"],
    ["a range answers with what was asked, so that a clamp shows", input("range", "max=10"), ["70"], "70", "10"],
  ]) {
    test(rule, async () => {
      assert.deepEqual(await onTarget(LISTEN + html, "Choose", { values }), { done });
      assert.deepEqual(await page.evaluate("[t.value, heard]"), [value, ["input", "change"]]);
    });
  }

  for (const [rule, html, values, refusal, value] of [
    ["a part of two labels", ONE, ["Pr"], { no_option: { index: 0, options: LABELS } }, "None"],
    ["an unknown option among good ones", MANY, ["Pro", "Tin"], { no_option: { index: 1, options: LABELS } }, ""],
    ["a disabled option", ONE, ["Gold"], { disabled_option: { index: 0 } }, "None"],
    ["a second option for a single select", ONE, ["Pro", "Team"], "only_one", "None"],
    [
      "an impossible day",
      input("date", "value=2030-05-05"),
      ["2031-02-30"],
      { bad_format: "2030-01-31" },
      "2030-05-05",
    ],
    ["a colour's name", input("color"), ["red"], { bad_format: "#ff8800" }, "#000000"],
    ["a word for a range", input("range", "value=7"), ["high"], { bad_format: "50" }, "7"],
  ]) {
    test(`${rule} is refused, and nothing changes`, async () => {
      assert.deepEqual(await onTarget(LISTEN + html, "Choose", { values }), refusal);
      assert.deepEqual(await page.evaluate("[t.value, heard]"), [value, []]);
    });
  }
});

describe("focus and selection", () => {
  const FIELDS = {
    "an input": `<input id=t value="one.two@x.two3">`,
    "an email input, which has no selection range": `<input id=t type=email value="one.two@x.two3">`,
    "a textarea": "<textarea id=t>one.two@x.two3</textarea>",
    "an editor": "<div id=t contenteditable>one.<b>two</b>@x.two3</div>",
  };
  for (const [kind, html] of Object.entries(FIELDS)) {
    for (const [select, typed] of [
      ["all", "Z"],
      ["end", "one.two@x.two3Z"],
    ]) {
      test(`in ${kind}, text typed after ${JSON.stringify(select)} gives ${typed}`, async () => {
        assert.equal(await onTarget(html, "Focus", { select }), "done");
        await page.insertText("Z");
        assert.equal(await page.evaluate("t.value ?? t.textContent"), typed);
      });
    }

    test(`in ${kind}, a range is selected by its offsets, unless the text has changed`, async () => {
      assert.equal((await onTarget(html, "OpenDocument", { part: null, may_select: false })).text, "one.two@x.two3");
      await page.must("Focus", { node: await page.node("#t"), select: "keep" });
      assert.equal(await page.must("SelectRange", { start: 2, end: 7 }), "done");
      await page.insertText("Z");
      assert.equal(await page.evaluate("t.value ?? t.textContent"), "onZ@x.two3");
      await page.evaluate("t.value ? (t.value = 'other') : (t.textContent = 'other')");
      assert.equal(await page.must("SelectRange", { start: 0, end: 1 }), "changed");
    });
  }

  for (const [rule, html, select, answer, focused] of [
    ["a disabled field refuses the focus", "<input id=t disabled>", "all", "refused", ""],
    ["so does one that passes it on", `<input id=t onfocus="o.focus()"><input id=o>`, "all", "refused", "o"],
    ["also from a timer", `<input id=t onfocus="setTimeout(() => o.focus())"><input id=o>`, "all", "refused", "o"],
    ["keys for plain text go to no field", "<p id=t>a<p><input id=o><script>o.focus()</script>", "keep", "done", ""],
  ]) {
    test(rule, async () => {
      assert.equal(await onTarget(html, "Focus", { select }), answer);
      assert.equal(await page.evaluate("document.activeElement.id"), focused);
    });
  }

  test("leaving a field commits its text", async () => {
    await onTarget(`<input id=t onchange="window.committed = value">`, "Focus", { select: "all" });
    await page.insertText("Ada");
    await page.must("Blur", { node: await page.node("#t") });
    assert.deepEqual(await page.evaluate("[committed, document.activeElement.id]"), ["Ada", ""]);
  });
});
