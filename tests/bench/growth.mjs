// Tabrein alone: the same work at ten times the size, and what it costs while no agent calls.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { median, startBench, startTool } from "./compare.mjs";
import { checkTable, clicking } from "./jobs.mjs";
import { table } from "./pages.mjs";
import { cpuMs, isBrowser, isExtension, megabytes, withDescendants } from "./processes.mjs";
import { hostOf } from "./tools/tabrein.mjs";

const CLICKS = 9;
/** Shorter than the time for which a tab is kept drawing after a call. */
const WATCH_S = 7;

async function withBench(work, options, tool = "tabrein") {
  const bench = await startBench(options);
  try {
    return await work(bench, await startTool(bench, tool));
  } finally {
    await bench.rig.close();
  }
}

async function timed(tool, work, repeats) {
  const times = [];
  while (times.length < repeats) times.push((await tool.server.metered(work)).ms);
  return median(times);
}

const peak = (pids) => megabytes([...new Set(pids)], "VmHWM");

const rowsOf = (rows) =>
  withBench(async (bench, tool) => {
    const way = tool.ways.tools;
    bench.urls.table = bench.rig.site.page(table(rows));
    await tool.go(bench.urls.blank);
    const read = await timed(tool, async () => checkTable(tool, await way.open(bench.urls.table), rows), 1);
    const afterRead = peak(tool.processes());
    const click = await timed(tool, await clicking("table")(bench, tool, way), CLICKS);
    return [
      { ms: read, megabytes: afterRead },
      { ms: click, megabytes: peak(tool.processes()) },
    ];
  });

const floorOf = (rows) =>
  withBench(
    async (bench, tool) => {
      bench.urls.table = bench.rig.site.page(table(rows));
      return { ms: await timed(tool, await clicking("table")(bench, tool, tool.ways.tools), CLICKS) };
    },
    {},
    "floor",
  );

const tabsOf = (counts) =>
  withBench(
    async ({ rig }, tool) => {
      const figures = [];
      for (const count of counts) {
        for (let open = (await rig.browser.pages()).length; open < count; open++)
          await rig.browser.cdp("Target.createTarget", { url: "about:blank", background: true });
        const list = async () => {
          let [listed, cursor] = [0, undefined];
          do {
            const part = await tool.server.call("list_tabs", { cursor });
            listed += part.match(/^tab /gm).length;
            cursor = /^more: cursor="([^"]+)"/m.exec(part)?.[1];
          } while (cursor);
          assert.equal(listed, count);
        };
        figures.push({ ms: await timed(tool, list, 21), megabytes: peak(tool.processes()) });
      }
      return figures;
    },
    { flags: ["--renderer-process-limit=4"] },
  );

const agentsOf = (count) =>
  withBench(async (bench, first) => {
    const tools = [first];
    while (tools.length < count) tools.push(await startTool(bench, "tabrein"));
    const clicks = [];
    for (const tool of tools) clicks.push(await clicking("small")(bench, tool, tool.ways.tools));
    const start = performance.now();
    await Promise.all(tools.map((tool, at) => timed(tool, clicks[at], CLICKS)));
    return { ms: performance.now() - start, megabytes: peak(tools.flatMap((tool) => tool.processes())) };
  });

export async function growth() {
  const [few, many] = [await rowsOf(2000), await rowsOf(20_000)];
  return [
    { title: "Open a table and read it all: 2,000 and 20,000 rows", sizes: [few[0], many[0]] },
    { title: "Click on that table", sizes: [few[1], many[1]] },
    { title: "That click, Chrome alone", sizes: [await floorOf(2000), await floorOf(20_000)] },
    { title: "List all tabs: 50 and 500", sizes: await tabsOf([50, 500]) },
    {
      title: `${CLICKS} clicks by each agent, all at once: 1 and 10 agents`,
      sizes: [await agentsOf(1), await agentsOf(10)],
    },
  ];
}

/** Milliseconds of CPU in each second. */
export function idle() {
  return withBench(async ({ rig, urls }, tool) => {
    const watch = async (title) => {
      const browser = withDescendants(rig.browser.pid).filter(isBrowser);
      const groups = {
        own: [tool.server.pid, ...hostOf(rig)],
        extension: browser.filter(isExtension),
        browser: browser.filter((pid) => !isExtension(pid)),
      };
      const before = Object.values(groups).map(cpuMs);
      await sleep(WATCH_S * 1000);
      const used = Object.entries(groups).map(([name, pids], at) => [name, (cpuMs(pids) - before[at]) / WATCH_S]);
      return { title, ...Object.fromEntries(used) };
    };
    await rig.browser.openAsUser(urls.small);
    await tool.listTabs();
    // Chromium has work of its own for a while after it starts.
    await sleep(2 * WATCH_S * 1000);
    const untouched = await watch("An agent is connected, and calls nothing");
    await (await clicking("small")({ urls }, tool, tool.ways.tools))();
    await sleep(1000);
    const drawing = await watch("Just after a click, while the hidden tab is kept drawing");
    await sleep(4000);
    return [untouched, drawing, await watch("After that, with the debugger still attached")];
  });
}
