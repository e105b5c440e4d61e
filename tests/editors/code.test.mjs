// The shared jobs on each code editor, in a background tab, judged by the editor's own model.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../support/index.mjs";
import { CODE_EDITORS, editorRef, openEditor, randomEdits } from "./support.mjs";

const on = useRig();

const SOURCE = Array.from(
  { length: 150 },
  (_, n) => `function step${n}(a) {\n  if (a > ${n}) {\n\treturn "v${n}"; }\n}`,
).join("\n");
const SNIPPET = 'if (a) {\n    call("x", [1,\n\t2]); // é 😀\n\n  }\n';

for (const name of CODE_EDITORS) {
  describe(name, () => {
    test("is read whole, and a passage in it is found", async () => {
      const { tab } = await openEditor(on, name, SOURCE);
      assert.doesNotMatch(tab.opening, /partial|still loading/);
      const lines = (await tab.readAll({ target: editorRef(tab) })).join("\n").split("\n");
      const code = lines.slice(lines.indexOf("```") + 1, lines.lastIndexOf("```"));
      assert.equal(code.filter((line) => !/^(tab|more:) /.test(line)).join("\n"), SOURCE);
      assert.match((await tab.readAll()).join("\n"), /return "v149"/);
      assert.match(await tab.must("find", { query: "step140" }), /function step140\(a\) \{ \(line 561\)/);
    });

    test("takes an append, a replace far down, one line, and all new text", async () => {
      const { tab, model } = await openEditor(on, name, SOURCE);
      const target = editorRef(tab);
      await tab.must("type_text", { target, append: true, text: `\n${SNIPPET}` });
      let expected = `${SOURCE}\n${SNIPPET}`;
      assert.equal(await model(), expected);

      const [replace, text] = ['(a > 70) {\n\treturn "v70"', '(a < 70) {\n\tlog(a);\n\treturn "v70"'];
      const reply = await tab.must("type_text", { target, replace, text });
      expected = expected.replace(replace, text);
      assert.equal(await model(), expected);
      const changed = reply.split("\n").filter((line) => /^[-+] /.test(line) && !line.includes("[e"));
      assert.deepEqual(changed, ["-   if (a > 70) {", "+   if (a < 70) {", "+ \tlog(a);"]);

      await tab.must("find", { query: "step120" });
      await tab.must("type_text", { target: "text=function step120(a)", text: "function last(a, b) {" });
      expected = expected.replace("function step120(a) {", "function last(a, b) {");
      assert.equal(await model(), expected);

      assert.match((await tab.call("type_text", { target, text: SNIPPET })).text, /^bad_request: .*were not shown/);
      assert.equal(await model(), expected);
      await tab.readAll({ target });
      await tab.must("type_text", { target, text: SNIPPET });
      assert.equal(await model(), SNIPPET);
      await tab.must("type_text", { target, text: "" });
      assert.equal(await model(), "");
    });

    test("cuts and pastes a selected passage, and types at the caret", async () => {
      const { tab, model } = await openEditor(on, name, "one\n  two\nthree");
      const target = editorRef(tab);
      assert.match(await tab.must("press_key", { target, select: "two", key: "Mod+x" }), /copied "two"/);
      await tab.must("press_key", { select: "one", key: "ArrowRight Mod+v" });
      await tab.must("press_key", { select: "thr" });
      await tab.must("type_text", { text: "(" });
      assert.equal(await model(), "onetwo\n  \nthr(ee");
    });

    test("closes no bracket or quote of its own", async () => {
      const { tab, model } = await openEditor(on, name, "x = one + two");
      for (const args of [
        { replace: "one", text: "[" },
        { replace: "two", text: '"' },
        { append: true, text: " (" },
        { append: true, text: "{" },
      ])
        await tab.must("type_text", { target: editorRef(tab), ...args });
      assert.equal(await model(), 'x = [ + " ({');
    });

    test("random edits give what they give a string", async () => {
      const { tab, model, load } = await openEditor(on, name, "start");
      const pieces = ["a", "if (", ")", " {", "}", "\n", "\n\n", "  ", "\t", '"', "é", "😀", "// x", "[", "<b>"];
      for (const { document, call, expected } of randomEdits(name, pieces, 8)) {
        await load(document);
        await tab.must("type_text", { target: editorRef(tab), ...call });
        assert.equal(await model(), expected, JSON.stringify({ document, call }));
      }
    });
  });
}

test("an editor whose API is out of reach says that it is partial, and is edited by keys and copies alone", async () => {
  const { tab, model, evaluate } = await openEditor(on, "monaco", SOURCE);
  await evaluate("delete window.monaco");
  const target = editorRef(tab);
  assert.match(await tab.read(), /^note: partial read: the editor "Document" .*Mod\+a Mod\+c/m);

  await tab.must("type_text", { target, replace: '"v100"', text: '"hundred"' });

  assert.equal(await model(), SOURCE.replace('"v100"', '"hundred"'));
  assert.match(await tab.must("press_key", { target, key: "Mod+a Mod+c" }), /^function step0.*^more: cursor/ms);
});

for (const [name, fold] of [
  ["codemirror6", "Control+Alt+["],
  ["ace", "Alt+0"],
]) {
  test(`in ${name}, a passage in folded lines is replaced, and the rest of the fold is kept`, async () => {
    const { tab, model } = await openEditor(on, name, SOURCE);
    await tab.must("press_key", { target: editorRef(tab), key: fold });
    await tab.must("type_text", { target: editorRef(tab), replace: "a > 3)", text: "a > 33)" });
    assert.equal(await model(), SOURCE.replace("a > 3)", "a > 33)"));
  });
}

test("past the stated size an edit is refused, and the document is untouched", async () => {
  const large = "0123456789\n".repeat(190_000);
  const { tab, model } = await openEditor(on, "codemirror6", large);
  const target = editorRef(tab);
  assert.match((await tab.call("type_text", { target, append: true, text: "x" })).text, /^too_large: .*2 million/);
  assert.ok((await model()) === large);
});
