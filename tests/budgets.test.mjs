// What the bench's jobs may cost in tokens. The tool list's budget is in mcp.test.mjs, and Django's in django.test.mjs.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startBench, startTool } from "./bench/compare.mjs";
import { JOBS } from "./bench/jobs.mjs";
import { tokens } from "./support/index.mjs";

const BUDGETS = { click: 30, form: 300, stdtypes: 50_000, table: 60_000, "click-table": 30 };
let bench;
let tool;

before(async () => {
  bench = await startBench();
  tool = await startTool(bench, "tabrein");
});
after(() => bench?.rig.close());

for (const [row, budget] of Object.entries(BUDGETS)) {
  test(`${JOBS[row].title}: ${budget} tokens at most`, async (t) => {
    const { replies } = await tool.server.metered(await JOBS[row].prepare(bench, tool, tool.ways.tools));
    const spent = replies.reduce((sum, reply) => sum + tokens(reply), 0);
    t.diagnostic(`${spent} tokens in ${replies.length} calls`);
    assert.ok(spent <= budget, `${spent} tokens`);
  });
}
