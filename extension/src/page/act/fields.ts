// What kind of field an element is, and the focus and selection that typing into it needs.
import type { Field, FieldKind, Focused, ScriptCommands, Selection as Wanted } from "../../shared/protocol.gen.ts";
import {
  attr,
  focusedElement,
  holds,
  inside,
  isRendered,
  lineage,
  matches,
  parentOf,
  rootOf,
  shadowOf,
  textsIn,
} from "../dom/dom.ts";
import { boxesFrom, choicesIn, partsAfter } from "../dom/field-groups.ts";
import { element, isThere, nodeOf } from "../dom/nodes.ts";
import { ariaRole, CONTROLS, declaredRole, FRAMES, isChecked, isDisabled, isEditor } from "../dom/roles.ts";
import { isProtected } from "../privacy/protected-fields.ts";
import { FORMATS, fieldValue } from "../read/controls.ts";
import { pause } from "../settle/idle.ts";

const LISTENS_TO_KEYS =
  "[onkeydown],[onkeyup],[onkeypress],[data-mask],[data-inputmask],[type=tel],[inputmode=numeric],[inputmode=tel],[aria-autocomplete],[role=combobox]";

type TextField = HTMLInputElement | HTMLTextAreaElement;
export const isTextField = (target: Element): target is TextField =>
  target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;

function kindOf(target: Element): FieldKind {
  const role = declaredRole(target);
  if (matches(target, FRAMES)) return "frame";
  if (target instanceof HTMLSelectElement) return "choice";
  if (target instanceof HTMLInputElement && (target.type in FORMATS || target.type === "range")) return "choice";
  if (role === "checkbox" || role === "switch" || role === "menuitemcheckbox" || matches(target, "[aria-pressed]"))
    return "checkbox";
  if (role === "radio" || role === "menuitemradio") return "radio";
  if (role === "file" || role === "slider") return role;
  if (isEditor(target)) return "editor";
  if (role === "spinbutton" && !isTextField(target)) return "slider";
  const offersList = matches(
    target,
    "[role=combobox],[aria-haspopup=listbox],[aria-autocomplete=list],[aria-autocomplete=both],[role=combobox] input",
  );
  if (!isTextField(target) || role === "button") return offersList ? "dropdown" : "other";
  if (offersList) return target.readOnly || target.ariaReadOnly === "true" ? "dropdown" : "autocomplete";
  return target instanceof HTMLTextAreaElement ? "lines" : "line";
}

/** The field that an element labels, wraps or lies in, if it is not one itself. */
function fieldFor(target: Element, followsCaption = true): Element {
  if (kindOf(target) !== "other" || matches(target, `${CONTROLS},body`)) return target;
  const around = lineage(target).find((outer) => isEditor(outer) || outer instanceof HTMLLabelElement);
  if (around) return around instanceof HTMLLabelElement ? (around.control ?? target) : around;
  const within = [...inside(target, CONTROLS), ...(shadowOf(target)?.querySelectorAll(CONTROLS) ?? [])];
  const fields = within.filter((inner) => isRendered(inner) && !["other", "frame"].includes(kindOf(inner)));
  const [first] = fields;
  if (first) return fields.length === 1 || partsAfter(first).length >= fields.length - 1 ? first : target;
  const named = followsCaption ? captioned(target) : undefined;
  return named ? fieldFor(named, false) : target;
}

/** What a legend, or the words above a field, stand for. */
function captioned(caption: Element): Element | undefined {
  if (holds(caption, CONTROLS)) return undefined;
  const legend = lineage(caption).find((outer) => outer instanceof HTMLLegendElement);
  if (legend) return parentOf(legend) ?? undefined;
  const id = attr(caption, "id");
  const named = id && rootOf(caption).querySelector(`[aria-labelledby~="${CSS.escape(id)}"]`);
  if (named) return named;
  const parent = parentOf(caption);
  const next = caption.nextElementSibling;
  if (next && choicesIn(next).length > 0) return next;
  return parent && parent.firstElementChild === caption && choicesIn(parent).length > 0 ? parent : undefined;
}

/** A button may do anything, so only one that says it opens a list is clicked in order to fill it. */
function opensList(target: Element): boolean {
  if (matches(target, "[aria-haspopup=true],[aria-haspopup=menu]")) return true;
  if (matches(target, `${CONTROLS},body`)) return false;
  const classes = lineage(target)
    .slice(0, 2)
    .map((outer) => attr(outer, "class") ?? "")
    .join(" ");
  return (
    /\b(select|dropdown|combo|combobox|picker)(\b|_)/i.test(classes) && !/item|option|menu|list|all/i.test(classes)
  );
}

