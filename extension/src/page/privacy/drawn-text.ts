// All the text that a document draws, in pieces, each with what draws it.
import { attr, matches, tagOf } from "../dom/dom.ts";
import { generatedText } from "../dom/generated.ts";
import { childrenOf } from "../dom/tree.ts";
import { canPaintInFields, type Pseudo } from "./paint.ts";

/** With `of`, any of its characters can be covered alone. Without, only `parent` or its `pseudo` as a whole. */
export type Piece = {
  text: string;
  parent: Element;
  of?: Text | HTMLInputElement | HTMLTextAreaElement;
  pseudo?: Pseudo;
};

const UNDRAWN = new Set("head script style noscript template title desc metadata defs symbol datalist".split(" "));
const WITH_VALUE_RANGES = ["text", "search", "url", "tel"];
const WITHOUT_TEXT = ["checkbox", "radio", "range", "color", "hidden", "password"];

/** The text that an element draws from its attributes or its options. */
export function captionOf(element: Element): string {
  if (element instanceof HTMLImageElement) return element.naturalWidth === 0 ? element.alt : "";
  if (element instanceof HTMLSelectElement) {
    const isList = element.multiple || element.size > 1;
    const shown = isList ? element.querySelectorAll<HTMLOptionElement>("optgroup,option") : element.selectedOptions;
    return [...shown].map(({ label }) => label).join("\n");
  }
  if (element instanceof HTMLInputElement && WITHOUT_TEXT.includes(element.type))
    return element.type === "password" && element.value === "" ? element.placeholder : "";
  if (element instanceof HTMLInputElement && element.type === "image") return element.alt || element.value;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (element.value === "") return element.placeholder;
    return matches(element, "[type=button i],[type=submit i],[type=reset i]") ? element.value : "";
  }
  if (element instanceof SVGUseElement && element.href.baseVal.startsWith("#"))
    return (element.getRootNode() as Document).getElementById(element.href.baseVal.slice(1))?.textContent ?? "";
  return "";
}

/** The text that a style sheet gives a list item's marker. */
export function markerOf(element: Element, style = getComputedStyle(element)): string {
  if (!style.display.includes("list-item")) return "";
  const { content } = getComputedStyle(element, "::marker");
  return stringsOf(content === "normal" ? style.listStyleType : content);
}

export function piecesIn(element: Element, pieces: Piece[] = [], canvas?: Element): Piece[] {
  const tag = tagOf(element);
  if (UNDRAWN.has(tag)) return pieces;
  const style = getComputedStyle(element);
  if (style.display === "none") return pieces;
  const isVisible = style.visibility === "visible";
  const add = (piece: Omit<Piece, "parent">): void => {
    // What a canvas holds is what it says that it draws.
    if (piece.text) pieces.push(canvas ? { text: piece.text, parent: canvas } : { ...piece, parent: element });
  };
  const addGenerated = (pseudo: "::before" | "::after"): void => {
    const own = getComputedStyle(element, pseudo);
    if (own.content === "none" || own.display === "none" || own.visibility !== "visible") return;
    // A read leaves out some strings that are drawn, but only it knows what a counter says.
    add({
      text: /counters?\(/.test(own.content) ? generatedText(element, pseudo, own) : stringsOf(own.content),
      pseudo,
    });
  };
  if (isVisible) add({ text: markerOf(element, style), pseudo: "::marker" });
  addGenerated("::before");
  const caption = isVisible ? captionOf(element) : "";
  add({ text: caption });
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (isVisible && !caption) add(valuePiece(element));
  } else if (tag !== "select") {
    const isClosed = tag === "details" && attr(element, "open") === null;
    for (const child of childrenOf(element, tag)) {
      if (isClosed && !(child instanceof Element && tagOf(child) === "summary")) continue;
      if (child instanceof Element) piecesIn(child, pieces, tag === "canvas" ? element : canvas);
      else if (child instanceof Text && isVisible)
        add(tag === "canvas" ? { text: child.data } : { text: child.data, of: child });
    }
  }
  addGenerated("::after");
  return pieces;
}

function valuePiece(field: HTMLInputElement | HTMLTextAreaElement): Omit<Piece, "parent"> {
  if (WITHOUT_TEXT.includes(field.type)) return { text: "" };
  const hasRanges = canPaintInFields && (field.type === "textarea" || WITH_VALUE_RANGES.includes(field.type));
  if (hasRanges) return { text: field.value, of: field };
  const files = field instanceof HTMLInputElement && field.files;
  return { text: files ? [...files].map(({ name }) => name).join("\n") : field.value };
}

/** The strings of a computed `content`, in which `attr()` is already resolved. */
function stringsOf(content: string): string {
  const strings = [...content.matchAll(/(url\()?"((?:[^"\\]|\\.)*)"/g)].map(([, url, text]) => (url ? "" : text));
  return strings
    .join("")
    .replace(/\\([0-9a-f]{1,2}) |\\(.)/g, (_, hex, plain) => plain ?? String.fromCharCode(Number.parseInt(hex, 16)));
}
