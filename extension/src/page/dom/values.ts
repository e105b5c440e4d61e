// The value of a field, as text.
import { attr, normalizeText } from "./dom.ts";
import { RichText } from "./editors/rich-text.ts";
import { visibleText } from "./names.ts";
import { optionsOf } from "./options.ts";
import { ariaRole, isEditor } from "./roles.ts";
import type { Visibility } from "./visibility.ts";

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

/** Never call this for a protected field. */
export function fieldValue(element: Element, visibility?: Visibility): string {
  if (element instanceof HTMLSelectElement)
    return optionsOf(element)
      .flatMap(({ element, label }) => (element.selected ? label : []))
      .join("|");
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return normalizeText([...(element.files ?? [])].map((file) => file.name).join("|"));
    return VALUELESS_INPUTS.includes(element.type) ? "" : element.value.toWellFormed();
  }
  if (element instanceof HTMLTextAreaElement) return element.value.toWellFormed();
  if (isEditor(element) || ariaRole(element) === "textbox") return new RichText([element], visibility).visibleText();
  return normalizeText(attr(element, "aria-valuenow") ?? visibleText(element));
}