export function describe({ node }: ScriptCommands["Describe"]["params"]): Field {
  const target = node === null ? (focusedElement() ?? element(0)) : fieldFor(element(node));
  const own = kindOf(target);
  const choices = own === "other" && node !== null ? choicesIn(target) : [];
  const kind = choices.length > 0 ? "group" : own === "other" && opensList(target) ? "dropdown" : own;
  const parts = partsAfter(target);
  const boxes = boxesFrom(target);
  const isPrivate = isProtected(target) || boxes.some(isProtected);
  const value = isPrivate || ["other", "frame", "group"].includes(kind) ? "" : fieldValue(target);
  const isReadOnly = kind !== "dropdown" && matches(target, "input[readonly],textarea[readonly],[aria-readonly=true]");
  return {
    node: nodeOf(target),
    kind,
    protected: isPrivate,
    value,
    filled: Boolean(value || (isTextField(target) && target.value)),
    checked: isChecked(target) || (ariaRole(target) === "option" && attr(target, "aria-selected") === "true"),
    wants_keys:
      parts.length > 0 || matches(target, LISTENS_TO_KEYS) || /[_#]{2}|[/(]/.test(attr(target, "placeholder") ?? ""),
    boxes: boxes.map(nodeOf),
    members: [...choices, ...parts].map(nodeOf),
    locked: isDisabled(target) ? "disabled" : isReadOnly ? "read-only" : null,
  };
}

export const describeAll = ({ nodes }: ScriptCommands["DescribeAll"]["params"]): (Field | null)[] =>
  nodes.map((node) => (isThere(node) ? describe({ node }) : null));

/** A page that is not in front gets no focus events from the browser, so they are sent by hand. */
export function moveFocus(target: Element): void {
  const previous = focusedElement();
  if (previous === target) return;
  const isSilent = !document.hasFocus() && document.hidden;
  if (previous && isSilent) announce(previous, "blur", "focusout");
  (target as HTMLElement).focus?.({ preventScroll: true });
  if (isSilent && focusedElement() === target) announce(target, "focus", "focusin");
}

function announce(target: Element, own: string, bubbling: string): void {
  target.dispatchEvent(new FocusEvent(own, { composed: true }));
  target.dispatchEvent(new FocusEvent(bubbling, { bubbles: true, composed: true }));
}

export async function focus({ node, select }: ScriptCommands["Focus"]["params"]): Promise<Focused> {
  const target = element(node);
  // Keys go to the frame that has the focus, whatever each document thinks is its active element.
  if (!document.hasFocus() && window !== top) window.focus();
  moveFocus(target);
  // A focus trap may take the focus back from a timer, and the text would then go into another field.
  if (select !== "keep" && !document.hidden) await pause(0);
  const focused = focusedElement();
  if (!focused || !lineage(focused).includes(target)) {
    // Keys for something that cannot be focused go to the page, but must not go to a field that had the focus.
    if (select !== "keep" || kindOf(target) !== "other") return "refused";
    if (focused && !lineage(target).includes(focused)) (focused as HTMLElement).blur?.();
    return "done";
  }
  if (select === "keep") return "done";
  return isTextField(target) ? selectInField(target, select) : selectInEditor(target, select);
}

export function blur({ node }: ScriptCommands["Blur"]["params"]): void {
  const target = element(node);
  if (focusedElement() !== target) return;
  (target as HTMLElement).blur();
  if (document.hidden) announce(target, "blur", "focusout");
}

function selectInField(field: TextField, select: Exclude<Wanted, "keep">): Focused {
  field.select();
  if (select === "all") return "done";
  const parts = select === "end" ? [field.value, ""] : field.value.split(select.passage);
  if (parts.length !== 2) return { passages: parts.length - 1 };
  const [start, length] = [parts[0]?.length ?? 0, select === "end" ? 0 : select.passage.length];
  if (field.selectionStart !== null) {
    field.setSelectionRange(start, start + length);
    return "done";
  }
  // Email and number inputs have no selection range, but the caret can be moved through them.
  const selection = getSelection();
  selection?.modify("move", "backward", "documentboundary");
  for (let at = 0; at < start + length; at++) selection?.modify(at < start ? "move" : "extend", "forward", "character");
  return "done";
}

function selectInEditor(editor: Element, select: Exclude<Wanted, "keep">): Focused {
  const selection = getSelection();
  if (typeof select === "string") {
    selection?.selectAllChildren(editor);
    if (select === "end") selection?.collapseToEnd();
  } else {
    const texts = [...textsIn(editor)];
    const parts = texts
      .map((text) => text.data.replace(/\u00a0/g, " "))
      .join("")
      .split(select.passage.replace(/\n/g, ""));
    if (parts.length !== 2) return { passages: parts.length - 1 };
    const start = parts[0]?.length ?? 0;
    const end = start + select.passage.replace(/\n/g, "").length;
    const place = (offset: number, isEnd: boolean): [Node, number] => {
      let left = offset;
      for (const text of texts) {
        if (left < text.length || (isEnd && left === text.length)) return [text, left];
        left -= text.length;
      }
      return [editor, 0];
    };
    selection?.setBaseAndExtent(...place(start, false), ...place(end, true));
  }
  // The browser tells of a new selection only later. An editor with its own model must know before the text comes.
  document.dispatchEvent(new Event("selectionchange"));
  return "done";
}
