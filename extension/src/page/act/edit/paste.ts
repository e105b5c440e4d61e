// A paste as a browser does it, but of content that never was on the system's clipboard.
import type { Formats } from "../../../shared/probe.ts";
import { matches } from "../../dom/dom.ts";
import { virtualEditorOf } from "../../dom/editors/kinds.ts";
import { isTextField } from "../fields.ts";
import { EVENT, eventTarget } from "./copy.ts";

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
