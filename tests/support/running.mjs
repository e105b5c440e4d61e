// Finds the processes whose command line names the temporary home of a rig.
import { readdirSync, readFileSync } from "node:fs";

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
