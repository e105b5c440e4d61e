// Numbers for elements. A number is never given to a second element, and 0 is the document's root.
import { Refusal } from "../../shared/commands.ts";
import { isConnected, knownRoots } from "./dom.ts";

const FEW = 500;
const DRIFT = 1.1;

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
  if (!found || !isConnected(found)) throw new Refusal("gone");
  return found;
}

export function isThere(node: number): boolean {
  const found = elements.get(node);
  return found !== undefined && isConnected(found);
}

/** Lets go of elements and shadow trees that have left the page, so that they can be collected. */
export function prune(pageNodes: number): void {
  knownRoots();
  // Asking each of many is worth it only once enough have come or gone.
  if (elements.size > FEW && elements.size < pruned.kept * DRIFT && pageNodes * DRIFT > pruned.pageNodes) return;
  for (const [node, known] of elements) if (!isConnected(known)) elements.delete(node);
  pruned = { kept: elements.size, pageNodes };
}
