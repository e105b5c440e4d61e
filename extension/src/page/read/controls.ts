// A control's name, value and states, for the page model.
import type { Control } from "../../shared/protocol.gen.ts";
import { holdsInnerButton } from "../dom/clickable.ts";
import { attr, entangle, matches, tidy } from "../dom/dom.ts";
import { editorText } from "../dom/editor-text.ts";
import { accessibleName, drawnText, guessName, omitting } from "../dom/names.ts";
import { nodeOf } from "../dom/nodes.ts";
import { ariaRole, firstControlIn, hrefOf, isChecked, isDisabled, isEditor, NAMED_BY_CONTENT } from "../dom/roles.ts";
import { recordKey } from "../dom/row-identity.ts";
import type { Sight } from "../dom/visibility.ts";
import { isProtected } from "../privacy/protected-fields.ts";

const MAX_NAME_CHARS = 150;
const LISTED_OPTIONS = 12;
const MAX_OPTIONS = 5000;
const VALUELESS_INPUTS = ["checkbox", "radio", "button", "submit", "reset", "image"];
/** Inputs whose role does not say in what form they take a value. */
export const FORMATS: Record<string, string> = {
  date: "2030-01-31",
  time: "14:30",
  "datetime-local": "2030-01-31T14:30",
  month: "2030-01",
  week: "2030-W05",
  color: "#ff8800",
};

const MAY_HAVE_STATE = `:not(a,button),:disabled,:user-invalid,[draggable],[inert],[inert] *,[aria-disabled] *,[role],${"checked pressed expanded selected current required readonly invalid disabled"
  .split(" ")
  .map((state) => `[aria-${state}]`)}`;

/** Tells the host that the control's content follows it in the stream. */
export const WITH_CONTENT = "with-content";

/** With `sight`, a value holds only what a person can see. `slipped` is left out of the name. */
export function controlOf(
  element: Element,
  role: string,
  allOptions: boolean,
  sight?: Sight,
  slipped?: Set<Text>,
): Control {
  const control: Control = {
    node: nodeOf(element),
    role,
    name: omitting(slipped, () => accessibleName(element, role) || guessName(element, role)),
  };
  const states = statesOf(element);
  // What a field holds changes with no trace in the tree.
  if (!NAMED_BY_CONTENT.has(role)) entangle();
  const key = recordKey(element);
  if (key !== undefined) control.key = key;
  // A single sign is an icon, which its tooltip names better.
  const tooltip = role === "clickable" && /^[^\p{L}\p{N}]\ufe0f?$/u.test(control.name) && attr(element, "title");
  if (tooltip) [control.text, control.name] = [control.name, tidy(tooltip)];
  if (role.endsWith("group") || (role === "listbox" && !(element instanceof HTMLSelectElement))) {
    states.push(WITH_CONTENT);
  } else if (NAMED_BY_CONTENT.has(role)) {
    const drawn = omitting(slipped, () => drawnText(element));
    const holdsControl = firstControlIn(element) || (role === "clickable" && holdsInnerButton(element));
    if (drawn.length > MAX_NAME_CHARS || holdsControl || matches(element, "tr,[role=row]")) {
      states.push(WITH_CONTENT);
    } else if (/[\p{L}\p{N}]/u.test(drawn) && !control.name.toLowerCase().includes(drawn.toLowerCase())) {
      control.text = drawn;
    }
    const href = hrefOf(element);
    if (href) control.href = href;
  } else if (isProtected(element)) {
    if (role === "textbox" && /pass/i.test(`${control.name} ${attr(element, "autocomplete")}`))
      control.role = "password";
    if ((element as HTMLInputElement).value) states.push("filled");
    if (control.role !== "password") states.push("protected");
  } else {
    const value = fieldValue(element, sight);
    if (value) control.value = value;
    if (element instanceof HTMLSelectElement) listOptions(element, control, allOptions ? MAX_OPTIONS : LISTED_OPTIONS);
  }
  if (states.length > 0) control.states = states;
  return control;
}

function listOptions(select: HTMLSelectElement, control: Control, limit: number): void {
  const options = [...select.options].filter((option) => !option.hidden && option.style.display !== "none");
  control.options = options.slice(0, limit).map((option) => tidy(option.label));
  if (options.length > limit) control.more_options = options.length - limit;
}

/** Never call this for a protected field. */
export function fieldValue(element: Element, sight?: Sight): string {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => tidy(option.label)).join("|");
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return tidy([...(element.files ?? [])].map((file) => file.name).join("|"));
    return VALUELESS_INPUTS.includes(element.type) ? "" : element.value.toWellFormed();
  }
  if (element instanceof HTMLTextAreaElement) return element.value.toWellFormed();
  if (isEditor(element) || ariaRole(element) === "textbox") return editorText(element, sight);
  return tidy(attr(element, "aria-valuenow") ?? drawnText(element));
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
