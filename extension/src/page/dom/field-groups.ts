// Controls that take one answer together: radio buttons, checkboxes, options, or the boxes of a one-time code.
import { attr, boxOf, matches, queryAll } from "./dom.ts";
import { labelsOf } from "./labels.ts";
import { ariaRole, CONTROLS } from "./roles.ts";
import { isRendered, selfAndAncestors } from "./tree.ts";

const CHOICES = "input[type=radio],input[type=checkbox],[role=radio],[role=checkbox],[role=option]";
const TEXT_INPUTS = "input:is(:not([type]),[type=text],[type=tel],[type=number],[type=password])";
const MAX_SEGMENT_CHARS = 6;
const MAX_SEGMENT_PX = 70;

const isShown = (control: Element): boolean => isRendered(control) || labelsOf(control).some(isRendered);

/** The choices in an element that holds several, and no other field. */
export function choicesIn(group: Element): Element[] {
  const controls = queryAll(group, CONTROLS).filter((control) => !matches(control, "a,button:not([role])"));
  const shown = controls.filter((control) => isShown(control) && attr(control, "aria-hidden") !== "true");
  return shown.length > 1 && shown.every((control) => matches(control, CHOICES)) ? shown : [];
}

/** The role under which to show a group whose name is written nowhere on the page. */
export function groupRole(element: Element): string | undefined {
  const role = ariaRole(element);
  if (!["group", "radiogroup", "listbox"].includes(role) || !attr(element, "aria-label")) return undefined;
  // A list that cannot be focused is a combobox's own, and goes by its name.
  if (role === "listbox" && attr(element, "tabindex") !== "0") return undefined;
  const [first] = queryAll(element, TEXT_INPUTS);
  return choicesIn(element).length > 0 || (first && segmentsAfter(first).length > 0) ? role : undefined;
}

/** A code that is split into a box for each character. */
export function codeBoxesFrom(first: Element): Element[] {
  return runFrom(first, (input) => input.maxLength === 1);
}

/** The short fields next to a short field, to which a page may move on by itself, as in a phone number. */
export function segmentsAfter(first: Element): Element[] {
  const isShort = (input: HTMLInputElement): boolean =>
    matches(input, TEXT_INPUTS) &&
    (input.maxLength > 0 ? input.maxLength <= MAX_SEGMENT_CHARS : boxOf(input).width <= MAX_SEGMENT_PX);
  return runFrom(first, isShort).slice(1, 12);
}

function runFrom(first: Element, fits: (input: HTMLInputElement) => boolean): Element[] {
  const isBox = (input: Element): boolean => input instanceof HTMLInputElement && fits(input) && isRendered(input);
  if (!isBox(first)) return [];
  const groups = selfAndAncestors(first)
    .slice(1, 5)
    .map((outer) => queryAll(outer, "input").filter(isBox));
  const boxes = groups.reduce(
    (best, group) => (group.length > best.length && (best.length < 4 || group.length <= 8) ? group : best),
    [],
  );
  return boxes.slice(Math.max(boxes.indexOf(first), 0));
}
