// What a browser does with a form.
import { attr, matches, rootOf } from "../../dom/dom.ts";
import { selfAndAncestors } from "../../dom/tree.ts";

const SUBMITS = "button:not([type=button i],[type=reset i]),input[type=submit i],input[type=image i]";

export function formOf(control: Element): HTMLFormElement | undefined {
  const own = "form" in control && control.form instanceof HTMLFormElement ? control.form : undefined;
  // A component's field or button passes its work on to the form around the component.
  return own ?? selfAndAncestors(control).find((outer) => outer instanceof HTMLFormElement);
}

export function submittedBy(control: Element): HTMLFormElement | undefined {
  const isComponent = control.localName.includes("-") && matches(control, "[type=submit]");
  const root = rootOf(control);
  const isInComponent = root instanceof ShadowRoot && matches(root.host, "[type=submit]");
  return matches(control, SUBMITS) || isComponent || isInComponent ? formOf(control) : undefined;
}

/** The one that Enter presses, whether or not it shows. */
export function defaultButtonOf(form: HTMLFormElement): Element | undefined {
  const isOwn = (button: Element): boolean => (button as HTMLButtonElement).form === form;
  const scope = attr(form, "id") ? rootOf(form) : form;
  const first = Element.prototype.querySelector.call(form, SUBMITS);
  const named = scope === form ? [] : [...scope.querySelectorAll(`[form]:is(${SUBMITS})`)].filter(isOwn);
  const [outer] = named;
  const isEarlier = outer && (!first || outer.compareDocumentPosition(first) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (isEarlier) return outer;
  if (!first || isOwn(first)) return first ?? undefined;
  return [...Element.prototype.querySelectorAll.call(form, SUBMITS)].find(isOwn) ?? outer;
}

export function actionOf(form: HTMLFormElement, button: Element): string {
  const written = attr(button, "formaction") ?? attr(form, "action") ?? "";
  return written && URL.canParse(written, document.baseURI) ? new URL(written, document.baseURI).href : location.href;
}

export const methodOf = (form: HTMLFormElement, button: Element): string =>
  attr(button, "formmethod") ?? attr(form, "method") ?? "";
