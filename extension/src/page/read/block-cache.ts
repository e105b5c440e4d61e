// Remembers the small blocks of a large page, so that a walk can pass over those that have not changed.
//
// A block is walked again if the tree changed in it, if an attribute changed on it or above it, if the pointer, the
// focus or an animation is or was in it, or if it looks different: styles change with no trace in the tree. A block
// that depends on anything else is never remembered (see `entangle`). What holds the blocks is always walked.
import { boxOf, inside, knownRoots, matches, parentOf } from "../dom/dom.ts";
import { labelsOf } from "../dom/labels.ts";
import type { Sight } from "../dom/visibility.ts";

/** A smaller page is walked whole in a few milliseconds. */
export const LARGE_PAGE_NODES = 1500;
export const MAX_PART_NODES = 500;
/** Past this many changes, following them costs more than a walk. */
const MAX_CHANGES = 2000;
/** A page that agents have left is not watched for ever. */
const EXPIRY_MS = 120_000;
const VISIBLE = { opacityProperty: true, visibilityProperty: true };
const { checkVisibility } = Element.prototype;

/** A block as a walk left it. */
export type Part<Trace> = {
  element: Element;
  /** All that can be scrolled into view around it. */
  bounds: Sight["bounds"];
  /** What clips its content, or is placed out of the flow. */
  shaped: Element[];
  /** The walker's own notes. */
  trace: Trace;
  members?: Element[];
  ticks?: HTMLInputElement[];
  look?: number;
};

export class Parts<Trace> {
  private known = new Map<Element, Part<Trace>>();
  /** Something in these has changed. */
  private changed = new Set<Node>();
  /** Anything in these may have. */
  private restyled = new Set<Node>();
  private ticked = new Set<Element>();
  /** What this walk has found to have the pointer or the focus, or to move. */
  private restless: Restless | undefined;
  private changes = 0;
  private setting: unknown[] = [];
  private expiry: ReturnType<typeof setTimeout> | undefined;
  private readonly observer = new MutationObserver((records) => this.note(records));

  /** Before a walk. Nothing is reused if anything in `setting` differs from the last walk's. */
  begin(setting: unknown[]): void {
    this.note(this.observer.takeRecords());
    if (setting.some((value, at) => value !== this.setting[at])) this.forget();
    this.setting = setting;
    this.noteTicks();
    this.restless = undefined;
    if (this.known.size > 0) this.noteRestless();
  }

  isRestyled(element: Element): boolean {
    return this.restyled.has(element);
  }

  /** The element's part, if nothing in the tree has changed it. */
  untouched(element: Element): Part<Trace> | undefined {
    const part = this.known.get(element);
    return part && !this.changed.has(element) ? part : undefined;
  }

  /** After a walk, with the parts that it reused or made. */
  keep(parts: Part<Trace>[]): void {
    this.forget();
    if (parts.length === 0) return;
    for (const part of parts) this.known.set(part.element, part);
    for (const root of knownRoots())
      this.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    this.noteRestless();
    this.expiry = setTimeout(() => this.forget(), EXPIRY_MS);
  }

  /** After `keep`. A part whose look is not noted never looks the same. */
  noteLooks(): void {
    for (const part of this.known.values()) part.look ??= lookOf(part, part.bounds);
  }

  forget(): void {
    clearTimeout(this.expiry);
    this.observer.disconnect();
    for (const collection of [this.known, this.changed, this.restyled]) collection.clear();
    this.changes = 0;
  }

  private note(records: MutationRecord[]): void {
    this.changes += records.length;
    if (this.changes > MAX_CHANGES || records.some(changesStyleSheet)) {
      this.forget();
      return;
    }
    for (const { type, target, addedNodes, previousSibling, nextSibling } of records) {
      this.touch(target);
      if (type === "attributes") this.restyle(target);
      // An element that comes back may have changed while nothing watched it.
      for (const added of addedNodes) this.restyle(added);
      // Selectors such as `:last-child` and `a + b` go by the neighbours.
      const before = previousSibling instanceof Element ? previousSibling : elementBefore(previousSibling);
      const after = type === "attributes" ? target.nextSibling : nextSibling;
      for (const neighbour of [before, after instanceof Element ? after : elementAfter(after)])
        if (neighbour) this.touch(neighbour);
    }
  }

  private noteRestless(): void {
    this.restless ??= findRestless();
    for (const element of this.restless.attended) this.touch(element);
    for (const element of this.restless.moving) this.restyle(element);
  }

  /** A tick box switches what follows it on many a page that has no script for that. */
  private noteTicks(): void {
    const now = new Set(document.querySelectorAll("input:checked"));
    for (const box of this.known.size > 0 ? [...now, ...this.ticked] : []) {
      if (now.has(box) === this.ticked.has(box)) continue;
      for (let next: Element | null = box; next; next = elementAfter(next)) this.restyle(next);
    }
    this.ticked = now;
  }

  private restyle(node: Node): void {
    this.touch(node);
    this.restyled.add(node);
  }

  private touch(node: Node): void {
    let outer: Node | null = node instanceof ShadowRoot ? node.host : node;
    for (; outer && !this.changed.has(outer); outer = parentOf(outer)) this.changed.add(outer);
  }
}

type Restless = { attended: Element[]; moving: Element[] };

function findRestless(): Restless {
  const roots = knownRoots();
  const movedBy = ({ effect, playState }: Animation): Element | Element[] =>
    (playState === "running" && effect instanceof KeyframeEffect && effect.target) || [];
  // In quirks mode, `:hover` alone matches only links.
  const attendedIn = (root: Document | ShadowRoot): Element[] => [
    ...(root.activeElement ? [root.activeElement] : []),
    ...root.querySelectorAll(":hover:not(:root)"),
  ];
  return {
    attended: roots.flatMap(attendedIn),
    moving: roots.flatMap((root) => root.getAnimations()).flatMap(movedBy),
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

/** Whether the part has its old size, shows and ticks the same elements, and can still be seen whole. */
export function looksTheSame<Trace>(part: Part<Trace>, bounds: Sight["bounds"]): boolean {
  return part.look === lookOf(part, bounds);
}

/** A hash. It is NaN, which equals nothing, for a part that something around it cuts off. */
function lookOf<Trace>(part: Part<Trace>, bounds: Sight["bounds"]): number {
  const { left, top, right, bottom } = boxOf(part.element);
  if (left < bounds.left - 1 || top < bounds.top - 1 || right > bounds.right + 1 || bottom > bounds.bottom + 1)
    return Number.NaN;
  let hash = mix(mix(0, bottom - top), right - left < 2 ? 1 : 0);
  part.members ??= [part.element, ...inside(part.element, "*")];
  part.ticks ??= part.members.filter((member) => member instanceof HTMLInputElement);
  for (const member of part.members) hash = mix(hash, checkVisibility.call(member, VISIBLE) ? 1 : 0);
  for (const tick of part.ticks) {
    const states = [tick.checked, tick.indeterminate, matches(tick, ":user-invalid"), labelsOf(tick).length];
    hash = states.map(Number).reduce(mix, hash);
  }
  for (const shaped of part.shaped) {
    const box = boxOf(shaped);
    hash = [box.left - left, box.top - top, box.width, box.height, shaped.scrollHeight].reduce(mix, hash);
  }
  return hash;
}

const mix = (hash: number, value: number): number => Math.imul(hash ^ Math.round(value), 0x01000193) + 1;
