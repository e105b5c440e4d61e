// Which control a click, a choice or a drop fires.
import type { Firing, Point } from "../../../shared/protocol.gen.ts";
import { isInnerButton, looksClickable } from "../../dom/clickable.ts";
import { boxOf, matches } from "../../dom/dom.ts";
import { centreOf } from "../../dom/geometry.ts";
import { optionsNamed } from "../../dom/options.ts";
import { declaredRole, NAMED_BY_CONTENT } from "../../dom/roles.ts";
import { elementAt, parentOf, selfAndAncestors } from "../../dom/tree.ts";
import { defaultButtonOf, formOf, submittedBy } from "./forms.ts";
import { isSmall } from "./surroundings.ts";

export type Fired = {
  firing: Firing;
  control: Element;
  /** The form that is submitted. */
  form?: HTMLFormElement;
  /** What a select is about to show. */
  choice?: string;
};

const ACTS_ON_CHANGE = String.raw`[onchange],[oninput],[onclick],[hx-post],[hx-put],[hx-patch],[hx-delete],[data-action*=submit],[data-autosubmit],[data-auto-submit],[\@change],[x-on\:change],[wire\:change],form[onchange] *`;
const SWITCHES = "[role=switch],[switch],[role=menuitemcheckbox],[role=menuitemradio]";
const MAX_PLAIN_ELEMENTS = 8;

export function firedByClick(target: Element, point: Point | null): Fired | undefined {
  const path = selfAndAncestors(pressedElement(target, point));
  for (const [level, outer] of path.entries()) {
    if (outer instanceof HTMLLabelElement && outer.control) return pressed(outer.control);
    if (!declaredRole(outer)) continue;
    // A row or a card may be a control itself, and hold a button that declares nothing.
    const inner = matches(outer, "button") ? undefined : path.slice(0, level).find(isInnerButton);
    return pressed(
      inner && !isSmall(outer, 2) && /\S/.test(outer.textContent) && isAside(inner, outer) ? inner : outer,
    );
  }
  // No script can see a page's listeners, so any short text or icon may be a button.
  const control = path.find(isUndeclaredButton) ?? path.slice(0, 1).find((own) => isSmall(own, MAX_PLAIN_ELEMENTS));
  return control && !matches(control, "html,body") ? { firing: "press", control } : undefined;
}

/** An icon at the far end of a wide control is not that control's own. */
const isAside = (inner: Element, outer: Element): boolean =>
  !matches(outer, "a[href],[role=button],[role=menuitem]") || boxOf(inner).left > centreOf(boxOf(outer)).x;

function pressedElement(target: Element, point: Point | null): Element {
  const { x, y } = point ?? centreOf(boxOf(target));
  const under = elementAt(x, y);
  if (!under) return target;
  const isWithin = selfAndAncestors(under).includes(target);
  // A control that is covered is not pressed through its cover. Anything else leaves the press to what is there.
  return isWithin || (point && !declaredRole(target)) ? under : target;
}

function isUndeclaredButton(element: Element): boolean {
  const hasPointer = (one: Element | null): boolean => one !== null && getComputedStyle(one).cursor === "pointer";
  if (!isSmall(element, 60)) return false;
  return looksClickable(element, hasPointer(element) && !hasPointer(parentOf(element))) || isInnerButton(element);
}

/** Nothing for a control that only takes a value. */
export function pressed(control: Element): Fired | undefined {
  const role = declaredRole(control) ?? "clickable";
  if (!NAMED_BY_CONTENT.has(role) || matches(control, "[type=reset]")) return undefined;
  if (["checkbox", "radio"].includes(role) && !matches(control, SWITCHES) && !mayActOnChange(control)) return undefined;
  const form = submittedBy(control);
  return form ? { firing: "press", control, form } : { firing: "press", control };
}

/** A field in a form that has a button waits for that button, unless it says otherwise. */
function mayActOnChange(field: Element): boolean {
  const form = formOf(field);
  return !form || matches(field, ACTS_ON_CHANGE) || !defaultButtonOf(form);
}

export const saysItActs = (field: Element): boolean => matches(field, ACTS_ON_CHANGE);

export function firedByChoice(control: Element, values: string[]): Fired | undefined {
  if (!(control instanceof HTMLSelectElement) || !mayActOnChange(control)) return undefined;
  const labels = values.map((value) => optionsNamed(control, value, true)[0]?.label ?? "");
  return { firing: "choose", control, choice: labels.join("|") };
}

export function firedByDrop(target: Element): Fired {
  const control = selfAndAncestors(target)
    .slice(0, 4)
    .find((outer) => declaredRole(outer));
  return { firing: "drop", control: control ?? target };
}
