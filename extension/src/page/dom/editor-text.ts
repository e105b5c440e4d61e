// The text of a rich-text editor.
import { matches } from "./dom.ts";
import { childrenOf } from "./tree.ts";
import { isTextVisible, type Visibility, visibilityIn } from "./visibility.ts";

const MAX_DEPTH = 100;
/** An editor's own hint or cursor, which is no part of its content. */
const DECORATION =
  "script,style,[aria-hidden=true],[data-slate-placeholder],[class*=placeholder][contenteditable=false]";

/**
 * An editor's content, line by line. `innerText` would double each paragraph's end and empty line. With `visibility`,
 * only what a person can see.
 */
export function editorText(editor: Element, visibility?: Visibility): string {
  const lines: string[] = [];
  let line: string | undefined;
  const endLine = (): void => {
    if (line !== undefined) lines.push(line);
    line = undefined;
  };
  const visit = (element: Element, depth: number, outer: Visibility | undefined): void => {
    const style = getComputedStyle(element);
    const { display, whiteSpaceCollapse } = style;
    const own = outer && depth > 0 ? visibilityIn(element, style, outer) : outer;
    if (display === "none" || depth > MAX_DEPTH || (depth > 0 && matches(element, DECORATION))) return;
    const isBlock = !display.startsWith("inline") && display !== "contents";
    if (matches(element, "br")) line ??= "";
    if (isBlock || matches(element, "br")) endLine();
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, depth + 1, own);
      if (!(child instanceof Text) || style.visibility !== "visible") continue;
      if (own && /\S/.test(child.data) && !isTextVisible(child, element, style, own)) continue;
      const collapsed = child.data.replace(/[ \t\n]+/g, " ");
      const text = whiteSpaceCollapse !== "collapse" ? child.data : line ? collapsed : collapsed.replace(/^ /, "");
      if (text) line = (line ?? "") + text;
    }
    if (isBlock) endLine();
  };
  visit(editor, 0, visibility);
  endLine();
  return lines
    .join("\n")
    .replace(/\u00a0/g, " ")
    .replace(/\ufeff/g, "")
    .trimEnd()
    .toWellFormed();
}
