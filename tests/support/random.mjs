import { createHash } from "node:crypto";

/** `random(n)` is a whole number below `n`. One seed gives one series. */
export function seeded(seed) {
  let count = 0;
  return (below) => createHash("sha256").update(`${seed} ${count++}`).digest().readUInt32BE() % below;
}
