// The dialog, the row and the part of the page that a control belongs to. Nothing here goes through a large page.
import { boxOf, hasDescendant, matches, queryAll } from "../../dom/dom.ts";
import { childrenOf, isRendered, knownRoots, parentOf, selfAndAncestors } from "../../dom/tree.ts";

const DECLARED_DIALOGS = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
const DIALOGS = `${DECLARED_DIALOGS},[popover]:not([role=menu]),.modal,.dialog,.popover,.swal2-popup,[class*=popconfirm i]`;
const DIALOG_CLASSES =
  ":is([class*=modal i],[class*=dialog i],[class*=confirm i],[id*=modal i],[id*=dialog i],[id*=confirm i])";
export const ROWS = "tr,li,article,[role=row],[role=listitem],[role=article]";
const CARDS = "[class*=card i],[class*=item i],[class*=row i],[class*=comment i],[class*=message i],[data-id]";
export const MENUS = "[role=menu],[role=listbox],.dropdown-menu,.menu";
export const NAVIGATION =
  "nav,[role=navigation],[role=tablist],[role=tree],body>header,body>footer,[role=banner],[role=contentinfo]";
export const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading],legend";
export const TEXT_FIELDS =
  "textarea,select,[contenteditable]:not([contenteditable=false]),[role=textbox],[role=combobox],iframe,input:not([type=hidden],[type=checkbox],[type=radio],[type=submit],[type=button],[type=image],[type=reset])";
export const BUTTONS =
  "button,input:is([type=submit],[type=button],[type=image]),[role=button],a:is([class*=btn],[class*=button],[href='#'],:not([href])),[onclick]:not(tr,li)";
const TICKED = "[type=checkbox],[role=checkbox],[aria-selected]:is(tr,li:not([role=tab]),[role=row],[role=option])";
const MAX_AREA_ELEMENTS = 500;
const MAX_ROW_ELEMENTS = 400;
const MAX_CARD_ELEMENTS = 150;
const LONG_LIST = 1000;
const LIST_END = 20;
const MAX_TICKED = 20;

/** Whether it holds at most so many elements. It counts no further. */
export function isSmall(element: Element, limit: number): boolean {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  for (let count = 0; walker.nextNode(); ) if (++count > limit) return false;
  return true;
}

const ancestorsOf = (element: Element): Element[] =>
  selfAndAncestors(element)
    .slice(1)
    .filter((outer) => !matches(outer, "html,body"));

/** The first elements that match. Shadow trees are searched where the part is small, and of a long list the ends. */
export function findIn(part: Element, selector: string, limit: number): Element[] {
  const found: Element[] = [];
  const visit = (parent: Element, isLarge: boolean): void => {
    for (const child of isLarge ? endsOf(parent) : childrenOf(parent)) {
      if (!(child instanceof Element) || found.length >= limit) continue;
      if (matches(child, selector)) found.push(child);
      if (isLarge && isSmall(child, LONG_LIST)) found.push(...queryAll(child, selector));
      else if (!(child instanceof SVGElement)) visit(child, isLarge);
    }
  };
  visit(part, !isSmall(part, MAX_AREA_ELEMENTS));
  return found.slice(0, limit);
}

function endsOf(parent: Element): Element[] {
  const children = Reflect.get(Element.prototype, "children", parent) as HTMLCollection;
  const { length } = children;
  const at = (index: number): Element | null =>
    children.item(length > LONG_LIST && index >= LIST_END ? length - 2 * LIST_END + index : index);
  return Array.from({ length: length > LONG_LIST ? 2 * LIST_END : length }, (_, index) => at(index) ?? []).flat();
}

export function dialogOf(element: Element): Element | undefined {
  const path = selfAndAncestors(element).filter((outer) => !matches(outer, "html,body"));
  return path.find((outer) => matches(outer, DIALOGS)) ?? path.slice(1).find(floatsLikeDialog);
}

function floatsLikeDialog(element: Element): boolean {
  const { position } = getComputedStyle(element);
  if (position !== "fixed" && position !== "absolute") return false;
  if (matches(element, MENUS) || !isSmall(element, 80) || hasDescendant(element, "nav,main,[role=menuitem]"))
    return false;
  if (matches(element, DIALOG_CLASSES) || /[?？]/.test(element.textContent)) return true;
  const { top, bottom, left, right } = boxOf(element);
  return (
    position === "fixed" &&
    top < innerHeight / 2 &&
    bottom > innerHeight / 2 &&
    left < innerWidth / 2 &&
    right > innerWidth / 2
  );
}

export const openDialog = (): Element | undefined =>
  knownRoots()
    .flatMap((root) => [...root.querySelectorAll(DIALOGS)])
    .findLast(isRendered);

/** What stands for a menu's item in its row: the button that opened the menu, which may be far away, or the menu. */
export function openerOf(item: Element): Element | undefined {
  const menu = ancestorsOf(item).find((outer) => matches(outer, "[role=menu],.menu,[class*=dropdown i]"));
  if (!menu || matches(item, "[aria-expanded]")) return undefined;
  const open = [...document.querySelectorAll("[aria-expanded=true]:is([aria-haspopup],[class*=dropdown i])")];
  return open.findLast((one) => one !== item) ?? menu;
}

