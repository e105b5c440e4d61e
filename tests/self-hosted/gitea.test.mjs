// A long source file in Gitea's Monaco editor. The repository is the judge.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startRig } from "../support/index.mjs";
import { edited } from "./support/documents.mjs";
import { startGitea } from "./support/gitea.mjs";
import { appears } from "./support/hosting.mjs";

const EDITOR = "css=.monaco-editor textarea.inputarea";
const sixLines = (n) => `export function total${n}(rows) {
    if (rows.length > ${n}) {
        throw new Error("over ${n} rows");
    }
    return sum(rows, [${n}, "net"]);
}
`;
const ORIGINAL = Array.from({ length: 100 }, (_, index) => sixLines(index + 1)).join("");
// Typed as keys, the new lines would be indented twice, and their brackets and quotes closed twice.
const OLD = 'throw new Error("over 87 rows");';
const NEW = 'for (const row of rows) {\n            warn("skipped", [row]);\n        }';
const PHRASE = 'sum(rows, [42, "net"])';

test("an agent edits a file in three places, and commits it", async (t) => {
  const rig = await startRig();
  t.after(() => rig.close());
  const gitea = await startGitea(rig);
  const file = await gitea.create("totals.js", ORIGINAL);
  const agent = await rig.agent();
  await gitea.signIn(agent);
  const tab = await agent.open(file.editUrl);
  await appears(tab, EDITOR);

  await tab.must("type_text", { target: EDITOR, replace: OLD, text: NEW });
  await tab.must("type_text", { target: EDITOR, append: true, text: "\nMore." });
  await tab.must("type_text", { target: EDITOR, replace: PHRASE, text: `round(${PHRASE})` });

  await tab.must("click", { target: "css=#commit-button" });
  await appears(tab, "css=.file-view");
  assert.equal(await file.stored(), `${edited(ORIGINAL, [OLD, NEW], [PHRASE, `round(${PHRASE})`])}\nMore.`);
});
