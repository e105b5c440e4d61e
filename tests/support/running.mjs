// Finds the processes whose command line names the temporary home of a rig.
import { readdirSync, readFileSync } from "node:fs";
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

/** Kills the host of the rig's one browser, and waits for the next. */
export async function replaceHost(rig) {
  const host = () => processesOf(rig).find(({ command }) => command.includes("chrome-extension://"))?.pid;
  const old = host();
  process.kill(old, "SIGKILL");
  await until(async () => ![undefined, old].includes(host()) && (await rig.connected()).length === 1);
}
