// Prints the app's memory and idle CPU, with a browser and an agent connected. Usage: node tests/support/app/measure.mjs
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { childrenOf, startDesktop } from "./desktop.mjs";

const SETTLE_MS = 8000;
const SAMPLE_MS = 10_000;

const family = (pid) => [pid, ...childrenOf(pid).flatMap((child) => family(child.pid))];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const pssKb = (pid) => Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1]);

/** For each thread: nanoseconds on a CPU, nanoseconds waiting for one, and times scheduled. */
function work(root) {
  const threads = family(root).flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`),
  );
  return new Map(threads.map((thread) => [thread, readFileSync(`${thread}/schedstat`, "utf8").split(" ").map(Number)]));
}

async function report(state, pid) {
  await pause(SETTLE_MS);
  const before = work(pid);
  await pause(SAMPLE_MS);
  const after = [...work(pid)];
  const growth = (column) => sum(after.map(([thread, now]) => now[column] - (before.get(thread)?.[column] ?? 0)));
  const parts = family(pid).map((pid) => (pssKb(pid) * 1024) / 1e6);
  console.log(
    `${state}: PSS ${sum(parts).toFixed(0)} MB (${parts.map(Math.round).join(" + ")}); in ${SAMPLE_MS / 1000} s,`,
    `${(growth(0) / 1e6).toFixed(1)} ms of CPU and ${growth(2)} wake-ups`,
  );
}

const desktop = await startDesktop();
try {
  await desktop.rig.startBrowser();
  await (await desktop.rig.agent()).must("status");
  const app = await desktop.startApp(["--hidden"]);
  await report("tray only", app.pid);
  await app.tray.click("Open Tabrein");
  await report("window open", app.pid);
  await desktop.closeWindow(app);
  await report("window closed again", app.pid);
} finally {
  await desktop.rig.close();
}
