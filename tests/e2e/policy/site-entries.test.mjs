// An entry in a list of sites means what a person who types or pastes it expects.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";

const on = useRig();
const settingsFile = () => join(on.rig.env.TABREIN_HOME, "settings.toml");

/** Those of `hosts` whose server got the request when the agent opened a page there. */
async function reached(hosts, agent = on.agent) {
  const asked = new Set();
  on.site.route("/door", (request, response) => {
    asked.add(request.headers.host.split(":")[0]);
    response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end("Open");
  });
  for (const host of hosts) {
    const { code, text } = await agent.call("open_tab", { url: on.site.url("/door", host) });
    assert.equal(code, asked.has(host) ? undefined : "site_blocked", text);
  }
  return [...asked];
}

const BANK = ["mybank.test", "www.mybank.test", "login.mybank.test"];

test("a block covers the whole site, typed or pasted, in the settings and in a policy", async () => {
  writeFileSync(settingsFile(), 'sites.blocked = ["mybank.test"]');
  assert.deepEqual(await reached([...BANK, "notmybank.test"]), ["notmybank.test"]);

  await on.rig.set("sites.blocked", [" https://ada:hunter2@www.MyBank.test/login?sid=1 "]);
  assert.deepEqual(await reached(BANK), []);
  assert.equal(readFileSync(settingsFile(), "utf8").trim(), 'sites.blocked = ["mybank.test"]');

  await on.rig.set("sites.blocked", []);
  const policy = join(on.rig.home, "policy.toml");
  writeFileSync(policy, 'sites.blocked = ["https://www.mybank.test/"]');
  assert.deepEqual(await reached(BANK, await on.rig.agent("narrow", "--policy", policy)), []);
});

test("a pasted address allows its own host and port, and no other", async () => {
  const flags = [on.site.url("/login?next=1", "WWW.mybank.test"), "http://mybank.test:1/"];
  const agent = await on.rig.agent("narrow", ...flags.flatMap((address) => ["--allow-site", address]));

  assert.deepEqual(await reached(BANK, agent), ["www.mybank.test"]);
});

test("a list of allowed sites restricts agents unless a mode says otherwise, also once it is empty", async () => {
  const url = on.site.page("<button onclick=\"hit('go')\">Go</button>", { host: "docs.test" });
  await on.rig.browser.openAsUser(url);
  writeFileSync(settingsFile(), '[sites]\nread = ["docs.test"]\n');

  const tab = await on.agent.userTab(url);
  assert.match(await tab.read(), /Go/);
  assert.equal((await tab.call("click", { target: "text=Go" })).code, "site_blocked");
  assert.deepEqual([await reached(["other.test"]), on.site.hits], [[], []]);
  assert.equal(await on.rig.must("settings", "get", "sites.mode"), '"listed"');

  await on.rig.set("sites.read", []);
  assert.equal((await tab.call("read_page")).code, "site_blocked");

  await on.rig.set("sites.mode", "all");
  await on.rig.switchGuardsOff();
  assert.match((await on.rig.cli("settings", "set", "sites.read", '["docs.test"]')).stderr, /not used until/);
  assert.deepEqual(await reached(["other.test"]), ["other.test"]);
});
