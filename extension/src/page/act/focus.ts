// Sets the focus and the selection before typing.
import type { Focused, ScriptCommands, Selection as Wanted } from "../../shared/protocol.gen.ts";
import { matches } from "../dom/dom.ts";
import { virtualEditorOf } from "../dom/editors/kinds.ts";
import { element } from "../dom/nodes.ts";
import { sleep } from "../dom/scheduling.ts";
import { focusedElement, selfAndAncestors } from "../dom/tree.ts";
import { isTextField, kindOf, type TextField } from "./fields.ts";

/** A page that is not in front gets no focus events from the browser, so they are sent by hand. */
export function moveFocus(target: Element): void {
  const previous = focusedElement();
  if (previous === target) return;
  const isSilent = !document.hasFocus() && document.hidden;
  if (previous && isSilent) dispatchFocusEvents(previous, "blur", "focusout");
  (target as HTMLElement).focus?.({ preventScroll: true });
  if (isSilent && focusedElement() === target) dispatchFocusEvents(target, "focus", "focusin");
}

function dispatchFocusEvents(target: Element, own: string, bubbling: string): void {
  target.dispatchEvent(new FocusEvent(own, { composed: true }));
  target.dispatchEvent(new FocusEvent(bubbling, { bubbles: true, composed: true }));
}

export async function focus({ node, select }: ScriptCommands["Focus"]["params"]): Promise<Focused> {
  const target = element(node);
  // Keys go to the frame that has the focus, whatever each document thinks is its active element.
  if (!document.hasFocus() && window !== top) window.focus();
  moveFocus(target);
  // A focus trap may take the focus back from a timer, and the text would then go into another field.
  if (select !== "keep" && !document.hidden) await sleep(0);
  const focused = focusedElement();
  if (!focused || !selfAndAncestors(focused).includes(target)) {
    // Keys for something that cannot be focused go to the page, but must not go to a field that had the focus.
    if (select !== "keep" || kindOf(target) !== "other") return "refused";
    if (focused && !selfAndAncestors(target).includes(focused)) (focused as HTMLElement).blur?.();
    return "done";
  }
  if (matches(target, "[contenteditable]:empty")) giveCaret(target);
  if (select === "keep" || virtualEditorOf(target)) return "done";
  if (isTextField(target)) selectInField(target, select);
  else selectInEditor(target, select);
  return "done";
}

export function blur({ node }: ScriptCommands["Blur"]["params"]): void {
  const target = element(node);
  if (focusedElement() !== target) return;
  (target as HTMLElement).blur();
  if (document.hidden) dispatchFocusEvents(target, "blur", "focusout");
}

function selectInField(field: TextField, select: Exclude<Wanted, "keep">): void {
  if (select !== "caret") field.select();
  if (select === "all") return;
  // Email and number inputs have no selection range, but the caret can be moved through them.
  if (field.selectionEnd === null && (select === "end" || String(getSelection())))
    getSelection()?.modify("move", "forward", "character");
  else if (field.selectionEnd !== null) field.setSelectionRange(field.selectionEnd, field.selectionEnd);
}

function selectInEditor(editor: Element, select: Exclude<Wanted, "keep">): void {
  const selection = getSelection();
  if (select !== "caret") selection?.selectAllChildren(editor);
  if (select !== "all" && selection?.rangeCount && !selection.isCollapsed) selection.collapseToEnd();
  announceSelection();
}

/** The browser tells of a new selection only later. An editor with its own model must know before the text comes. */
export const announceSelection = (): void => void document.dispatchEvent(new Event("selectionchange"));

/** Chrome has no place for a caret in an empty block of no height, until that has a line in it. */
export function giveCaret(block: Element): void {
  if (getSelection()?.rangeCount) return;
  block.append(document.createElement("br"));
  getSelection()?.collapse(block, 0);
}
