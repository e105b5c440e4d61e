// Caches the small blocks of a large page, so that an incremental walk can skip those that have not changed.
//
// A block is walked again if the DOM changed in it, if an attribute changed on it or above it, if the pointer, the
// focus or an animation is or was in it, if other style rules apply to it, or if its layout fingerprint differs. A
// block that depends on anything else is never cached (see `markUncacheable`). The blocks' ancestors are always walked.
import { boxOf, matches, queryAll } from "../dom/dom.ts";
import { labelsOf } from "../dom/labels.ts";
import { knownRoots, parentOf } from "../dom/tree.ts";
import type { Visibility } from "../dom/visibility.ts";
import { restyledBetween, type StyleSnapshot, snapshotStyles } from "./style-rules.ts";

/** A smaller page is walked whole in a few milliseconds. */
export const LARGE_PAGE_NODES = 1500;
export const MAX_BLOCK_NODES = 500;
/** Past this many changes, following them costs more than a walk. */
const MAX_CHANGES = 2000;
/** A page that agents have left is not watched for ever. */
const EXPIRY_MS = 120_000;
const VISIBLE = { opacityProperty: true, visibilityProperty: true };
const { checkVisibility } = Element.prototype;

/** A block as the last walk saw it. */
export type CachedBlock<Trace> = {
  element: Element;
  /** All that can be scrolled into view around it. */
  bounds: Visibility["bounds"];
  /** The elements in it that clip their content or are positioned. */
  clipping: Element[];
  /** The walker's own data. */
  trace: Trace;
  elements?: Element[];
  inputs?: HTMLInputElement[];
  fingerprint?: number;
};

export class BlockCache<Trace> {
  private blocks = new Map<Element, CachedBlock<Trace>>();
  /** Something in each of these subtrees has changed. */
  private changed = new Set<Node>();
  /** Anything in these subtrees may have changed. */
  private restyled = new Set<Node>();
  private checked = new Set<Element>();
  /** The hovered, focused and animated elements, found once for each walk. */
  private active: ActiveElements | undefined;
  /** As they were at the last walk. */
  private styles: StyleSnapshot | undefined;
  private changes = 0;
  private conditions: unknown[] = [];
  private expiry: ReturnType<typeof setTimeout> | undefined;
  private readonly observer = new MutationObserver((records) => this.invalidate(records));

  /** Before a walk. Nothing is reused if anything in `conditions` differs from the last walk's. */
  begin(conditions: unknown[]): void {
    this.invalidate(this.observer.takeRecords());
    if (conditions.some((value, at) => value !== this.conditions[at])) this.clear();
    this.conditions = conditions;
    this.invalidateToggled();
    this.invalidateRestyled();
    this.active = undefined;
    if (this.blocks.size > 0) this.invalidateActive();
  }

  isRestyled(element: Element): boolean {
    return this.restyled.has(element);
  }

  /** The element's cached block, if no mutation has affected it. */
  unchanged(element: Element): CachedBlock<Trace> | undefined {
    const block = this.blocks.get(element);
    return block && !this.changed.has(element) ? block : undefined;
  }

  /** After a walk, with the blocks that it reused or made. */
  keep(blocks: CachedBlock<Trace>[]): void {
    this.clear();
    if (blocks.length === 0) {
      this.styles = undefined;
      return;
    }
    for (const block of blocks) this.blocks.set(block.element, block);
    for (const root of knownRoots())
      this.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    this.invalidateActive();
    this.expiry = setTimeout(() => this.keep([]), EXPIRY_MS);
  }

  /** After `keep`. A block that has no fingerprint yet is never reused. */
  takeFingerprints(): void {
    for (const block of this.blocks.values()) block.fingerprint ??= fingerprintOf(block, block.bounds);
    if (this.blocks.size > 0) this.styles ??= snapshotStyles();
  }

  clear(): void {
    clearTimeout(this.expiry);
    this.observer.disconnect();
    for (const collection of [this.blocks, this.changed, this.restyled]) collection.clear();
    this.changes = 0;
  }

  private invalidate(records: MutationRecord[]): void {
    this.changes += records.length;
    if (this.changes > MAX_CHANGES || records.some(changesStyleSheet)) {
      this.clear();
      return;
    }
    for (const { type, target, addedNodes, previousSibling, nextSibling } of records) {
      this.markChanged(target);
      if (type === "attributes") this.markRestyled(target);
      // An element that comes back may have changed while nothing watched it.
      for (const added of addedNodes) this.markRestyled(added);
      // Selectors such as `:last-child` and `a + b` go by the neighbours.
      const before = previousSibling instanceof Element ? previousSibling : elementBefore(previousSibling);
      const after = type === "attributes" ? target.nextSibling : nextSibling;
      for (const neighbour of [before, after instanceof Element ? after : elementAfter(after)])
        if (neighbour) this.markChanged(neighbour);
    }
  }

