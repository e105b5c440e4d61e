// What `config` prints and `connect` writes is started as an MCP client would start it, and reads a page.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connectAgent } from "../../support/agent.mjs";
import { startRig } from "../../support/index.mjs";
import { run } from "../../support/process.mjs";
import { PYTHON } from "../../support/rig.mjs";

/** A user whose home folder has spaces, quotes, a backslash and letters beyond ASCII. */
async function awkwardUser(t, { ownHome }) {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  rig.env.HOME = join(rig.home, `Zoë "O'Neil" \\ $漢`);
  rig.env.TABREIN_HOME = ownHome ? join(rig.env.HOME, "t") : undefined;
  mkdirSync(rig.env.HOME);
  await rig.startBrowser({ profile: join(rig.env.HOME, "profile") });
  return rig;
}

async function assertReadsAPage(rig, { command, args, env }, inherited = {}) {
  assert.equal(args[0], "mcp");
  const bare = { HOME: undefined, ...inherited, ...env };
  const agent = await connectAgent({ binary: command, args: args.slice(1), env: bare, site: rig.site });
  rig.onClose(() => agent.close());
  assert.match((await agent.open("<h1>Reached</h1>")).opening, /^# Reached$/m);
}

test("the snippet works with nothing in the environment but its own variables", async (t) => {
  const rig = await awkwardUser(t, { ownHome: true });
  await assertReadsAPage(rig, JSON.parse(await rig.must("config")).mcpServers.tabrein);

  const [, file] = /^Connected Codex in (.*)$/m.exec(await rig.must("connect", "codex"));
  const asJson = "import json, sys, tomllib; print(json.dumps(tomllib.load(open(sys.argv[1], 'rb'))))";
  const { stdout, stderr } = await run(PYTHON, ["-c", asJson, file]);
  assert.equal(stderr, "");
  await assertReadsAPage(rig, JSON.parse(stdout).mcp_servers.tabrein);
});

test("with Tabrein's default home, what connect wrote works with HOME alone", async (t) => {
  const rig = await awkwardUser(t, { ownHome: false });
  await rig.must("connect", "claude-code");

  const { tabrein } = JSON.parse(readFileSync(join(rig.env.HOME, ".claude.json"), "utf8")).mcpServers;

  assert.equal(tabrein.env, undefined);
  await assertReadsAPage(rig, tabrein, { HOME: rig.env.HOME });
});
