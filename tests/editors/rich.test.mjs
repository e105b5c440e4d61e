// The shared jobs on each rich-text editor, in a background tab, judged by the editor's own model.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../support/index.mjs";
import { editorRef, openEditor, RICH_EDITORS, randomEdits } from "./support.mjs";

const on = useRig();

const LINK = "https://example.test/board";
const NOTES = Array.from({ length: 60 }, (_, n) => `Note ${n}: the engineer waits ${n + 4} minutes, then calls.`);
const HTML = `<h2>Plan</h2><p>The <b>runbook</b> for billing. See <a href="${LINK}">the status board</a> today.</p>
  <ul><li>First item</li><li>Second item</li></ul>${NOTES.map((note) => `<p>${note}</p>`).join("")}`.replace(
  /\n */,
  "",
);
const BLOCKS = [
  "## Plan",
  `The **runbook** for billing. See [the status board](${LINK}) today.`,
  "- First item",
  "- Second item",
  ...NOTES,
];
const asLines = (blocks) => blocks.join("\n").replace(/\n+$/, "");

for (const name of RICH_EDITORS) {
  describe(name, () => {
    test("is read whole with its structure, and a passage in it is found", async () => {
      const { tab } = await openEditor(on, name, HTML);
      const reading = (await tab.readAll()).join("\n");
      assert.match(
        reading,
        /^## Plan\nThe \*\*runbook\*\* for billing\. See \[e\d+ link "the status board"\] today\./m,
      );
      assert.match(reading, /^\* First item\n\* Second item$/m);
      for (const note of NOTES) assert.ok(reading.includes(note), note);
      assert.match(await tab.must("find", { query: "waits 55 minutes" }), /^\[e\d+ paragraph\] Note 51/m);
    });

    test("takes an append, a replace far down, a rewording around a link, one block, and all new text", async () => {
      const { tab, model } = await openEditor(on, name, HTML);
      const target = editorRef(tab);
      const expected = [...BLOCKS];
      const edit = async (args) => {
        assert.doesNotMatch(await tab.must("type_text", { target, ...args }), /^note: (?!\d+ hidden)/m);
        assert.deepEqual(await model(), expected);
      };
      expected.push("More.", "And *more*.");
      await edit({ append: true, text: "\nMore.\nAnd *more*." });
      expected[55] = expected[55].replace("55 minutes", "15 minutes");
      await edit({ replace: "waits 55 minutes", text: "waits 15 minutes" });
      expected[1] = `Our **runbook** for payments. Check [the status board](${LINK}) now.`;
      await edit({
        replace: "The runbook for billing. See the status board today.",
        text: "Our runbook for payments. Check the status board now.",
      });
      expected[1] = expected[1].replace("the status board", "our dashboard");
      await edit({ replace: "the status board", text: "our dashboard" });
      expected[3] = "- Other item, changed";
      await edit({ target: "text=Second item", text: "Other item, changed" });

      assert.match((await tab.call("type_text", { target, text: "x" })).text, /^bad_request: .*were not shown/);
      assert.deepEqual(await model(), expected);
      await tab.readAll({ target });
      await tab.must("type_text", { target, text: "New start\n\n# Not a heading" });
      assert.deepEqual(await model(), ["New start", "", "# Not a heading"]);
    });

    test("takes formatted content, and formats a selected passage by a chord and by its toolbar", async () => {
      const { tab, model } = await openEditor(on, name, "<p>Keep this phrase and that one.</p>");
      const target = editorRef(tab);
      const reply = await tab.must("press_key", { target, select: "this phrase", key: "Mod+b" });
      assert.match(reply, /^selected "this phrase" in .*^\+ Keep \*\*this phrase\*\* and/ms);
      await tab.must("press_key", { select: "that one" });
      await tab.must("click", { target: "text=Bold" });
      const text = `## Steps\n\n- Ask **Mei**\n- See [the board](${LINK})<script>hit("ran")</script>`;
      await tab.must("type_text", { target, append: true, format: "markdown", text });
      assert.deepEqual(await model(), [
        "Keep **this phrase** and **that one**.",
        "## Steps",
        "- Ask **Mei**",
        `- See [the board](${LINK})`,
      ]);
      assert.ok(!on.site.hits.includes("ran"));
    });

    test("leaves the blocks and links beside an edit as they are", async () => {
      const html = `<h2>Old</h2><p>Intro</p><p>Drop me</p><h2>Next</h2><p>See <a href="${LINK}">it</a></p><ul><li>Item</li></ul>`;
      const { tab, model } = await openEditor(on, name, html);
      const edit = (args) => tab.must("type_text", { target: editorRef(tab), ...args });
      await edit({ replace: "Drop me\n", text: "" });
      await edit({ replace: "Next", text: "Added\nNext" });
      // Where the next block would take on the heading's style, the edit is undone.
      const { failed } = await tab.call("type_text", { target: editorRef(tab), replace: "Old\n", text: "" });
      assert.equal(failed, ["blocknote", "draft"].includes(name));
      await edit({ replace: "See it", text: "See it today" });
      await edit({ append: true, format: "markdown", text: "## End\n\nBye" });
      assert.deepEqual(await model(), [
        ...(failed ? ["## Old"] : []),
        "Intro",
        "Added",
        "## Next",
        `See [it](${LINK}) today`,
        "- Item",
        "## End",
        "Bye",
      ]);
    });

    test("random edits give what they give a string", async () => {
      const { tab, model, load } = await openEditor(on, name, "<p></p>");
      const pieces = ["a", "b c", "Word", "\nd", ". E", "é", "😀", "&", "1.", "x-y", "(z)", "<i>"];
      const paragraph = (line) => `<p>${line.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`;
      for (const { document, call, expected } of randomEdits(name, pieces, 8)) {
        await load(document.split("\n").map(paragraph).join(""));
        await tab.must("type_text", { target: editorRef(tab), ...call });
        assert.equal(asLines(await model()), expected, JSON.stringify({ document, call }));
      }
    });
  });
}

test("text replaces a document that ends in a rule, and pictures and ticks are read", async () => {
  const task = (done, text) => `<li data-type=taskItem data-checked=${done}>${text}</li>`;
  const html = `<p>old</p><img src="/map.png" alt="Map"><ul data-type=taskList>${task(true, "Pack")}${task(false, "Go")}</ul><hr>`;
  const { tab, model } = await openEditor(on, "tiptap", html);
  assert.match(tab.opening, /^!\[Map\]\n\* .*checkbox.* checked\].*Pack.*checkbox[^\]]*"\].*Go\n---$/ms);
  await tab.must("type_text", { target: editorRef(tab), text: "new" });
  assert.deepEqual(await model(), ["new"]);
});

test("past the stated size text is refused, and the document is untouched", async () => {
  const { tab, model } = await openEditor(on, "quill", "<p>Keep</p>");
  const { text } = await tab.call("type_text", { target: editorRef(tab), text: "x".repeat(100_001) });
  assert.match(text, /^too_large: .*100,000/);
  assert.deepEqual(await model(), ["Keep"]);
});

test("a cell as target means that cell alone, and a Markdown table becomes a table", async () => {
  const { tab, model } = await openEditor(on, "tinymce", "<p>Stock</p>");
  const text = "| Item | Count |\n|---|---|\n| Pen | 12 |";
  await tab.must("type_text", { target: editorRef(tab), append: true, format: "markdown", text });
  await tab.must("type_text", { target: "text=12", text: "40" });
  assert.deepEqual(await model(), ["Stock", "| Item | Count |", "| Pen | 40 |"]);
});
