// A long page in MediaWiki's VisualEditor. The wikitext in the database is the judge.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startRig } from "../support/index.mjs";
import { edited, handbook, NEW, OLD, PHRASE } from "./support/documents.mjs";
import { allowAll, appears } from "./support/hosting.mjs";
import { startMediaWiki } from "./support/mediawiki.mjs";

const EDITOR = "css=.ve-ce-documentNode[contenteditable=true]";
const ORIGINAL = handbook({
  heading: (text) => `== ${text} ==`,
  paragraph: (text) => text,
  list: (items) => items.map((item) => `* ${item}`).join("\n"),
  link: (text, url) => `[${url} ${text}]`,
  bold: (text) => `'''${text}'''`,
}).join("\n\n");

test("an agent edits a page in three places, and saves it", async (t) => {
  const rig = await startRig();
  t.after(() => rig.close());
  const wiki = await startMediaWiki(rig);
  const page = await wiki.create("Handbook", ORIGINAL);
  const agent = await rig.agent();
  const user = allowAll(rig);
  await wiki.signIn(agent);
  const tab = await agent.open(page.editUrl);
  await appears(tab, "css=.ve-active .ve-ce-documentNode");

  await tab.must("type_text", { target: EDITOR, replace: OLD, text: NEW });
  await tab.must("type_text", { target: EDITOR, append: true, text: "\nMore." });
  await tab.must("press_key", { target: EDITOR, select: PHRASE, key: "Control+b" });

  await tab.must("click", { target: "css=.ve-ui-toolbar-saveButton" });
  const save = "css=.ve-ui-mwSaveDialog.oo-ui-window-ready .oo-ui-processDialog-actions-primary a";
  await appears(tab, save);
  await tab.must("click", { target: save });
  await appears(tab, "css=html:not(.ve-activated) #mw-content-text");
  assert.equal(await page.stored(), `${edited(ORIGINAL, [OLD, NEW], [PHRASE, `'''${PHRASE}'''`])}\n\nMore.`);
  user.wasAskedOnlyFor();
});
