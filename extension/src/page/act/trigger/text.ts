// The words that a person sees in a small part of a page, without its controls' names and its fields' values.
import { matches, normalizeText } from "../../dom/dom.ts";
import { ICON_GLYPHS } from "../../dom/generated.ts";
import { isEditor } from "../../dom/roles.ts";
import { childrenOf } from "../../dom/tree.ts";
import { isTextVisible, type Visibility, visibilityIn, visibilityOf } from "../../dom/visibility.ts";
import { BUTTONS, NAVIGATION } from "./surroundings.ts";

const WORDLESS = `script,style,noscript,template,svg,select,textarea,[role=textbox],[role=menu],[role=listbox],[role=toolbar],.row-actions,[class*=dropdown i]:not([aria-expanded]),${NAVIGATION}`;
const MAX_ELEMENTS = 500;
/** Far more than is shown, since a text is cut only after it has been redacted. */
const MAX_CHARS = 8000;

/** `without` is the control that fires. */
export function linesIn(part: Element, without?: Element): string[] {
  const lines = [""];
  let [elements, characters] = [0, 0];
  const visit = (element: Element, style: CSSStyleDeclaration, visibility: Visibility): void => {
    const isBlock = !/^(inline|contents)/.test(style.display) || matches(element, "br");
    if (isBlock) lines.push("");
    for (const child of childrenOf(element)) {
      if (elements > MAX_ELEMENTS || characters > MAX_CHARS) break;
      if (child instanceof Text) {
        const shows =
          !/\S/.test(child.data) ||
          (style.visibility === "visible" && isTextVisible(child, element, style, visibility));
        const text = shows ? child.data.replace(/\s+/g, " ").slice(0, MAX_CHARS) : "";
        lines[lines.length - 1] += text;
        characters += text.length;
      } else if (child instanceof Element) {
        elements++;
        const isControl = child === without || (matches(child, BUTTONS) && !(without && child.contains(without)));
        const inner = isControl || matches(child, WORDLESS) || isEditor(child) ? undefined : getComputedStyle(child);
        if (!inner) lines[lines.length - 1] += " ";
        else if (inner.display !== "none") visit(child, inner, visibilityIn(child, inner, visibility));
      }
    }
    if (isBlock) lines.push("");
  };
  visit(part, getComputedStyle(part), visibilityOf(part));
  return lines.map((line) => normalizeText(line.replace(ICON_GLYPHS, ""))).filter((line) => /[\p{L}\p{N}]/u.test(line));
}

export const textIn = (part: Element, without?: Element): string => linesIn(part, without).join(" ");

/** A row's texts, each with its column's heading, which may be what marks it as a secret. */
export function recordOf(row: Element, without?: Element): [string, string][] {
  if (!(row instanceof HTMLTableRowElement)) return linesIn(row, without).map((line) => ["", line]);
  const first = row.closest("table")?.rows[0];
  const headings = first && first !== row && first.querySelector("th") ? first.cells : undefined;
  return [...row.cells].slice(0, 30).flatMap((cell, column): [string, string][] => {
    const [text, heading] = [textIn(cell, without), headings?.[column]];
    return text ? [[heading ? textIn(heading) : "", text]] : [];
  });
}
