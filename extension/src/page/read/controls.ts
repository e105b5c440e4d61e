// A control's name, value and states, for the page model.
import type { Control } from "../../shared/protocol.gen.ts";
import { markUncacheable } from "../dom/cacheability.ts";
import { hasInnerButton } from "../dom/clickable.ts";
import { attr, matches, normalizeText } from "../dom/dom.ts";
import { guessName } from "../dom/guessed-names.ts";
import { accessibleName, drawnText, visibleText, withoutTexts } from "../dom/names.ts";
import { nodeOf } from "../dom/nodes.ts";
import { optionsOf } from "../dom/options.ts";
import { popupIn } from "../dom/popups.ts";
import { ariaRole, firstControlIn, hrefOf, isChecked, isDisabled, isEditor, NAMED_BY_CONTENT } from "../dom/roles.ts";
import { rowKey } from "../dom/row-identity.ts";
import { isTicked } from "../dom/ticks.ts";
import { FORMATS, fieldValue } from "../dom/values.ts";
import type { Visibility } from "../dom/visibility.ts";
import { isProtected } from "../privacy/protected-fields.ts";
import { describeVirtualEditor, hasRichContent } from "./editors.ts";

const MAX_NAME_CHARS = 150;
const LISTED_OPTIONS = 12;
const MAX_OPTIONS = 5000;
const TICK_SIGN = /^[✓✔☑]\ufe0f? ?| ?[✓✔☑]\ufe0f?$/;

const MAY_HAVE_STATE = `:not(a,button),:disabled,:user-invalid,[draggable],[inert],[inert] *,[aria-disabled] *,[role],${"checked pressed expanded selected current required readonly invalid disabled"
  .split(" ")
  .map((state) => `[aria-${state}]`)}`;

/** Tells the host that the control's content follows it in the stream. */
export const WITH_CONTENT = "with-content";

/** With `visibility`, a value holds only what a person can see. `hiddenTexts` is left out of the name. */
export function controlOf(
  element: Element,
  role: string,
  allOptions: boolean,
  visibility?: Visibility,
  hiddenTexts?: Set<Text>,
): Control {
  const control: Control = {
    node: nodeOf(element),
    role,
    name: withoutTexts(hiddenTexts, () => accessibleName(element, role) || guessName(element, role)),
  };
  const states = statesOf(element);
  // What a field holds changes with no trace in the tree.
  if (!NAMED_BY_CONTENT.has(role)) markUncacheable();
  const key = rowKey(element);
  if (key !== undefined) control.key = key;
  // A single symbol is an icon, which its tooltip names better.
  const tooltip = role === "clickable" && /^[^\p{L}\p{N}]\ufe0f?$/u.test(control.name) && attr(element, "title");
  if (tooltip) [control.text, control.name] = [control.name, normalizeText(tooltip)];
  if (role.endsWith("group") || (role === "listbox" && !(element instanceof HTMLSelectElement))) {
    states.push(WITH_CONTENT);
  } else if (NAMED_BY_CONTENT.has(role)) {
    // Any other name holds the generated text already.
    const textOf = matches(element, "[aria-label],[aria-labelledby]") ? drawnText : visibleText;
    const drawn = withoutTexts(hiddenTexts, () => textOf(element));
    const holdsControl =
      firstControlIn(element) || popupIn(element) || (role === "clickable" && hasInnerButton(element));
    if (drawn.length > MAX_NAME_CHARS || holdsControl || matches(element, "tr,[role=row]")) {
      states.push(WITH_CONTENT);
    } else if (/[\p{L}\p{N}]/u.test(drawn) && !control.name.toLowerCase().includes(drawn.toLowerCase())) {
      control.text = drawn;
    }
    const unticked = /^(option|menuitem)/.test(role) ? control.name.replace(TICK_SIGN, "") : control.name;
    if (unticked && (unticked !== control.name || isTicked(element, role)) && !states.includes("checked")) {
      states.unshift("checked");
      [control.name, control.text] = [unticked, control.text?.replace(TICK_SIGN, "")];
    }
    const href = hrefOf(element);
    if (href) control.href = href;
  } else if (isProtected(element)) {
    if (role === "textbox" && /pass/i.test(`${control.name} ${attr(element, "autocomplete")}`))
      control.role = "password";
    if ((element as HTMLInputElement).value) states.push("filled");
    if (control.role !== "password") states.push("protected");
  } else if (hasRichContent(element)) {
    states.push(WITH_CONTENT);
  } else {
    const editorStates = describeVirtualEditor(element, control);
    states.push(...(editorStates ?? []));
    const value = editorStates ? "" : fieldValue(element, visibility);
    if (value) control.value = value;
    if (element instanceof HTMLSelectElement) listOptions(element, control, allOptions ? MAX_OPTIONS : LISTED_OPTIONS);
    else if (role === "combobox" && !isEditor(element) && (popupIn(element) || firstControlIn(element)))
      states.push(WITH_CONTENT);
  }
  if (states.length > 0) control.states = states;
  return control;
}

function listOptions(select: HTMLSelectElement, control: Control, limit: number): void {
  const options = optionsOf(select).filter(({ element }) => !element.hidden && element.style.display !== "none");
  control.options = options.slice(0, limit).map(({ label }) => label);
  if (options.length > limit) control.more_options = options.length - limit;
}

function statesOf(element: Element): string[] {
  const states: string[] = [];
  // One question settles it for most links and buttons.
  if (!matches(element, MAY_HAVE_STATE)) return states;
  const aria = (name: string): string | null => attr(element, `aria-${name}`);
  const input = element instanceof HTMLInputElement ? element : undefined;
  if (input && input.type in FORMATS) states.push(`type=${input.type}`);
  if (input?.type === "range" || ariaRole(element) === "slider") {
    const [min, max] = [input?.min || aria("valuemin") || 0, input?.max || aria("valuemax") || 100].map(Number);
    states.push(`min=${min} max=${max}`);
  }
  if ((input?.indeterminate && input.type === "checkbox") || aria("checked") === "mixed") states.push("mixed");
  else if (isChecked(element)) states.push(aria("pressed") === "true" ? "pressed" : "checked");
  const expanded = matches(element, "details>summary") ? String(matches(element, "[open]>*")) : aria("expanded");
  if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
  if (aria("selected") === "true") states.push("selected");
  if (aria("current") && aria("current") !== "false") states.push("current");
  if (element instanceof HTMLSelectElement && element.multiple) states.push("multiple");
  if (matches(element, ":required,[aria-required=true]")) states.push("required");
  if (matches(element, "input[readonly],textarea[readonly],[aria-readonly=true]")) states.push("readonly");
  if (matches(element, ":user-invalid")) states.push(whyInvalid((element as HTMLInputElement).validity));
  else if (aria("invalid") === "true") states.push("invalid");
  if (attr(element, "draggable") === "true") states.push("draggable");
  if (matches(element, "[inert],[inert] *")) states.push("inert");
  if (isDisabled(element)) states.push("disabled");
  return states;
}

/** The browser shows the reason in a bubble that is no part of the page. Its own words may quote the value. */
function whyInvalid(validity: ValidityState): string {
  if (validity.valueMissing) return "invalid=empty";
  if (validity.tooShort || validity.tooLong) return "invalid=length";
  if (validity.rangeUnderflow || validity.rangeOverflow || validity.stepMismatch) return "invalid=range";
  return validity.customError ? "invalid" : "invalid=format";
}
