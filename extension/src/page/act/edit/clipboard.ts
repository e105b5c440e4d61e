// Copy, cut and paste as a browser does them, but with the agent's clipboard in place of the system's.
import { type Formats, PROBE } from "../../../shared/probe.ts";
import type { Copied, ScriptCommands } from "../../../shared/protocol.gen.ts";
import { matches } from "../../dom/dom.ts";
import { virtualEditorOf } from "../../dom/editors/kinds.ts";
import { focusedElement, textNodesIn } from "../../dom/tree.ts";
import { isTextVisible, visibilityOf } from "../../dom/visibility.ts";
import { isProtected } from "../../privacy/protected-fields.ts";
import { isTextField } from "../fields.ts";
import { offerKey } from "../synthesize.ts";

const EVENT = { bubbles: true, cancelable: true, composed: true };

let copied: Copied | null = null;

/** What the page has copied since this was last asked. */
export function takeCopied(): Copied | null {
  const taken = copied;
  copied = null;
  return taken;
}

/** Takes in what the page copies by its own code, until `signal` ends that. */
export function watchClipboard(signal: AbortSignal): void {
  copied = null;
  const detailOf = (event: Event): string => String((event as CustomEvent).detail);
  addEventListener(PROBE.copied, (event) => keep(JSON.parse(detailOf(event))), { signal });
  addEventListener(PROBE.copySelection, (event) => copyOrCut(detailOf(event) === "cut" ? "cut" : "copy"), { signal });
}

function keep(formats: Formats): void {
  const wellFormed = formats.map(([type, text]): Formats[number] => [
    `${type}`.toWellFormed(),
    `${text}`.toWellFormed(),
  ]);
  copied = { formats: wellFormed, hidden: hiddenInSelection() };
}

export function clipboardKey({ key, modifiers, operation, formats }: ScriptCommands["ClipboardKey"]["params"]): void {
  if (operation === "paste") dispatchEvent(new CustomEvent(PROBE.offer, { detail: JSON.stringify(formats) }));
  offerKey(key, modifiers, () => {
    if (operation !== "paste") copyOrCut(operation);
    else if (!offerPaste(formats)) pasteByDefault(formats);
  });
}

const eventTarget = (): Element => focusedElement() ?? document.documentElement;

function copyOrCut(type: "copy" | "cut"): void {
  if (isProtected(eventTarget())) return;
  const given = offerCopy(type);
  const formats = given ?? selectedFormats();
  if (formats.length > 0) keep(formats);
  if (!given && formats.length > 0 && type === "cut" && matches(eventTarget(), ":read-write"))
    inputByDefault("deleteByCut", "delete");
}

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

function hiddenInSelection(): string[] {
  const selection = getSelection();
  const inner =
    selection?.rangeCount && !selection.isCollapsed ? selection.getRangeAt(0).commonAncestorContainer : null;
  if (!(inner instanceof Element) || !inner.checkVisibility({ opacityProperty: true })) return [];
  const isHidden = (text: Text): boolean => {
    const parent = text.parentElement;
    if (!parent || !/\S/.test(text.data) || !selection?.containsNode(text, true) || !parent.checkVisibility())
      return false;
    return !isTextVisible(text, parent, getComputedStyle(parent), visibilityOf(parent));
  };
  return [...textNodesIn(inner)].filter(isHidden).map(({ data }) => data.trim().toWellFormed());
}

function transferOf(formats: Formats): DataTransfer {
  const transfer = new DataTransfer();
  for (const [type, content] of formats) transfer.setData(type, content);
  return transfer;
}

/** True if the page takes the paste. */
export const offerPaste = (formats: Formats): boolean =>
  !eventTarget().dispatchEvent(new ClipboardEvent("paste", { ...EVENT, clipboardData: transferOf(formats) }));

/** True if the page takes it at its second chance, just before the browser would insert it. */
export const offerPasteAsInput = (formats: Formats): boolean =>
  !eventTarget().dispatchEvent(
    new InputEvent("beforeinput", { ...EVENT, inputType: "insertFromPaste", dataTransfer: transferOf(formats) }),
  );

export function pasteByDefault(formats: Formats): void {
  const target = eventTarget();
  if (!matches(target, ":read-write") || offerPasteAsInput(formats)) return;
  const content = new Map(formats);
  if (isTextField(target) && virtualEditorOf(target)) {
    // A command would pass for typing, and a terminal that has taken the paste would take that too.
    const data = content.get("text/plain") ?? "";
    target.setRangeText(data, target.selectionStart ?? 0, target.selectionEnd ?? 0, "end");
    target.dispatchEvent(new InputEvent("input", { ...EVENT, cancelable: false, inputType: "insertFromPaste", data }));
    return;
  }
  const html =
    isTextField(target) || matches(target, "[contenteditable=plaintext-only]") ? "" : content.get("text/html");
  if (html) document.execCommand("insertHTML", false, withoutScript(html));
  else document.execCommand("insertText", false, content.get("text/plain") ?? "");
}

function inputByDefault(inputType: string, command: string): void {
  if (eventTarget().dispatchEvent(new InputEvent("beforeinput", { ...EVENT, inputType })))
    document.execCommand(command);
}

/** The browser cleans what is pasted, but not what a command inserts. */
function withoutScript(html: string): string {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const active of body.querySelectorAll(
    "script,style,link,meta,base,iframe,frame,object,embed,svg,math,form,template,noscript",
  ))
    active.remove();
  for (const element of body.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      const isScriptUrl = URL.canParse(value) && new URL(value).protocol === "javascript:";
      if (name.startsWith("on") || isScriptUrl) element.removeAttribute(name);
    }
  }
  return body.innerHTML;
}
