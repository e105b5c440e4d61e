// Which control a key fires.
import type { Key } from "../../../shared/protocol.gen.ts";
import { attr, matches, rootOf } from "../../dom/dom.ts";
import { virtualEditorOf } from "../../dom/editors/kinds.ts";
import { declaredRole, NAMED_BY_CONTENT } from "../../dom/roles.ts";
import { isRendered, knownRoots, selfAndAncestors } from "../../dom/tree.ts";
import { defaultButtonOf, formOf } from "./forms.ts";
import { type Fired, firedByChoice, pressed } from "./pointer.ts";
import { dialogOf, isSmall, openDialog, ROWS, tickedRows } from "./surroundings.ts";

const MODIFIERS: Record<string, number> = { alt: 1, control: 2, ctrl: 2, meta: 4, shift: 8 };
const [ALT, CONTROL_OR_META, SHIFT] = [1, 6, 8];
const MOVES = /^(Tab|Escape|Arrow|Page|Home|End)/;
const TAKES_TEXT = ["textbox", "searchbox", "password", "spinbutton"];

export function firedByKey(focused: Element, key: Key, modifiers: number): Fired | undefined {
  const isText = takesText(focused);
  const shortcut = (isText || MOVES.test(key.key)) && !(modifiers & ~SHIFT) ? undefined : shortcutFor(key, modifiers);
  if (shortcut) return pressed(shortcut);
  const active = activeDescendantOf(focused);
  if (key.key === "Enter") return (active && pressed(active)) ?? firedByEnter(focused, isText, modifiers);
  if (isText) return undefined;
  if (key.key === " ") return isPressable(active ?? focused) ? pressed(active ?? focused) : undefined;
  if (key.key === "Delete" || key.key === "Backspace") return firedByDelete(active ?? focused);
  return focused instanceof HTMLSelectElement ? firedByStep(focused, key) : undefined;
}

function takesText(element: Element): boolean {
  if (element instanceof HTMLElement && element.isContentEditable) return true;
  const role = declaredRole(element) ?? "";
  return TAKES_TEXT.includes(role) || (role === "combobox" && matches(element, "input,textarea"));
}

const isPressable = (element: Element): boolean =>
  declaredRole(element) !== undefined || (matches(element, "[tabindex]") && !dialogAt(element) && isSmall(element, 12));

const dialogAt = (element: Element): boolean => dialogOf(element) === element;

function activeDescendantOf(focused: Element): Element | undefined {
  const id = attr(focused, "aria-expanded") === "false" ? null : attr(focused, "aria-activedescendant");
  const active = id ? rootOf(focused).getElementById(id) : null;
  return active && isRendered(active) ? active : undefined;
}

function firedByEnter(focused: Element, isText: boolean, modifiers: number): Fired | undefined {
  const isMultiline = isText && !(focused instanceof HTMLInputElement);
  if (isMultiline && !(modifiers & CONTROL_OR_META)) {
    const isProgram = virtualEditorOf(focused) !== undefined;
    return modifiers || isProgram ? undefined : { firing: "new_line", control: focused };
  }
  const isField = isText || matches(focused, "select,input:not([type=submit],[type=button],[type=image],[type=reset])");
  if (!isField) {
    if (NAMED_BY_CONTENT.has(declaredRole(focused) ?? (isPressable(focused) ? "clickable" : "")))
      return pressed(focused);
    const dialog = dialogOf(focused) ?? openDialog();
    return dialog && { firing: "enter", control: dialog };
  }
  const form = formOf(focused);
  const button = form && defaultButtonOf(form);
  // The page's own code takes Control+Enter, and may press any of the form's buttons.
  if (form && button && !isMultiline) return { firing: "press", control: button, form };
  return form ? { firing: "enter", control: focused, form } : { firing: "enter", control: focused };
}

function firedByDelete(focused: Element): Fired | undefined {
  if (matches(focused, "select,option")) return undefined;
  const row = selfAndAncestors(focused).find((outer) => matches(outer, `${ROWS},[role=option],[role=treeitem]`));
  // In a sheet it empties a cell.
  const isCell = matches(focused, "[role=gridcell][aria-selected=true],td[aria-selected=true]");
  if (isCell && !(row && matches(row, "[aria-selected=true]"))) return undefined;
  const isItem = matches(focused, "[aria-selected=true]:not([role=tab]),[draggable=true],[tabindex][data-id]");
  const control = row ?? (isItem ? focused : tickedRows(document.documentElement).rows[0]);
  return control && { firing: "delete_key", control };
}

/** An arrow or a letter changes a closed select at once. */
function firedByStep(select: HTMLSelectElement, { key, text }: Key): Fired | undefined {
  const options = [...select.options].filter((option) => !option.disabled);
  const at = options.findIndex((option) => option.selected);
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowRight: 1,
    ArrowUp: -1,
    ArrowLeft: -1,
    PageDown: 3,
    PageUp: -3,
  };
  const step = steps[key] ?? { Home: -options.length, End: options.length }[key];
  const begins = (option: HTMLOptionElement): boolean => option.label.toLowerCase().startsWith(text.toLowerCase());
  const typed = text ? [...options.slice(at + 1), ...options].find(begins) : undefined;
  const next = step ? options[Math.max(0, Math.min(at + step, options.length - 1))] : typed;
  return next && !next.selected ? firedByChoice(select, [next.label]) : undefined;
}

function shortcutFor({ key, code }: Key, modifiers: number): Element | undefined {
  const names = [key === " " ? "space" : key.toLowerCase(), code.replace(/^(Key|Digit)/, "").toLowerCase()];
  const isChord = (chord: string): boolean => {
    const parts = chord.toLowerCase().split(/\+(?=.)/);
    const wanted = parts.slice(0, -1).reduce((all, part) => all | (MODIFIERS[part] ?? 0), 0);
    // A sign such as # may be written with or without the Shift that types it.
    const ignored = /^[^\p{L}\p{N} ]$/u.test(key) ? SHIFT : 0;
    return names.includes(parts.at(-1) ?? "") && (wanted | ignored) === (modifiers | ignored);
  };
  const fits = (control: Element): boolean =>
    (attr(control, "aria-keyshortcuts")?.split(/\s+/).some(isChord) ?? false) ||
    Boolean(modifiers & ALT && names.includes(attr(control, "accesskey")?.toLowerCase() ?? "\0"));
  const found = knownRoots()
    .flatMap((root) => [...root.querySelectorAll("[aria-keyshortcuts],[accesskey]")])
    .filter(fits);
  return found.find(isRendered) ?? found[0];
}
