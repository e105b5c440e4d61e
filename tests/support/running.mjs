// Finds the processes whose command line names the temporary home of a rig.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "./until.mjs";

/** `{ pid, command }` of each. */
export function processesOf(rig) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
        return command.includes(rig.home) ? [{ pid: Number(pid), command }] : [];
      } catch {
        // It has ended since the listing.
        return [];
      }
    });
}

/** How often the threads of a process have gone to sleep. */
export function timesWoken(pid) {
  const status = (thread) => readFileSync(`/proc/${pid}/task/${thread}/status`, "utf8");
  const counts = readdirSync(`/proc/${pid}/task`).map(
    (thread) => /^voluntary_ctxt_switches:\s+(\d+)/m.exec(status(thread))[1],
  );
  return counts.reduce((sum, count) => sum + Number(count), 0);
}

/** Kills the host of the rig's one browser, and waits for the next. */
export async function replaceHost(rig) {
  const host = () => processesOf(rig).find(({ command }) => command.includes("chrome-extension://"))?.pid;
  const old = host();
  process.kill(old, "SIGKILL");
  await until(async () => ![undefined, old].includes(host()) && (await rig.connected()).length === 1);
}

/** The process ids of the hosts that listen. Each names its socket after its process. */
export function hostsOf(rig) {
  const sockets = socketsOf(rig);
  return processesOf(rig).flatMap(({ pid }) => (sockets.includes(`${pid}.sock`) ? [pid] : []));
}

export const socketsOf = (rig) => readdirSync(join(rig.env.TABREIN_HOME, "sockets"));

/** The URLs of the tabs over which Chrome shows its debugging bar. Only the extension that is attached may send. */
export function debuggedTabs(browser) {
  return browser.inWorker(`chrome.tabs.query({}).then(async (tabs) => {
    const isAttached = ({ id }) =>
      chrome.debugger.sendCommand({ tabId: id }, "Target.getTargetInfo").then(() => true, (error) => !/not attached/.test(error.message));
    const attached = await Promise.all(tabs.map(isAttached));
    return tabs.filter((_, index) => attached[index]).map((tab) => tab.url);
  })`);
}

/** Kills the process that shows the tab at `url`, and answers whether there was one. */
export async function killRenderer(rig, browser, url) {
  const [frame] = await browser.inWorker(`chrome.tabs.query({ url: "${url}" })
    .then(([tab]) => tab && chrome.webNavigation.getAllFrames({ tabId: tab.id })).then((frames) => frames ?? [])`);
  const flags = [`--user-data-dir=${browser.profile} `, `--renderer-client-id=${frame?.processId} `];
  const renderer = processesOf(rig).find(({ command }) => flags.every((flag) => command.includes(flag)));
  return renderer !== undefined && process.kill(renderer.pid, "SIGKILL");
}