  private invalidateActive(): void {
    this.active ??= findActive();
    for (const element of this.active.hoveredOrFocused) this.markChanged(element);
    for (const element of this.active.animated) this.markRestyled(element);
  }

  /** Many pages use `:checked` to show or hide the siblings after a checkbox, with no mutation. */
  private invalidateToggled(): void {
    const now = new Set(document.querySelectorAll("input:checked"));
    for (const box of this.blocks.size > 0 ? [...now, ...this.checked] : []) {
      if (now.has(box) === this.checked.has(box)) continue;
      for (let next: Element | null = box; next; next = elementAfter(next)) this.markRestyled(next);
    }
    this.checked = now;
  }

  private invalidateRestyled(): void {
    const before = this.styles;
    this.styles = this.blocks.size > 0 ? snapshotStyles() : undefined;
    if (before && this.styles) for (const element of restyledBetween(before, this.styles)) this.markRestyled(element);
  }

  private markRestyled(node: Node): void {
    this.markChanged(node);
    this.restyled.add(node);
  }

  private markChanged(node: Node): void {
    let outer: Node | null = node instanceof ShadowRoot ? node.host : node;
    for (; outer && !this.changed.has(outer); outer = parentOf(outer)) this.changed.add(outer);
  }
}

type ActiveElements = { hoveredOrFocused: Element[]; animated: Element[] };

function findActive(): ActiveElements {
  const roots = knownRoots();
  const animatedBy = ({ effect, playState }: Animation): Element | Element[] =>
    (playState === "running" && effect instanceof KeyframeEffect && effect.target) || [];
  // In quirks mode, `:hover` alone matches only links.
  const hoveredOrFocusedIn = (root: Document | ShadowRoot): Element[] => [
    ...(root.activeElement ? [root.activeElement] : []),
    ...root.querySelectorAll(":hover:not(:root)"),
  ];
  return {
    hoveredOrFocused: roots.flatMap(hoveredOrFocusedIn),
    animated: roots.flatMap((root) => root.getAnimations()).flatMap(animatedBy),
  };
}

// Not `nextElementSibling`, in place of which a form may give a field of that name.
function elementAfter(node: Node | null): Element | null {
  return node && (walkerAt(node).nextSibling() as Element | null);
}

function elementBefore(node: Node | null): Element | null {
  return node && (walkerAt(node).previousSibling() as Element | null);
}

function walkerAt(node: Node): TreeWalker {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT);
  walker.currentNode = node;
  return walker;
}

function changesStyleSheet({ target, addedNodes, removedNodes }: MutationRecord): boolean {
  const isSheet = (node: Node | null): boolean => node instanceof Element && matches(node, "style,link,base");
  return [target, target.parentNode, ...addedNodes, ...removedNodes].some(isSheet);
}

/** Whether the block has the same size and the same visible and checked elements, and is still not clipped. */
export function hasSameFingerprint<Trace>(block: CachedBlock<Trace>, bounds: Visibility["bounds"]): boolean {
  return block.fingerprint === fingerprintOf(block, bounds);
}

/** A hash. It is NaN, which equals nothing, for a block that an ancestor clips or that has gained a shadow tree. */
function fingerprintOf<Trace>(block: CachedBlock<Trace>, bounds: Visibility["bounds"]): number {
  const { left, top, right, bottom } = boxOf(block.element);
  if (left < bounds.left - 1 || top < bounds.top - 1 || right > bounds.right + 1 || bottom > bounds.bottom + 1)
    return Number.NaN;
  let hash = mix(mix(0, bottom - top), right - left < 2 ? 1 : 0);
  block.elements ??= [block.element, ...queryAll(block.element, "*")];
  block.inputs ??= block.elements.filter((element) => element instanceof HTMLInputElement);
  for (const element of block.elements) hash = mix(hash, checkVisibility.call(element, VISIBLE) ? 1 : 0);
  // No observer is told when an element is given a shadow tree.
  if (block.elements.some((element) => element.shadowRoot)) return Number.NaN;
  for (const input of block.inputs) {
    const states = [input.checked, input.indeterminate, matches(input, ":user-invalid"), labelsOf(input).length];
    hash = states.map(Number).reduce(mix, hash);
  }
  for (const clipping of block.clipping) {
    const box = boxOf(clipping);
    hash = [box.left - left, box.top - top, box.width, box.height, clipping.scrollHeight].reduce(mix, hash);
  }
  return hash;
}

const mix = (hash: number, value: number): number => Math.imul(hash ^ Math.round(value), 0x01000193) + 1;
