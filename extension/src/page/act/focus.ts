// Sets the focus and the selection before typing.
import type { Focused, ScriptCommands, Selection as Wanted } from "../../shared/protocol.gen.ts";
import { element } from "../dom/nodes.ts";
import { sleep } from "../dom/scheduling.ts";
import { focusedElement, selfAndAncestors, textNodesIn } from "../dom/tree.ts";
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
  if (select === "keep") return "done";
  return isTextField(target) ? selectInField(target, select) : selectInEditor(target, select);
}

export function blur({ node }: ScriptCommands["Blur"]["params"]): void {
  const target = element(node);
  if (focusedElement() !== target) return;
  (target as HTMLElement).blur();
  if (document.hidden) dispatchFocusEvents(target, "blur", "focusout");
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
    const texts = [...textNodesIn(editor)];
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
