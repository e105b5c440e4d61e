// Diffs a walk against the last one, so that the host is sent only the items that it lacks.
import type { Packed, Walked } from "../../shared/protocol.gen.ts";
import { nodeOpenedBy, type ReusedRun } from "./stream.ts";

type Patch = Pick<Walked, "items" | "kept">;

const isSame = (one: Packed | undefined, other: Packed | undefined): boolean =>
  one === other ||
  (typeof one === "object" && typeof other === "object" && JSON.stringify(one) === JSON.stringify(other));

/** `reusedRuns` are known to be in both. */
export function patch(old: Packed[], now: Packed[], reusedRuns: ReusedRun[]): Patch {
  const { items, kept }: Patch = { items: [], kept: [] };
  let indexes: Map<number | undefined, number> | undefined;
  let [at, from] = [0, 0];
  const keep = (count: number): void => {
    const run = kept.at(-1);
    if (run && run.before === items.length && run.from + run.count === from) run.count += count;
    else kept.push({ before: items.length, from, count });
  };
  // Where the two have come out of step, a block that is in both brings them together again.
  const resyncs = (item: Packed): boolean => {
    const node = nodeOpenedBy(item);
    if (node === undefined) return false;
    indexes ??= blockIndexes(old);
    from = indexes.get(node) ?? from;
    return isSame(item, old[from]);
  };
  const compareUpTo = (end: number): void => {
    for (; at < end; at++, from++) {
      const item = now[at] as Packed;
      if (isSame(item, old[from]) || resyncs(item)) keep(1);
      else items.push(item);
    }
  };
  for (const reused of reusedRuns) {
    compareUpTo(reused.at);
    from = reused.from;
    keep(reused.count);
    [at, from] = [at + reused.count, from + reused.count];
  }
  compareUpTo(now.length);
  return { items, kept };
}

function blockIndexes(items: Packed[]): Map<number, number> {
  const indexes = new Map<number, number>();
  items.forEach((item, at) => {
    const node = nodeOpenedBy(item);
    if (node !== undefined) indexes.set(node, at);
  });
  return indexes;
}
