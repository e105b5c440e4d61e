import { attr, boxOf } from "./dom.ts";

/** A virtual list moves its rows about with styles, and leaves them in the tree in any order. */
export function inVisualOrder(children: Node[]): Node[] {
  if (children.length < 3) return children;
  const isPlaced = (child: Node): boolean =>
    child instanceof HTMLElement
      ? /(^|[ ;])top:|translate/.test(attr(child, "style") ?? "")
      : !(child instanceof Text && /\S/.test(child.data));
  if (!children.every(isPlaced)) return children;
  const placed = children.flatMap((child) =>
    child instanceof Element ? { child, top: Math.round(boxOf(child).top) } : [],
  );
  return placed.length < 3 ? children : placed.sort((one, other) => one.top - other.top).map(({ child }) => child);
}
