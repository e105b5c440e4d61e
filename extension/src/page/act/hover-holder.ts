// Finds what to hover over for an element that shows only under the pointer, as a row's actions and submenus do.
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { boxOf, matches } from "../dom/dom.ts";
import { element, nodeOf } from "../dom/nodes.ts";
import { isRendered, selfAndAncestors } from "../dom/tree.ts";
import { isBoxVisible, visibilityOf } from "../dom/visibility.ts";

/** A larger element is a page or a pane, whose content does not wait for the pointer. */
const MAX_HOLDER_PX = 400;

const isShown = (outer: Element): boolean =>
  isRendered(outer) && getComputedStyle(outer).pointerEvents !== "none" && isBoxVisible(outer, visibilityOf(outer));

/** Null if the element shows, or the pointer is where it would have to be. */
export function holderToHover(target: Element): Element | null {
  const holder = selfAndAncestors(target).find(isShown);
  if (!holder || holder === target || matches(holder, "html,body,:hover")) return null;
  return boxOf(holder).height <= MAX_HOLDER_PX ? holder : null;
}

export function hoverHolder({ node }: ScriptCommands["HoverHolder"]["params"]): number | null {
  const holder = holderToHover(element(node));
  return holder && nodeOf(holder);
}
