// Jobs in Gitea: a long file in Monaco, a pull request, a label and a board. Its repository and its API are the judges.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { startRig } from "../support/index.mjs";
import { refIn } from "../support/outline.mjs";
import { until } from "../support/until.mjs";
import { edited } from "./support/documents.mjs";
import { startGitea } from "./support/gitea.mjs";
import { allowAll, appears } from "./support/hosting.mjs";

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

let rig, gitea, agent, user;

before(async () => {
  rig = await startRig();
  gitea = await startGitea(rig);
  agent = await rig.agent();
  user = allowAll(rig);
  await gitea.signIn(agent);
});
afterEach(() => user.wasAskedOnlyFor());
after(() => rig?.close());

test("an agent edits a file in three places, and commits it", async () => {
  const file = await gitea.create("totals.js", ORIGINAL);
  const tab = await agent.open(file.editUrl);
  await appears(tab, EDITOR);

  await tab.must("type_text", { target: EDITOR, replace: OLD, text: NEW });
  await tab.must("type_text", { target: EDITOR, append: true, text: "\nMore." });
  await tab.must("type_text", { target: EDITOR, replace: PHRASE, text: `round(${PHRASE})` });

  await tab.must("click", { target: "css=#commit-button" });
  await appears(tab, "css=.file-view");
  assert.equal(await file.stored(), `${edited(ORIGINAL, [OLD, NEW], [PHRASE, `round(${PHRASE})`])}\nMore.`);
});

/** A pull request from a branch of its own, which changes a function's timeout. */
async function openPullRequest(name) {
  const source = (body) => btoa(`def retry(slow):\n    if slow:\n${body}\n    return timeout\n`);
  const { content } = await gitea.api(`contents/${name}.py`, { content: source("        timeout = 30") });
  const change = { content: source("        pass\n    timeout = 45"), sha: content.sha, new_branch: name };
  await gitea.api(`contents/${name}.py`, change, "PUT");
  return (await gitea.api("pulls", { head: name, base: "main", title: "Wait longer" })).number;
}

test("an agent reads a pull request's diff, with its numbers, markers and indentation", async () => {
  const tab = await agent.open(gitea.url(`pulls/${await openPullRequest("diff")}/files`));
  const rows = (await tab.read()).matchAll(
    /^\| (\d*) ?\| (\d*) ?\| \| ([-+]?) ?\| \[e\d+ button "Add line comment".*?\] (.*) \|$/gm,
  );
  assert.deepEqual(
    [...rows].map((row) => row.slice(1)),
    [
      ["1", "1", "", "def retry(slow):"],
      ["2", "2", "", "    if slow:"],
      ["3", "", "-", "        timeout = 30"],
      ["", "3", "+", "        pass"],
      ["", "4", "+", "    timeout = 45"],
      ["4", "5", "", "    return timeout"],
    ],
  );
});

test("an agent chooses to squash, and merges", async () => {
  const number = await openPullRequest("squash");
  await until(async () => (await gitea.api(`pulls/${number}`)).mergeable);
  const tab = await agent.open(gitea.url(`pulls/${number}`));
  const styles = await tab.must("click", { target: await tab.ref("clickable", "triangle down") });
  await tab.must("click", { target: refIn(styles, "clickable", "Create squash commit") });
  for (const _ of ["open the form", "send it"]) await tab.must("click", { target: "text=Create squash commit" });

  const merged = await until(async () => (await gitea.api(`pulls/${number}`)).merge_commit_sha);
  const { parents, commit } = await gitea.api(`git/commits/${merged}`);
  assert.deepEqual([parents.length, commit.message.split("\n")[0]], [1, `Wait longer (#${number})`]);
});

test("an agent sets a label, and a retry leaves it set", async () => {
  for (const name of ["bug", "question"]) await gitea.api("labels", { name, color: "#ee0701" });
  const { number } = await gitea.api("issues", { title: "Wrong total" });
  const tab = await agent.open(gitea.url(`issues/${number}`));
  for (const _ of ["first", "again"]) {
    await tab.must("fill_form", { fields: [{ target: "text=Labels", value: "bug" }] });
    const labels = await gitea.api(`issues/${number}/labels`);
    assert.deepEqual(
      labels.map(({ name }) => name),
      ["bug"],
    );
  }
});

test("an agent makes a board, and moves a card to its last column", async () => {
  const { number } = await gitea.api("issues", { title: "Fix tax" });
  const tab = await agent.open(gitea.url("projects/new"));
  const fields = [
    { target: "text=Title", value: "Plan" },
    { target: "text=Template", value: "Basic Kanban" },
  ];
  await tab.must("fill_form", { fields, submit: "text=Create Project" });
  await tab.must("navigate", { url: gitea.url(`issues/${number}`) });
  await tab.must("fill_form", { fields: [{ target: "text=Projects", value: "Plan" }] });
  await tab.must("navigate", { url: gitea.url("projects/1") });
  await tab.must("drag", { target: "text=Fix tax", to: "text=Done" });

  // Gitea's API has no boards, so the judge is the page as its server writes it.
  const columns = (await gitea.source("projects/1")).split('class="project-column"').slice(1);
  assert.deepEqual(
    columns.map((column) => column.includes("Fix tax")),
    [false, false, false, true],
  );
  assert.match(columns[3], /\bDone\b/);
});
