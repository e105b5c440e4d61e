// Whether an element that declares no role is something to click. No script can see a page's listeners, only hints.
import { attr, hasAttributes, hasDescendant, matches, queryAll, tagOf } from "./dom.ts";
import { visibleText } from "./names.ts";
import { firstControlIn } from "./roles.ts";
import { childrenOf, isRendered } from "./tree.ts";

/** Attributes by which pages and their frameworks attach a click handler. */
export const HANDLERS = String.raw`[onclick],[onmousedown],[ondblclick],[draggable=true],[data-action]:not([data-action*="->"]),[data-action*="click->"],[data-action*="down->"]:not([data-action*="keydown->"]),[data-toggle],[data-bs-toggle],[ng-click],[\@click],[x-on\:click],[wire\:click],[phx-click],[hx-post],[aria-haspopup],.btn,.button`;
/** Panes, code blocks and wrappers have these too, so they count only on something as small as a button. */
const WEAK_HINTS = `[tabindex]:not([tabindex^="-"],[role],pre,table,td,th,h1,h2,h3,h4,h5,h6),a:not([href],[name]),[class$=btn i],[class$=button i],[class*="btn " i],[class*="button " i],[class^=btn],.clickable,[data-click],[data-cmd],[data-command],[data-href]`;
const MAX_BUTTON_CHARS = 40;
const MAX_BUTTON_ELEMENTS = 6;
const LISTS = "ul,ol,menu,table,tbody,[role=listbox],[role=menu],[role=tablist],[role=tree],[role=list],[role=grid]";

const PLAIN_ATTRIBUTES = new Set("class id style title lang dir colspan rowspan scope align width".split(" "));
const HINTING_CLASS = /btn|button|clickable/i;

/**
 * Whether no attribute gives the element a role or hints at one. That holds for most, and is cheaper than the
 * selectors.
 */
export function hasOnlyPlainAttributes(element: Element): boolean {
  if (!hasAttributes(element)) return true;
  const isPlain = (name: string): boolean => PLAIN_ATTRIBUTES.has(name);
  return (
    Element.prototype.getAttributeNames.call(element).every(isPlain) &&
    !HINTING_CLASS.test(attr(element, "class") ?? "")
  );
}

/** `hinted`: the pointer's shape, or the list around it, says so. */
export function looksClickable(element: Element, hinted: boolean): boolean {
  if (!hinted && !matches(element, HANDLERS) && !hasWeakHint(element)) return false;
  return !matches(element, "html,body,form,slot") && !(element instanceof HTMLLabelElement && element.control);
}

function hasWeakHint(element: Element): boolean {
  if (!matches(element, WEAK_HINTS) || queryAll(element, "*").length > MAX_BUTTON_ELEMENTS) return false;
  if (hasDescendant(element, `${HANDLERS},${WEAK_HINTS},canvas`) || firstControlIn(element)) return false;
  return visibleText(element).length <= MAX_BUTTON_CHARS;
}

/** A list that takes the clicks for all its items. Its centre is only one of them. */
export function isListOfItems(element: Element): boolean {
  if (matches(element, LISTS)) return true;
  const children = childrenOf(element).filter((child) => !(child instanceof Text) || /\S/.test(child.data));
  const kindOf = (child: Node): string => {
    if (!(child instanceof HTMLElement) || child instanceof HTMLFormElement) return "";
    const mark = Object.keys(child.dataset).find((name) => !/^v-|^v[A-Z]|^testid$/.test(name)) ?? child.classList[0];
    return mark && /\S/.test(child.textContent) ? `${tagOf(child)} ${mark}` : "";
  };
  const kinds = new Set(children.map(kindOf));
  return children.length > 2 && kinds.size === 1 && !kinds.has("");
}

/** A button of its own within a clickable card, such as a cross. It only inherits the pointer's shape. */
export function isInnerButton(element: Element): boolean {
  if (matches(element, HANDLERS)) return true;
  if (matches(element, ":is([title],[aria-label]):not(img,[role=img])"))
    return !/[\p{L}\p{N}]/u.test(visibleText(element));
  return attr(element, "class") !== null && /^[×✕✖🗑]/u.test(visibleText(element)) && visibleText(element).length < 4;
}

export function hasInnerButton(card: Element): boolean {
  const isOwn = (inner: Element): boolean =>
    isInnerButton(inner) && isRendered(inner) && visibleText(inner) !== visibleText(card);
  return queryAll(card, "*").slice(0, 40).some(isOwn);
}
