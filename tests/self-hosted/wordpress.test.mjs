// A long post in WordPress's block editor, where each paragraph is an editor of its own. The database is the judge.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startRig } from "../support/index.mjs";
import { edited, handbook, NEW, OLD, PHRASE } from "./support/documents.mjs";
import { allowAll, appears } from "./support/hosting.mjs";
import { startWordPress } from "./support/wordpress.mjs";

const paragraph = (n) => `css=.is-root-container > p:nth-of-type(${n})`;
const block = (name, html) => `<!-- wp:${name} -->\n${html}\n<!-- /wp:${name} -->`;
const ORIGINAL = handbook({
  heading: (text) => block("heading", `<h2>${text}</h2>`),
  paragraph: (html) => block("paragraph", `<p>${html}</p>`),
  list: (items) =>
    block("list", `<ul>${items.map((item) => block("list-item", `<li>${item}</li>`)).join("\n\n")}</ul>`),
  link: (text, url) => `<a href="${url}">${text}</a>`,
  bold: (text) => `<strong>${text}</strong>`,
}).join("\n\n");

test("an agent edits a post in three places, and updates it", async (t) => {
  const rig = await startRig();
  t.after(() => rig.close());
  const wordpress = await startWordPress(rig);
  const post = await wordpress.create("Handbook", ORIGINAL);
  const agent = await rig.agent();
  const user = allowAll(rig);
  await wordpress.signIn(agent);
  const tab = await agent.open(post.editUrl);
  await appears(tab, paragraph(60));

  await tab.must("type_text", { target: paragraph(52), replace: OLD, text: NEW });
  await tab.must("type_text", { target: paragraph(60), append: true, text: "\nMore." });
  await tab.must("press_key", { target: paragraph(37), select: PHRASE, key: "Control+b" });

  await tab.must("click", { target: "css=.editor-post-publish-button" });
  await appears(tab, "text=Post updated.");
  const added = `\n\n${block("paragraph", "<p>More.</p>")}`;
  assert.equal(await post.stored(), edited(ORIGINAL, [OLD, NEW], [PHRASE, `<strong>${PHRASE}</strong>`]) + added);
  user.wasAskedOnlyFor();
});
