// What the elements of a rich-text editor stand for.
import type { SpanKind } from "../../../shared/protocol.gen.ts";
import { attr, boxOf, hasAttributes, matches } from "../dom.ts";

/** An editor's own hint, handle or cursor, which is no part of its content. */
const DECORATION = [
  "script,style,[data-slate-placeholder],[data-mce-bogus=all]",
  "[aria-hidden=true]:not(img)",
  "[contenteditable=false]:is([class*=placeholder i],[class*=cursor i],[class*=caret i],[class*=slug i],.ProseMirror-widget)",
].join(",");
const SMALLEST_PICTURE_PX = 4;
const LARGEST_ICON_PX = 32;

/** A figure or a formula that has no text to read, and is too large to be an icon. */
function isDrawing(element: Element): boolean {
  if (
    !matches(
      element,
      "svg,[contenteditable=false] [aria-hidden=true],[contenteditable=false][aria-hidden=true]:not([class*=placeholder i],[data-slate-placeholder])",
    )
  )
    return false;
  return (
    boxOf(element).width > LARGEST_ICON_PX &&
    boxOf(element).height > 4 &&
    getComputedStyle(element).position === "static"
  );
}

export function isDecoration(element: Element): boolean {
  if (matches(element, DECORATION)) return !isDrawing(element);
  // Editors put empty pictures where they need the caret to stop.
  if (!(element instanceof HTMLImageElement) || element.alt) return false;
  const { width, height } = boxOf(element);
  return Math.min(width, height) < SMALLEST_PICTURE_PX && !/^(https?|blob):/.test(element.src);
}

/** A control in the content, such as a task's tick box, with the words that name it. */
export const isWidget = (element: Element): boolean =>
  matches(
    element,
    "input,select,textarea,svg,[contenteditable=false]:has(input,select):not(:has(img,[contenteditable=true]))",
  );

export function objectKindOf(element: Element): SpanKind | undefined {
  if (matches(element, "img")) return "picture";
  if (matches(element, "hr")) return "rule";
  return matches(element, "iframe,video,audio,canvas,object,embed") || isDrawing(element) ? "embed" : undefined;
}

export const pictureLabel = (picture: Element): string =>
  (attr(picture, "alt")?.trim() || attr(picture, "title")?.trim() || "picture").toWellFormed();

/** The Markdown for what an inline element adds to the style of the text around it. */
export function emphasisOf(element: Element, style: CSSStyleDeclaration): string {
  const outer = getComputedStyle(element.parentElement ?? element);
  const isBold = ({ fontWeight }: CSSStyleDeclaration): boolean => Number(fontWeight) >= 600;
  return [
    isBold(style) && !isBold(outer) ? "**" : "",
    style.fontStyle === "italic" && outer.fontStyle !== "italic" ? "*" : "",
    style.textDecorationLine.includes("line-through") ? "~~" : "",
    style.textDecorationLine.includes("underline") && !element.closest("a") ? "__" : "",
    matches(element, "code:not(pre *)") ? "`" : "",
  ].join("");
}

/** An editor may draw a list's bullets and numbers with styles, on any element. Undefined if `block` has none. */
export function listItemOf(block: Element): { number?: number } | undefined {
  if (matches(block, "li[data-list]:not([data-list=ordered])")) return {};
  if (!hasAttributes(block) || matches(block, "li")) return undefined;
  const marker = getComputedStyle(block, "::before").content.replace(/["\s]/g, "");
  if (/^[•◦▪‣]\ufe0e?$/.test(marker)) return {};
  return /^\d+[.)]$/.test(marker) ? { number: Number.parseInt(marker, 10) } : undefined;
}

/** The tick of a list item that draws it with a style. */
export function tickOf(item: Element): string {
  if (item.querySelector("input[type=checkbox]")) return "";
  const state = attr(item, "aria-checked") ?? attr(item, "data-checked") ?? attr(item, "data-list");
  if (state === "true" || state === "checked") return "[x] ";
  return state === "false" || state === "unchecked" ? "[ ] " : "";
}
