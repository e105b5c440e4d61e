import { childrenOf, matches } from "./dom.ts";
import { type Sight, showsText, sightIn } from "./visibility.ts";

const MAX_DEPTH = 100;
/** An editor's own hint or cursor, which is no part of its content. */
const DECORATION =
  "script,style,[aria-hidden=true],[data-slate-placeholder],[class*=placeholder][contenteditable=false]";

/** An editor's content, a line for each of its lines. `innerText` would double each paragraph's end and empty line. With `sight`, only what a person can see. */
export function editorText(editor: Element, sight?: Sight): string {
  const lines: string[] = [];
  let line: string | undefined;
  const endLine = (): void => {
    if (line !== undefined) lines.push(line);
    line = undefined;
  };
  const visit = (element: Element, depth: number, outer: Sight | undefined): void => {
    const style = getComputedStyle(element);
    const { display, visibility, whiteSpaceCollapse } = style;
    const own = outer && depth > 0 ? sightIn(element, style, outer) : outer;
    if (display === "none" || depth > MAX_DEPTH || (depth > 0 && matches(element, DECORATION))) return;
    const isBlock = !display.startsWith("inline") && display !== "contents";
    if (matches(element, "br")) line ??= "";
    if (isBlock || matches(element, "br")) endLine();
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, depth + 1, own);
      if (!(child instanceof Text) || visibility !== "visible") continue;
      if (own && /\S/.test(child.data) && !showsText(child, element, style, own)) continue;
      const collapsed = child.data.replace(/[ \t\n]+/g, " ");
      const text = whiteSpaceCollapse !== "collapse" ? child.data : line ? collapsed : collapsed.replace(/^ /, "");
      if (text) line = (line ?? "") + text;
    }
    if (isBlock) endLine();
  };
  visit(editor, 0, sight);
  endLine();
  return lines
    .join("\n")
    .replace(/\u00a0/g, " ")
    .replace(/\ufeff/g, "")
    .trimEnd()
    .toWellFormed();
}
