// Where the time of Tabrein's calls goes, as the extension's worker sees it: in which of Chrome's APIs it waits.
import { startBench, startTool } from "./compare.mjs";
import { JOBS } from "./jobs.mjs";
import { cpuMs, lull } from "./processes.mjs";

/** Runs in the worker, and notes a span for each wait. */
function trace() {
  self.spans = [];
  const begin = (name) => {
    const span = { name, from: performance.now() };
    self.spans.push(span);
    return () => (span.to = performance.now());
  };
  const wrap = (owner, method, nameOf) => {
    const original = owner[method].bind(owner);
    owner[method] = (...given) => original(...given).finally(begin(nameOf(...given)));
  };
  wrap(chrome.debugger, "sendCommand", (_, method) => method);
  const lookUps = { tabs: ["get", "query"], webNavigation: ["getFrame", "getAllFrames"], tabGroups: ["query"] };
  for (const [api, methods] of Object.entries(lookUps))
    for (const method of methods) wrap(chrome[api], method, () => "tab and frame checks");
  wrap(chrome.scripting, "executeScript", () => "script injection");
  for (const method of ["insertCSS", "removeCSS"]) wrap(chrome.scripting, method, () => "the outline on the tab");
  const connect = chrome.tabs.connect.bind(chrome.tabs);
  chrome.tabs.connect = (...given) => {
    const [port, ends] = [connect(...given), new Map()];
    const post = port.postMessage.bind(port);
    port.onMessage.addListener(({ id }) => ends.get(id)?.());
    port.postMessage = (message) => {
      ends.set(message.id, begin(`page script: ${message.name}`));
      post(message);
    };
    return port;
  };
  let loaded;
  chrome.webNavigation.onBeforeNavigate.addListener(() => (loaded = begin("page load")));
  chrome.webNavigation.onCompleted.addListener(() => loaded?.());
}

/** Where waits overlap, the time goes to a page load, or else to the one that began last. */
function shares(spans) {
  const ended = spans.filter(({ to }) => to !== undefined);
  const edges = ended.flatMap(({ from, to }) => [from, to]).sort((one, other) => one - other);
  const spent = {};
  for (let at = 1; at < edges.length; at++) {
    const open = ended.filter(({ from, to }) => from <= edges[at - 1] && to >= edges[at]);
    const { name } = open.find(({ name }) => name === "page load") ?? open.at(-1) ?? {};
    if (name) spent[name] = (spent[name] ?? 0) + edges[at] - edges[at - 1];
  }
  return spent;
}

/** For each job, the mean time, the CPU time of server and host, and the parts of the time from the largest down. */
export async function profile(rows) {
  const bench = await startBench();
  try {
    const { browser } = bench.rig;
    await browser.inWorker(`(${trace})()`);
    const tool = await startTool(bench, "tabrein");
    const results = [];
    for (const job of rows.map((row) => JOBS[row])) {
      let [total, own, runs, spans] = [0, 0, 0, []];
      for (let turn = 0; turn < Math.min(job.turns, 3); turn++) {
        const work = await job.prepare(bench, tool, tool.ways.tools);
        await browser.inWorker("spans.length = 0");
        await lull();
        const processes = tool.processes();
        own -= cpuMs(processes);
        for (let repeat = 0; repeat < (job.repeats ?? 1); repeat++, runs++)
          total += (await tool.server.metered(work)).ms;
        own += cpuMs(processes);
        spans = spans.concat(await browser.inWorker("spans"));
      }
      const parts = Object.entries(shares(spans)).map(([name, ms]) => [name, ms / runs]);
      const rest = total / runs - parts.reduce((sum, [, ms]) => sum + ms, 0);
      parts.push(["client, server, host and pipes", rest]);
      parts.sort((one, other) => other[1] - one[1]);
      results.push({ title: job.title, ms: total / runs, own: own / runs, parts });
    }
    return results;
  } finally {
    await bench.rig.close();
  }
}
