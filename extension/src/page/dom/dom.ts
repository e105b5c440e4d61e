// DOM accessors that go through the prototypes, because a form's named inputs shadow its own properties in every world.

function getter<Target, Key extends keyof Target>(prototype: Target, key: Key): (target: Target) => Target[Key] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => Target[Key];
  return (target) => get.call(target);
}

export const firstChild = getter(Node.prototype, "firstChild");
export const nextSibling = getter(Node.prototype, "nextSibling");
export const parentNode = getter(Node.prototype, "parentNode");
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
export const queryAll = (element: Element, selector: string): Element[] => [
  ...Element.prototype.querySelectorAll.call(element, selector),
];
export const hasDescendant = (element: Element, selector: string): boolean =>
  Element.prototype.querySelector.call(element, selector) !== null;
export const rootOf = (node: Node): Document | ShadowRoot => Node.prototype.getRootNode.call(node) as ShadowRoot;

/** One line of text that is safe to send: JSON with a lone surrogate cannot be read by the host. */
export const normalizeText = (text: string): string => text.replace(/\s+/g, " ").trim().toWellFormed();
