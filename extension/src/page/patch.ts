// Tells the host only those items that it does not have from the last walk.
import type { Packed, Walked } from "../protocol.gen.ts";
import { nodeOpenedBy } from "./stream.ts";

type Patch = Pick<Walked, "items" | "kept">;

const isSame = (one: Packed | undefined, other: Packed | undefined): boolean =>
  one === other ||
  (typeof one === "object" && typeof other === "object" && JSON.stringify(one) === JSON.stringify(other));

export function patch(old: Packed[], now: Packed[]): Patch {
  const { items, kept }: Patch = { items: [], kept: [] };
  let places: Map<number | undefined, number> | undefined;
  let from = 0;
  for (const item of now) {
    if (!isSame(item, old[from])) {
      // The two have come out of step, and a block that is in both brings them together again.
      const node = nodeOpenedBy(item);
      if (node !== undefined) places ??= placesOfBlocks(old);
      from = places?.get(node) ?? from;
    }
    const run = kept.at(-1);
    if (!isSame(item, old[from])) items.push(item);
    else if (run && run.before === items.length && run.from + run.count === from) run.count++;
    else kept.push({ before: items.length, from, count: 1 });
    from++;
  }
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
