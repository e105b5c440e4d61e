// Memory and CPU time of the processes that the bench has started, from Linux's /proc.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";

/** A process may end at any moment, and then has used nothing more. */
function orElse(fallback, read) {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const proc = (path) => orElse("", () => readFileSync(`/proc/${path}`, "utf8"));
const threadsOf = (pid) => orElse([], () => readdirSync(`/proc/${pid}/task`));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function withDescendants(pid) {
  const children = threadsOf(pid).flatMap((thread) => proc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [Number(pid), ...children.flatMap(withDescendants)];
}

export const programOf = (pid) => orElse("", () => basename(readlinkSync(`/proc/${pid}/exe`)));
export const isBrowser = (pid) => /^chrom/.test(programOf(pid));
export const isExtension = (pid) => proc(`${pid}/cmdline`).includes("--extension-process");

/** Resident megabytes: now (`VmRSS`), or at their peak (`VmHWM`). */
export function megabytes(pids, field = "VmRSS") {
  return sum(pids.map((pid) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(proc(`${pid}/status`))?.[1] ?? 0))) / 1000;
}

export function cpuMs(pids) {
  const ofThread = (pid) => (thread) => Number(proc(`${pid}/task/${thread}/schedstat`).split(" ")[0]);
  return sum(pids.flatMap((pid) => threadsOf(pid).map(ofThread(pid)))) / 1e6;
}

const LULL_MS = 50;
const MAX_LULLS = 60;

/** Until the cores are nearly idle, so that no run pays for what an earlier one left to do. */
export async function lull() {
  const idleMs = () => sum(cpus().map(({ times }) => times.idle));
  for (let tries = 0; tries < MAX_LULLS; tries++) {
    const before = idleMs();
    await setTimeout(LULL_MS);
    if (idleMs() - before >= 0.9 * LULL_MS * cpus().length) return;
  }
}
