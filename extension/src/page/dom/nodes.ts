// The ids by which the host refers to elements. An id is never reused, and 0 is the document's root.
import { CommandError } from "../../shared/commands.ts";
import { isConnected } from "./dom.ts";
import { knownRoots } from "./tree.ts";

const ALWAYS_PRUNE_BELOW = 500;
const PRUNE_RATIO = 1.1;

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, Element>();
let last = 0;
/** How many elements the last pruning left, and how large the page was then. */
let pruned = { kept: 0, pageNodes: 0 };

export function nodeOf(element: Element): number {
  let node = numbers.get(element);
  if (node === undefined) {
    node = ++last;
    numbers.set(element, node);
  }
  elements.set(node, element);
  return node;
}

export function element(node: number): Element {
  const found = node === 0 ? (document.body ?? document.documentElement) : elements.get(node);
  if (!found || !isConnected(found)) throw new CommandError("gone");
  return found;
}

export function isPresent(node: number): boolean {
  const found = elements.get(node);
  return found !== undefined && isConnected(found);
}

/** Drops elements and shadow trees that have left the page, so that they can be collected. */
export function prune(pageNodes: number): void {
  knownRoots();
  // Asking each of many is worth it only once enough have come or gone.
  if (
    elements.size > ALWAYS_PRUNE_BELOW &&
    elements.size < pruned.kept * PRUNE_RATIO &&
    pageNodes * PRUNE_RATIO > pruned.pageNodes
  )
    return;
  for (const [node, known] of elements) if (!isConnected(known)) elements.delete(node);
  pruned = { kept: elements.size, pageNodes };
}
