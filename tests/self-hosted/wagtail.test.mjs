// A long rich-text field in Wagtail's Draftail editor. The published page in the database is the judge.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startRig } from "../support/index.mjs";
import { edited, handbook, NEW, OLD, PHRASE } from "./support/documents.mjs";
import { allowAll, appears } from "./support/hosting.mjs";
import { startWagtail } from "./support/wagtail.mjs";

const EDITOR = "css=.public-DraftEditor-content";
let keys = 0;
const block = (tag, html) => `<${tag} data-block-key="key${++keys}">${html}</${tag}>`;
const ORIGINAL = handbook({
  heading: (text) => block("h2", text),
  paragraph: (html) => block("p", html),
  list: (items) => `<ul>${items.map((item) => block("li", item)).join("")}</ul>`,
  link: (text, url) => `<a href="${url}">${text}</a>`,
  bold: (text) => `<b>${text}</b>`,
}).join("");

test("an agent edits a page in three places, and publishes it", async (t) => {
  const rig = await startRig();
  t.after(() => rig.close());
  const wagtail = await startWagtail(rig);
  const page = await wagtail.create("Handbook", ORIGINAL);
  const agent = await rig.agent();
  const user = allowAll(rig);
  await wagtail.signIn(agent);
  const tab = await agent.open(page.editUrl);
  await appears(tab, EDITOR);

  await tab.must("type_text", { target: EDITOR, replace: OLD, text: NEW });
  await tab.must("type_text", { target: EDITOR, append: true, text: "\nMore." });
  await tab.must("press_key", { target: EDITOR, select: PHRASE, key: "Control+b" });

  await tab.must("click", { target: "css=footer .w-dropdown__toggle" });
  await tab.must("click", { target: "css=button[name=action-publish]" });
  await appears(tab, "css=.messages .success");
  const stored = await page.stored();
  // Draftail gives a new block a random key.
  const [, key] = /"(\w+)">More\.<\/p>$/.exec(stored) ?? [];
  const added = `<p data-block-key="${key}">More.</p>`;
  assert.equal(stored, edited(ORIGINAL, [OLD, NEW], [PHRASE, `<b>${PHRASE}</b>`]) + added);
  user.wasAskedOnlyFor(/"Publish".*would send/);
});
