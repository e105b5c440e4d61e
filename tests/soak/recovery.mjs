// `cargo xtask soak --recovery`: how long an agent waits after each fault, on a machine that is otherwise idle.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startRig, until } from "../support/index.mjs";
import { ledger } from "../support/ledger.mjs";
import { hostsOf, killRenderer } from "../support/running.mjs";

const RUNS = 5;
const SLOW_MS = 1000;
const options = { recovery: { type: "boolean" }, "idle-minutes": { type: "string", default: "10" } };
const minutes = Number(parseArgs({ options }).values["idle-minutes"]);

async function timed(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

async function report(what, measure, runs = RUNS) {
  const times = [];
  while (times.length < runs) times.push(await measure());
  times.sort((one, other) => one - other);
  console.log(`${what}: median ${times[runs >> 1]} ms, slowest ${times.at(-1)} ms, of ${runs}`);
}

const rig = await startRig();
try {
  const [agent, book] = [await rig.agent(), ledger(rig.site)];
  const tab = await agent.open(book.url);
  const click = () => tab.must("click", { target: "text=Pay" });
  const hosts = hostsOf(rig);
  await pause(minutes * 60_000);
  await report(`a click after ${minutes} idle minutes`, () => timed(click), 1);
  assert.deepEqual(hostsOf(rig), hosts);

  const kills = { worker: () => rig.browser.killWorker(), host: (pid) => process.kill(pid, "SIGKILL") };
  for (const [part, kill] of Object.entries(kills)) {
    await report(`from killing the ${part} to the end of the next click`, () =>
      timed(async () => {
        const [old] = hostsOf(rig);
        await kill(old);
        // A dying host still takes a call, whose outcome is then unknown.
        await until(() => hostsOf(rig).some((pid) => pid !== old));
        await click();
      }),
    );
  }
  assert.equal(book.written.length, 1 + 2 * RUNS);

  const unresponsive = async (page) => assert.equal((await page.call("read_page")).code, "page_unresponsive");
  await killRenderer(rig, rig.browser, book.url);
  await report("reading a crashed tab", () => timed(() => unresponsive(tab)), 1);
  const hung = ledger(rig.site, { host: "hung.test" });
  const [hungTab, held] = [await agent.open(hung.url), hung.hold()];
  await hungTab.call("click", { target: "text=Pay" });
  await report("reading a hung tab", () => timed(() => unresponsive(hungTab)), 1);
  const waiting = unresponsive(hungTab);
  await report("listing the tabs meanwhile", () => timed(() => agent.must("list_tabs")));
  await waiting;
  held.release();

  // Each page is kept busy for the same time, without using a core.
  rig.site.route("/slow", (_, response) => pause(SLOW_MS).then(() => response.end()));
  const busy = `<script>window.stall = () => { const request = new XMLHttpRequest(); request.open("POST", "/slow", false); request.send(); }</script>`;
  const urls = Array.from({ length: 10 }, (_, index) =>
    rig.site.page(`${busy}<h1>Slow</h1>`, { host: `slow${index}.test` }),
  );
  const calls = [];
  for (const url of urls) calls.push({ tool: "read_page", args: { tab: (await agent.open(url)).id } });
  await report(`reading ten tabs in parallel, each busy for ${SLOW_MS} ms`, async () => {
    await rig.browser.inWorker(`chrome.tabs.query({ url: ${JSON.stringify(urls)} }).then((tabs) => tabs.forEach(({ id }) =>
      void chrome.scripting.executeScript({ target: { tabId: id }, world: "MAIN", func: () => stall() })))`);
    return timed(() => agent.must("batch", { calls, parallel: true }));
  });

  await rig.browser.stop();
  await rig.startBrowser();
  await report("opening a tab once a restarted browser has connected", () => timed(() => agent.open(book.url)), 1);
} finally {
  await rig.close();
}
