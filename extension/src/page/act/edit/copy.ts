// A copy as a browser does it, but one that leaves the system's clipboard alone.
import type { Formats } from "../../../shared/probe.ts";
import { matches } from "../../dom/dom.ts";
import { virtualEditorOf } from "../../dom/editors/kinds.ts";
import { focusedElement, textNodesIn } from "../../dom/tree.ts";
import { isTextVisible, visibilityOf } from "../../dom/visibility.ts";
import { isTextField } from "../fields.ts";

export const EVENT = { bubbles: true, cancelable: true, composed: true };

export const eventTarget = (): Element => focusedElement() ?? document.documentElement;

/** What the page itself gives for its selection. Undefined if it leaves that to the browser. */
export function offerCopy(type: "copy" | "cut"): Formats | undefined {
  const clipboardData = new DataTransfer();
  if (eventTarget().dispatchEvent(new ClipboardEvent(type, { ...EVENT, clipboardData }))) return undefined;
  return clipboardData.types.map((format) => [format, clipboardData.getData(format)]);
}

/** What the browser would copy. */
export function selectedFormats(): Formats {
  const target = eventTarget();
  const selection = getSelection();
  const isField = isTextField(target) && target.selectionStart !== null;
  const text = isField ? target.value.slice(target.selectionStart ?? 0, target.selectionEnd ?? 0) : String(selection);
  if (isTextField(target) || !selection?.rangeCount || selection.isCollapsed) return text ? [["text/plain", text]] : [];
  const range = selection.getRangeAt(0);
  let content: Node = range.cloneContents();
  const inner = range.commonAncestorContainer;
  // A part of a link, a list or a table needs the elements around it.
  let outer = inner instanceof Element ? inner : inner.parentElement;
  for (; outer && matches(outer, "a,b,strong,i,em,u,s,code,span,ul,ol,table,tbody,tr"); outer = outer.parentElement) {
    if (outer.hasAttribute("contenteditable")) break;
    const wrapper = outer.cloneNode();
    wrapper.appendChild(content);
    content = wrapper;
  }
  const holder = document.implementation.createHTMLDocument().body;
  holder.append(content);
  return [
    ["text/plain", text],
    ["text/html", holder.innerHTML],
  ];
}

/** The passages in the selection that a person cannot see. */
export function hiddenInSelection(): string[] {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed || virtualEditorOf(eventTarget())) return [];
  const range = selection.getRangeAt(0);
  const around = range.commonAncestorContainer;
  const isHidden = (text: Text): boolean => {
    const parent = text.parentElement;
    if (!parent || !/\S/.test(text.data) || !range.intersectsNode(text) || !parent.checkVisibility()) return false;
    return !isTextVisible(text, parent, getComputedStyle(parent), visibilityOf(parent));
  };
  const selectedPart = (text: Text): string =>
    text.data.slice(
      text === range.startContainer ? range.startOffset : 0,
      text === range.endContainer ? range.endOffset : undefined,
    );
  const texts = around instanceof Element ? [...textNodesIn(around)] : around instanceof Text ? [around] : [];
  return texts
    .filter(isHidden)
    .map((text) => selectedPart(text).trim().toWellFormed())
    .filter(Boolean);
}
