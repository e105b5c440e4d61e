// Recognises password, one-time-code and card fields. Their values are never part of a snapshot.
import { attr } from "../dom/dom.ts";
import { labelsOf } from "../dom/labels.ts";
import { referencedElements, visibleText } from "../dom/names.ts";

const BY_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-(number|csc|exp))/i;
/** For a field that was already showing its password as text when Tabrein first saw it. */
const BY_NAME =
  /pass ?(word|wd|wort|code|phrase)|\b(pass|pwd?|pin|t?otp|2fa|mfa|cvv2?|cvc2?|csc)\b|one time (code|pass)|(card|cc) ?(number|num|no)\b|(security|authenticator) code|mot de passe|contraseña|kennwort|пароль|密码|パスワード/i;
const NOT_SENSITIVE = /\b(hint|search|filter|email|user ?name|length|boarding|policy)\b/i;
const TEXT_TYPES = ["text", "tel", "number"];

const protectedFields = new WeakSet<Element>();
/** "Show password" may swap the field for a new one of the same name. */
const protectedNames = new Set<string>();

let hasSecret = false;

/** It outlasts the field, since the page's own scripts may have kept the value. */
export const hasTakenSecret = (): boolean => hasSecret;

/** For a field that a stored secret goes into. */
export function protect(field: Element): void {
  hasSecret = true;
  protectedFields.add(field);
}

export function isProtected(element: Element): boolean {
  if (protectedFields.has(element)) return true;
  const isField = [HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement].some((kind) => element instanceof kind);
  if (!isField || !looksSensitive(element)) return false;
  protectedFields.add(element);
  const name = attr(element, "name") || attr(element, "id");
  if (name) protectedNames.add(name);
  return true;
}

function looksSensitive(field: Element): boolean {
  if (BY_AUTOCOMPLETE.test(attr(field, "autocomplete") ?? "")) return true;
  if (!(field instanceof HTMLInputElement)) return false;
  if (field.type === "password") return true;
  if (!TEXT_TYPES.includes(field.type)) return false;
  if (protectedNames.has(field.name || field.id)) return true;
  if (getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none") return true;
  const captions = [...labelsOf(field), ...referencedElements(field)].map((label) => visibleText(label, field));
  const names = [field.name, field.id].map((name) => name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/\d+$/, ""));
  return [...names, ...captions, field.placeholder, field.ariaLabel ?? ""]
    .map((text) => text.replace(/[-_[\]]+/g, " "))
    .some((text) => text.length < 60 && BY_NAME.test(text) && !NOT_SENSITIVE.test(text));
}
