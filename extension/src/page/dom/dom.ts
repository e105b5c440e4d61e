// The DOM, read through prototypes: a form's named inputs shadow its own properties, in every world.

function getter<Target, Key extends keyof Target>(prototype: Target, key: Key): (target: Target) => Target[Key] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => Target[Key];
  return (target) => get.call(target);
}

const firstChild = getter(Node.prototype, "firstChild");
const nextSibling = getter(Node.prototype, "nextSibling");
const parentNode = getter(Node.prototype, "parentNode");
/** Most elements of a page have none, and then no selector or role needs to be tried. */
export const hasAttributes = (element: Element): boolean => anyAttributes.call(element);
const {
  hasAttributes: anyAttributes,
  getAttribute,
  getBoundingClientRect,
  getClientRects,
  matches: matchesSelector,
} = Element.prototype;

export const tagOf = getter(Element.prototype, "localName");
export const isConnected = getter(Node.prototype, "isConnected");
export const attr = (element: Element, name: string): string | null => getAttribute.call(element, name);
export const boxOf = (element: Element): DOMRect => getBoundingClientRect.call(element);
export const boxesOf = (element: Element): DOMRect[] => [...getClientRects.call(element)];
export const matches = (element: Element, selector: string): boolean => matchesSelector.call(element, selector);
export const inside = (element: Element, selector: string): Element[] => [
  ...Element.prototype.querySelectorAll.call(element, selector),
];
export const holds = (element: Element, selector: string): boolean =>
  Element.prototype.querySelector.call(element, selector) !== null;
export const rootOf = (node: Node): Document | ShadowRoot => Node.prototype.getRootNode.call(node) as ShadowRoot;

const MAY_HOST = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

let shadowIn: typeof chrome.dom.openOrClosedShadowRoot | undefined;
let entangled = 0;

/** Says that what is being read depends on something whose change `parts.ts` would not notice. */
export function entangle(): void {
  entangled++;
}

/** Stays the same over a piece of work that is not entangled. */
export const entanglements = (): number => entangled;

export function shadowOf(element: Element, tag = tagOf(element)): ShadowRoot | null {
  if (!(MAY_HOST.has(tag) || tag.includes("-")) || !(element instanceof HTMLElement)) return null;
  shadowIn ??= chrome.dom.openOrClosedShadowRoot;
  const shadow = shadowIn(element) ?? null;
  if (shadow) shadowsMet.add(shadow);
  // A custom element may yet be given a shadow tree, and no observer is told.
  if (shadow || (tag.includes("-") && !matches(element, ":defined"))) entangle();
  return shadow;
}

const shadowsMet = new Set<ShadowRoot>();

/** The document and the shadow trees that earlier reads came across. Unlike `roots`, this searches nothing. */
export function knownRoots(): (Document | ShadowRoot)[] {
  for (const shadow of shadowsMet) if (!shadow.isConnected) shadowsMet.delete(shadow);
  return [document, ...shadowsMet];
}

/** Reports every change in the trees that are known, until `signal` ends it or the observer is disconnected. */
export function observeAll(onChange: MutationCallback, signal?: AbortSignal): MutationObserver {
  const observer = new MutationObserver(onChange);
  for (const root of knownRoots())
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  signal?.addEventListener("abort", () => observer.disconnect());
  return observer;
}

let families: Map<Element, Node[]> | undefined;

/** For `work` that goes through the same elements several times, and changes none. Asking for a shadow tree is slow. */
export function rememberingChildren<T>(work: () => T): T {
  families = new Map();
  try {
    return work();
  } finally {
    families = undefined;
  }
}

/** The children as they are rendered: a shadow tree's, or a slot's. */
export function childrenOf(element: Element, tag?: string): Node[] {
  const children = families?.get(element) ?? findChildren(element, tag);
  families?.set(element, children);
  return children;
}

function findChildren(element: Element, tag = tagOf(element)): Node[] {
  if (tag === "slot" && element instanceof HTMLSlotElement) {
    entangle();
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = firstChild(shadowOf(element, tag) ?? element); child; child = nextSibling(child))
    children.push(child);
  return children;
}

/** The parent as it is rendered. */
export function parentOf(node: Node): Element | null {
  const parent = parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` hides the slots of a closed tree.
  const slots = [...(shadowOf(parent)?.querySelectorAll("slot") ?? [])];
  return slots.find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element and all that it is rendered in. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let next: Element | null = element; next; next = parentOf(next)) line.push(next);
  return line;
}

/** The document, and every shadow tree in it. */
export function* roots(root: Document | ShadowRoot = document): Generator<Document | ShadowRoot> {
  yield root;
  for (const element of root.querySelectorAll("*")) {
    const shadow = shadowOf(element);
    if (shadow) yield* roots(shadow);
  }
}

/** The text nodes rendered in an element, in order. */
export function* textsIn(element: Element): Generator<Text> {
  for (const child of childrenOf(element)) {
    if (child instanceof Text) yield child;
    else if (child instanceof Element && !matches(child, "script,style,noscript,textarea")) yield* textsIn(child);
  }
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

export function elementAt(x: number, y: number): Element | null {
  let found = document.elementFromPoint(x, y);
  while (found) {
    const shadow = shadowOf(found);
    const inner = shadow?.elementFromPoint(x, y);
    if (!inner || rootOf(inner) !== shadow) break;
    found = inner;
  }
  return found;
}

export function isRendered(element: Element): boolean {
  if (Element.prototype.checkVisibility.call(element, { visibilityProperty: true })) return true;
  const parent = parentOf(element);
  return getComputedStyle(element).display === "contents" && parent !== null && isRendered(parent);
}

/** One line of text that is safe to send: JSON with a lone surrogate cannot be read by the host. */
export const tidy = (text: string): string => text.replace(/\s+/g, " ").trim().toWellFormed();
