// Real rich-text and code editors, each judged by its own model.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../support/index.mjs";
import { openWidgets, reportOf } from "../support/widgets.mjs";

const on = useRig({ headed: true });

for (const input of ["trusted", "dom"]) {
  describe(`with ${input} input`, () => {
    for (const editor of ["ProseMirror", "Lexical", "CodeMirror", "Quill"]) {
      test(`${editor}'s own model holds what was typed, added, replaced and cleared`, async () => {
        const tab = await openWidgets(on, "editors.js", input);
        const typed = async (args) => {
          assert.doesNotMatch(
            await tab.must("type_text", { target: `text=${editor}`, ...args }),
            /changed the|cannot be checked/,
          );
          return (await reportOf(on.site, tab))[editor];
        };
        const text = "if (a) { 日本語 😀\n\nsecond line";
        await tab.read();
        assert.equal(await typed({ text }), text);
        assert.match(await tab.read(), /^if \(a\) \{ 日本語 😀\n+second line$/m);
        assert.equal(await typed({ text: " more", append: true }), `${text} more`);
        assert.equal(await typed({ text: "2nd", replace: "second" }), `${text} more`.replace("second", "2nd"));
        assert.equal(await typed({ text: "" }), "");
      });
    }
  });
}
