// A menu that is drawn inside the control that opens it. Its items are not that control's name.
import { markUncacheable } from "./cacheability.ts";
import { boxOf, hasDescendant, matches } from "./dom.ts";
import { childrenOf, isRendered } from "./tree.ts";

/** `list` is the element whose children are the items. */
export type Popup = { toggle: Element; element: Element; list: Element };

/** Some libraries put the role of a menu on its toggle. */
const LISTS = ":is([role=listbox],[role=menu]):not([aria-expanded],[aria-haspopup])";
const MAX_DEPTH = 4;

const elementsIn = (parent: Element): Element[] => childrenOf(parent).filter((child) => child instanceof Element);

/** `style` is that of `inner`, which is somewhere in `control`. */
export function isPopup(inner: Element, style: CSSStyleDeclaration, control: Element): boolean {
  if (matches(inner, LISTS)) return true;
  if (style.position !== "absolute" && style.position !== "fixed") return false;
  const [box, own] = [boxOf(inner), boxOf(control)];
  const middle = box.top + box.height / 2;
  const hangsOut = middle > own.bottom || middle < own.top || box.left >= own.right - 2 || box.right <= own.left + 2;
  return hangsOut && box.height > 8 && box.right > 0 && elementsIn(listIn(inner)).filter(hasText).length > 1;
}

const hasText = (item: Element): boolean => /\S/.test(item.textContent);

function listIn(popup: Element): Element {
  const [first, second] = elementsIn(popup).filter(isRendered);
  return first && !second && hasDescendant(first, "*") ? listIn(first) : popup;
}

/** The menu that is open in a control. */
export function popupIn(control: Element, parent = control, depth = 0): Popup | undefined {
  for (const inner of depth < MAX_DEPTH ? elementsIn(parent) : []) {
    if (inner instanceof SVGElement || !hasDescendant(inner, "*")) continue;
    const style = getComputedStyle(inner);
    if (style.display === "none" || style.visibility !== "visible" || style.opacity === "0") continue;
    const found = isPopup(inner, style, control)
      ? { toggle: control, element: inner, list: listIn(inner) }
      : popupIn(control, inner, depth + 1);
    if (!found) continue;
    markUncacheable();
    return found;
  }
  return undefined;
}
