// With `browser.fallback`, Tabrein starts a browser of its own when none is connected.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connectAgent } from "../../support/agent.mjs";
import { loopbackChromium } from "../../support/browser.mjs";
import { startRig, until } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { run } from "../../support/process.mjs";
import { processesOf, socketsOf } from "../../support/running.mjs";

/** A computer whose only browser is called Chrome and, like branded Chrome, ignores --load-extension. */
async function withOnlyChrome(t) {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  const programs = join(rig.home, "programs");
  mkdirSync(programs);
  const script = `#!/bin/sh
    for argument; do shift; case $argument in --load-extension=*) ;; *) set -- "$@" "$argument";; esac; done
    PATH='${process.env.PATH}' exec '${loopbackChromium(rig.home)}' "$@"`;
  writeFileSync(join(programs, "google-chrome"), script, { mode: 0o755 });
  const { HOME, TABREIN_HOME, TMPDIR } = rig.env;
  rig.onClose(() => until(() => processesOf(rig).length === 0));
  async function agent(name, more) {
    const env = { HOME, TABREIN_HOME, TMPDIR, PATH: programs, ...more };
    const started = await connectAgent({ binary: rig.binary, args: ["--agent", name], env, site: rig.site });
    rig.onClose(() => started.close());
    return started;
  }
  return { rig, agent };
}

test("two agents share the one browser that is started for them, are told so, and it ends after them", async (t) => {
  const { rig, agent } = await withOnlyChrome(t);
  const agents = [await agent("one"), await agent("two")];
  assert.equal((await agents[0].call("list_tabs")).code, "not_connected");
  await rig.set("browser.fallback", true);
  assert.match(await agents[0].must("status"), /the next call starts Tabrein's own/);
  const books = [ledger(rig.site), ledger(rig.site)];

  const tabs = await Promise.all(agents.map((each, index) => each.open(books[index].url)));

  for (const [index, tab] of tabs.entries()) {
    assert.match(tab.opening, /^note: no browser was connected, so Tabrein started its own/m);
    assert.doesNotMatch(await tab.must("click", { target: "text=Pay" }), /note:/);
    assert.deepEqual(books[index].written, ["Pay"]);
  }
  assert.deepEqual(
    (await rig.connected()).map(({ name }) => name.split(" (")[0]),
    ["Tabrein's own"],
  );
  for (const each of agents) await each.close();
  await until(() => processesOf(rig).length === 0);
  assert.deepEqual(socketsOf(rig), []);
});

test("nothing is started while paused, and a browser that does not start is named as the cause", async (t) => {
  const { rig, agent } = await withOnlyChrome(t);
  const witness = join(rig.home, "broken");
  writeFileSync(witness, `#!/bin/sh\necho started >> "$0.log"\nexit 7\n`, { mode: 0o755 });
  const unlucky = await agent("unlucky", { TABREIN_BROWSER: witness });
  await rig.set("browser.fallback", true);
  await rig.must("pause");
  assert.equal((await unlucky.call("list_tabs")).code, "paused");
  await rig.must("resume");

  assert.match(
    (await unlucky.call("list_tabs")).text,
    /^not_connected: .*did not start.*exit status: 7.*TABREIN_BROWSER/,
  );

  assert.equal((await run("cat", [`${witness}.log`])).stdout, "started\n");
});
