// Several clients and browsers at once, and the browsers that Tabrein starts itself.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { loopbackChromium } from "../../support/browser.mjs";
import { startRig, until, useRig } from "../../support/index.mjs";
import { refIn, tabIn } from "../../support/outline.mjs";
import { start } from "../../support/process.mjs";
import { processesOf } from "../../support/running.mjs";

const COUNTER = `<title>Counter</title><script>let clicks = 0</script>
  <button onclick="clicks += 1">Add</button> <button onclick="hit(clicks)">Report</button>`;

async function ownRig(t, options) {
  const rig = await startRig(options);
  t.after(() => rig.close());
  return rig;
}

describe("in one browser", () => {
  const shared = useRig();

  test("a second client reads a leased tab, and writes once it is released or its holder has gone", async () => {
    const { rig, site, agent } = shared;
    const rival = await rig.agent("rival");
    const url = site.page(COUNTER);
    const mine = await agent.open(url);
    const theirs = await rival.userTab(url);
    const add = { target: "text=Add" };
    assert.equal(theirs.id, mine.id);

    assert.match(await rival.must("list_tabs", { query: "Counter" }), /holder="agent"/);
    assert.match(await theirs.read(), /button "Add"/);
    assert.match((await theirs.call("click", add)).text, /^tab_busy: .*"agent"/);

    await mine.must("release_tab");
    await theirs.must("click", add);
    assert.match((await mine.call("click", add)).text, /^tab_busy: .*"rival"/);

    await rival.close();
    await until(async () => !(await agent.must("list_tabs", { query: "Counter" })).includes("holder="));
    await mine.must("click", { target: "text=Report" });
    await site.saw(1);
  });

  test("tabrein call keeps handles and refs between calls, and no lease", async () => {
    const { rig, site, agent } = shared;
    const call = (tool, args) => rig.must("call", tool, JSON.stringify(args));

    const opening = await call("open_tab", { url: site.page(COUNTER) });
    const tab = tabIn(opening);
    await call("click", { tab, target: refIn(opening, "button", "Add") });
    await call("click", { tab, target: refIn(opening, "button", "Add") });
    await agent.must("click", { tab, target: "text=Report" });

    await site.saw(2);
  });
});

test("after a browser restart the same client works on, and an old handle names no new tab", async (t) => {
  const rig = await ownRig(t);
  const agent = await rig.agent();
  const old = await agent.open(COUNTER);

  await rig.browser.stop();
  await until(async () => (await agent.call("list_tabs")).code === "not_connected");
  const restarted = await rig.startBrowser();

  assert.equal(restarted.id, rig.browser.id);
  const fresh = [await agent.open(COUNTER), await agent.open(COUNTER)];
  assert.equal((await old.call("read_page")).code, "no_such_tab");
  await fresh[0].must("click", { target: "text=Report" });
  await rig.site.saw(0);
});

test("two profiles share one client, and each call reaches the profile that has its tab", async (t) => {
  const rig = await ownRig(t);
  const browsers = { home: rig.browser, work: await rig.startBrowser({ profile: "work" }) };
  const agent = await rig.agent();
  const asks = `<button onclick="hit(document.cookie)">Who</button>`;
  const tabs = {};
  for (const [name, browser] of Object.entries(browsers)) {
    const url = rig.site.page(asks, { headers: { "set-cookie": `profile=${name}` } });
    await browser.openAsUser(url);
    tabs[name] = await agent.userTab(url);
  }

  const handles = (await agent.must("list_tabs")).split("\n").map(tabIn);
  assert.equal(new Set(handles).size, 4);
  for (const [name, browser] of Object.entries(browsers)) {
    await tabs[name].must("click", { target: "text=Who" });
    await rig.site.saw(`profile=${name}`);
    const url = rig.site.page(`<script>hit(["opened", document.cookie])</script>`);
    await agent.must("open_tab", { url, browser: browser.id });
    await rig.site.saw(["opened", `profile=${name}`]);
  }

  await browsers.home.stop();
  await until(async () => (await rig.connected()).length === 1);
  assert.equal((await tabs.home.call("read_page")).code, "no_such_tab");
  assert.match(await tabs.work.read(), /button "Who"/);
});

test("tabrein browser --headless starts a browser that connects", async (t) => {
  const rig = await ownRig(t, { browser: false });
  const env = { ...rig.env, TABREIN_BROWSER: loopbackChromium(rig.home) };
  const command = await start(rig.binary, ["browser", "--headless"], { env });
  rig.onClose(() => command.stop());

  await until(async () => (await rig.connected()).length === 1);

  const tab = await (await rig.agent()).open(COUNTER);
  await tab.must("click", { target: "text=Report" });
  await rig.site.saw(0);
});

describe("tabrein demo", () => {
  async function assertNothingLeft(rig) {
    await until(() => processesOf(rig).length === 0);
    assert.deepEqual(readdirSync(rig.env.TMPDIR), []);
    assert.ok(!readdirSync(rig.home).includes("tabrein"), "the user's own home is untouched");
  }

  test("does its job, and leaves nothing behind", async (t) => {
    const rig = await ownRig(t, { browser: false });

    const transcript = await rig.must("demo");

    assert.match(transcript, /^> fill_form /m);
    assert.match(transcript, /^The site's server confirms: claim 1043 .* approved for Research/m);
    assert.doesNotMatch(transcript, /4242 4242/);
    await assertNothingLeft(rig);
  });

  const interruptions = {
    // A terminal signals the whole process group.
    "Ctrl-C": (pid) => process.kill(-pid, "SIGINT"),
    "a signal to it alone": (pid) => process.kill(pid, "SIGTERM"),
  };
  for (const [name, interrupt] of Object.entries(interruptions)) {
    test(`leaves nothing behind after ${name}`, async (t) => {
      const rig = await ownRig(t, { browser: false });
      const demo = await start(rig.binary, ["demo"], { env: rig.env, stdio: ["ignore", "pipe", "ignore"] });
      rig.onClose(() => demo.stop());
      let browserWasRunning = false;

      demo.child.stdout.on("data", (text) => {
        if (!text.includes("> list_tabs")) return;
        browserWasRunning = processesOf(rig).some(({ command }) => command.includes("--user-data-dir"));
        interrupt(demo.child.pid);
      });

      assert.deepEqual(await demo.exited, [1, null]);
      assert.ok(browserWasRunning);
      await assertNothingLeft(rig);
    });
  }

  test("fails, and says why, if the browser does not start", async (t) => {
    const rig = await ownRig(t, { browser: false });
    rig.env.TABREIN_BROWSER = "/bin/false";

    const { status, stderr } = await rig.cli("demo");

    assert.equal(status, 1);
    assert.match(stderr, /^The browser stopped .*TABREIN_BROWSER/);
    await assertNothingLeft(rig);
  });
});