/** The row, card or item that holds the control and some words besides, within `dialog` if there is one. */
export function rowOf(
  control: Element,
  dialog: Element | undefined,
  hasWords: (row: Element) => boolean,
): Element | undefined {
  const form = control.closest("form");
  const isInForm = form !== null && findIn(form, TEXT_FIELDS, 1).length > 0 && !matches(form, `:is(${ROWS}) *`);
  for (const outer of ancestorsOf(control)) {
    if (outer === dialog || matches(outer, `main,${NAVIGATION}`) || !isSmall(outer, MAX_ROW_ELEMENTS)) return undefined;
    // A form that is being filled in is no record, and what is around it is not about its button.

    if (isInForm && !matches(outer, ROWS)) {
      if (outer === form) return undefined;
      continue;
    }
    const isRow =
      matches(outer, ROWS) ||
      (!matches(outer, "td,th,[role=cell],[role=gridcell]") &&
        !matches(outer, ":is(tr,[role=row]) *") &&
        isOneOfMany(outer));
    if (isRow && hasWords(outer)) return outer;
  }
  return undefined;
}

function isOneOfMany(element: Element): boolean {
  if (!(element instanceof HTMLElement) || !isSmall(element, MAX_CARD_ELEMENTS) || matches(element, "form,:has(h1)"))
    return false;
  const isLike = (other: Element | null): boolean =>
    other?.localName === element.localName &&
    other.classList[0] === element.classList[0] &&
    hasDescendant(other, `${BUTTONS},a,svg,i`);
  if (isLike(element.previousElementSibling) || isLike(element.nextElementSibling)) return true;
  return (
    matches(element, CARDS) &&
    !matches(element, "[class*=action i],[class*=footer i],[class*=header i],[class*=form i],[class*=submit i],.row")
  );
}

/** The nearest small part around the control that holds something else that matches. */
export function nearestWith(control: Element, selector: string, levels: number): Element | undefined {
  for (const outer of ancestorsOf(control)
    .slice(0, levels)
    .concat(document.body ?? [])) {
    if (!isSmall(outer, MAX_AREA_ELEMENTS) || (outer === document.body && !isSmall(outer, 60))) return undefined;
    const isOther = (one: Element): boolean => one !== control && !control.contains(one) && isRendered(one);
    if (findIn(outer, selector, 30).some(isOther)) return outer;
  }
  return undefined;
}

/** A part with what introduces it: a page that asks "Are you sure?" has only the button in its form. */
export function withIntroduction(part: Element): Element {
  let whole = part;
  const introduces = (heading: Element): boolean =>
    isRendered(heading) && (matches(heading, "h1,h2") || !(part.contains(heading) || matches(heading, "legend")));
  for (let level = 0; level < 5 && !findIn(whole, HEADINGS, 10).some(introduces); level++) {
    const outer = parentOf(whole);
    if (!outer || matches(outer, "html") || !isSmall(outer, MAX_AREA_ELEMENTS)) break;
    const isOtherForm = (form: Element): boolean =>
      !form.contains(part) && !part.contains(form) && isRendered(form) && hasDescendant(form, TEXT_FIELDS);
    if (queryAll(outer, "form").some(isOtherForm)) break;
    whole = outer;
  }
  return whole;
}

/** The last heading before the control that is not another part's. */
export function headingOf(control: Element, dialog: Element | undefined): Element | undefined {
  if (dialog) return findIn(dialog, `${HEADINGS},[class*=title i],.header`, 10).find(isRendered);
  for (const inner of selfAndAncestors(control)) {
    let before = inner.previousElementSibling;
    for (let steps = 0; before && steps < 30; steps++, before = before.previousElementSibling) {
      const isIntroduction =
        isSmall(before, 40) &&
        !matches(before, `${ROWS},${NAVIGATION},form,section,fieldset`) &&
        !hasDescendant(before, TEXT_FIELDS);
      const heading = matches(before, HEADINGS) ? before : isIntroduction ? queryAll(before, HEADINGS)[0] : undefined;
      if (heading && isRendered(heading)) return heading;
    }
  }
  return undefined;
}

export function tickedRows(part: Element): { rows: Element[]; count: number } {
  // Two plain selectors are much quicker than one that is exact.
  const ticks = [
    ...queryAll(part, "input:checked"),
    ...findIn(part, "[aria-checked=true],[aria-selected=true]", 1000),
  ].filter((tick) => matches(tick, TICKED));
  const rows = new Set(ticks.flatMap((tick) => tick.closest(`${ROWS},[role=option]`) ?? []));
  // A table that lays a form out has a heading in each row.
  const records = [...rows].filter((row) => !matches(row, "thead *,tfoot *,.form-table *,select *"));
  return { rows: records.slice(0, MAX_TICKED).filter(isRendered), count: records.length };
}
