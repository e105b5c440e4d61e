// Tells the host only those items that it does not have from the last walk.
import type { Packed, Walked } from "../../shared/protocol.gen.ts";
import { nodeOpenedBy, type Repeat } from "./stream.ts";

type Patch = Pick<Walked, "items" | "kept">;

const isSame = (one: Packed | undefined, other: Packed | undefined): boolean =>
  one === other ||
  (typeof one === "object" && typeof other === "object" && JSON.stringify(one) === JSON.stringify(other));

/** `repeats` are known to be in both. */
export function patch(old: Packed[], now: Packed[], repeats: Repeat[]): Patch {
  const { items, kept }: Patch = { items: [], kept: [] };
  let places: Map<number | undefined, number> | undefined;
  let [at, from] = [0, 0];
  const keep = (count: number): void => {
    const run = kept.at(-1);
    if (run && run.before === items.length && run.from + run.count === from) run.count += count;
    else kept.push({ before: items.length, from, count });
  };
  // Where the two have come out of step, a block that is in both brings them together again.
  const rejoins = (item: Packed): boolean => {
    const node = nodeOpenedBy(item);
    if (node === undefined) return false;
    places ??= placesOfBlocks(old);
    from = places.get(node) ?? from;
    return isSame(item, old[from]);
  };
  const compareUpTo = (end: number): void => {
    for (; at < end; at++, from++) {
      const item = now[at] as Packed;
      if (isSame(item, old[from]) || rejoins(item)) keep(1);
      else items.push(item);
    }
  };
  for (const repeat of repeats) {
    compareUpTo(repeat.at);
    from = repeat.from;
    keep(repeat.count);
    [at, from] = [at + repeat.count, from + repeat.count];
  }
  compareUpTo(now.length);
  return { items, kept };
}

function placesOfBlocks(items: Packed[]): Map<number, number> {
  const places = new Map<number, number>();
  items.forEach((item, at) => {
    const node = nodeOpenedBy(item);
    if (node !== undefined) places.set(node, at);
  });
  return places;
}
