// An uninstall cuts agents off before it removes any rule.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { connectAgent } from "../../support/agent.mjs";
import { loopbackChromium } from "../../support/browser.mjs";
import { startRig, until } from "../../support/index.mjs";
import { ledger } from "../../support/ledger.mjs";
import { debuggedTabs, hostsOf, processesOf } from "../../support/running.mjs";
import { waiting } from "../../support/user.mjs";

const UNINSTALLED = /the user has uninstalled Tabrein/;
const hostRuns = (rig) => processesOf(rig).some(({ command }) => command.includes("chrome-extension://"));

/** An agent whose click waits for the user, with a blocked site that counts its visits. */
async function waitingForApproval(t) {
  const rig = await startRig();
  t.after(() => rig.close());
  const [agent, book, visits] = [await rig.agent(), ledger(rig.site), []];
  rig.site.route("/bank", (request, response) => response.end(String(visits.push(request.url))));
  const tab = await agent.open(book.url);
  await rig.set("sites.blocked", ["bank.test"]);
  await rig.set("approvals", "manual");
  const paying = tab.call("click", { target: "text=Pay" });
  await until(async () => (await waiting(rig))[0]);
  const openBank = () => agent.call("open_tab", { url: rig.site.url("/bank", "bank.test") });
  return { rig, agent, book, tab, visits, paying, openBank };
}

test("a purge ends the waiting call and all later ones, leaves no home, and a new install works", async (t) => {
  const { rig, agent, book, tab, visits, paying, openBank } = await waitingForApproval(t);

  await rig.must("uninstall", "--purge");

  for (const reply of [await paying, await openBank(), await tab.call("click", { target: "text=Pay" })])
    assert.match(reply.text, UNINSTALLED);
  assert.match(await agent.must("status"), /^uninstalled/);
  await until(async () => !hostRuns(rig) && (await debuggedTabs(rig.browser)).length === 0);
  assert.deepEqual([book.written, visits, existsSync(rig.env.TABREIN_HOME)], [[], [], false]);

  await rig.must("install", "--user-data-dir", rig.browser.profile);
  await until(async () => (await rig.connected()).length === 1);
  await (await agent.userTab(book.url)).must("click", { target: "text=Ship" });
  assert.deepEqual(book.written, ["Ship"]);
});

test("a host that was stopped all through a purge runs none of the calls that waited for it", async (t) => {
  const { rig, book, visits, paying, openBank } = await waitingForApproval(t);
  const [host] = hostsOf(rig);
  process.kill(host, "SIGSTOP");
  const opening = openBank();

  const { status, stderr } = await rig.cli("uninstall", "--purge").finally(() => process.kill(host, "SIGCONT"));

  assert.equal(status, 0);
  assert.match(stderr, /has not ended yet/);
  assert.deepEqual([(await paying).failed, (await opening).failed], [true, true]);
  await until(() => !hostRuns(rig));
  assert.deepEqual([book.written, visits, existsSync(rig.env.TABREIN_HOME)], [[], [], false]);
});

test("an uninstall that keeps the settings ends the fallback browser, and no server starts another", async (t) => {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  const env = { ...rig.env, TABREIN_BROWSER: loopbackChromium(rig.home) };
  const agent = await connectAgent({ binary: rig.binary, args: [], env, site: rig.site });
  rig.onClose(() => agent.close());
  await rig.set("browser.fallback", true);
  await agent.must("list_tabs");

  assert.equal((await rig.cli("uninstall")).stderr, "");

  assert.match((await agent.call("list_tabs")).text, UNINSTALLED);
  await until(() => processesOf(rig).length === 0);
  assert.equal(existsSync(`${rig.env.TABREIN_HOME}/installed.json`), false);
});
