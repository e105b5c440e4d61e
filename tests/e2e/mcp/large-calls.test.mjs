// A call that is far too large gets a short refusal, and no error repeats a long argument.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { startRawMcp } from "../../support/raw-mcp.mjs";

const on = useRig();
const HUGE = { tab: "t1", target: "text=Name", text: '","id":9,'.repeat(4_000_000) };

test("a call of 40 MB is refused, wherever its id stands, and the connection goes on", async () => {
  assert.match((await on.agent.call("type_text", HUGE)).text, /^too_large: .{9,99}$/);
  assert.match(await on.agent.must("status"), /browser/);
  const raw = await startRawMcp(on.rig);
  const answer = await raw.request("tools/call", { name: "type_text", arguments: HUGE });
  assert.deepEqual([answer.id, answer.result.isError], [1, true]);
  const options = { env: on.rig.env, input: JSON.stringify(HUGE), encoding: "utf8" };
  assert.match(spawnSync(on.rig.binary, ["call", "type_text", "-"], options).stderr, /^too_large: .{9,99}\n$/);
});

test("no reply repeats a long argument", async () => {
  const tab = await on.agent.open(`<select aria-label=Size><option>S</select><input aria-label=Name>`);
  const long = 'Ab "c"\n'.repeat(4000);
  for (const [tool, args] of [
    ["click", { target: "x".repeat(900_000) }],
    ["click", { target: `css=${long}` }],
    ["navigate", { url: long }],
    ["press_key", { key: long }],
    ["fill_form", { fields: [{ target: "text=Size", value: long }] }],
    ["type_text", { target: "text=Name", replace: long, text: "x" }],
    ["wait_for", { text: long, timeout_ms: 1 }],
    ["wait_for", { url: long, timeout_ms: 1 }],
    ["read_page", { cursor: long }],
    ["find", { query: long }],
    ["batch", { tab: undefined, calls: [{ tool: "navigate", args: { tab: tab.id, url: long } }] }],
    ["open_tab", { tab: undefined, url: on.site.url("/"), browser: long }],
  ]) {
    const { text } = await tab.call(tool, args);
    assert.ok(text.length < 1000, `${tool} answered with ${text.length} characters: ${text.slice(0, 200)}`);
  }
});
