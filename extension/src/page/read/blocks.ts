// What kind of block an element is, and its markup.
import type { Block, BlockKind, Markup } from "../../shared/protocol.gen.ts";
import { markUncacheable } from "../dom/cacheability.ts";
import { attr, boxOf, hasAttributes, hasDescendant, matches, normalizeText, queryAll, tagOf } from "../dom/dom.ts";
import { accessibleName } from "../dom/names.ts";
import { nodeOf } from "../dom/nodes.ts";
import { hrefOf } from "../dom/roles.ts";

const kinds = (table: Partial<Record<BlockKind, string>>): Map<string, BlockKind> =>
  new Map(Object.entries(table).flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind as BlockKind])));

const BY_TAG = kinds({
  heading: "h1 h2 h3 h4 h5 h6",
  list: "ul ol menu",
  item: "li",
  table: "table",
  row: "tr",
  cell: "td th",
  code: "pre",
  quote: "blockquote",
  main: "main",
  aside: "nav aside",
});
const BY_ROLE = kinds({
  heading: "heading",
  list: "list",
  item: "listitem",
  table: "table grid treegrid",
  row: "row",
  cell: "cell gridcell columnheader rowheader",
  main: "main",
  aside: "navigation banner contentinfo complementary search",
  plain: "presentation none menu menubar tablist listbox tree group",
});

const MAX_COLUMNS = 200;
const MAX_ROWS = 65_534;

/** A row that holds any of these lays out a page; it is not a data row that fits on a line. */
const LAYOUT_CONTENT = "table,h1,h2,iframe,fieldset,main,article";

const isLayoutRow = (row: Element): boolean =>
  matches(row, "table[role=presentation] tr") ||
  (hasDescendant(row, `${LAYOUT_CONTENT},pre`) &&
    (hasDescendant(row, LAYOUT_CONTENT) ||
      queryAll(row, "pre").some((code) => code.textContent.trim().includes("\n"))));

/** Undefined for an inline element. */
export function blockOf(
  element: Element,
  style: CSSStyleDeclaration,
  { tag, role, display, clips }: { tag: string; role: string; display: string; clips: boolean },
  isSeen: () => boolean,
  isUndeclaredModal: boolean,
): Block | undefined {
  let kind = BY_ROLE.get(role) ?? BY_TAG.get(tag);
  const isInline = display.startsWith("inline") || display === "contents" || display.startsWith("ruby");
  if (isInline && (kind === undefined || kind === "plain" || kind === "code")) return undefined;
  if (kind === "row" && isLayoutRow(element)) kind = "plain";
  if ((tag === "header" || tag === "footer") && !matches(element, ":is(main,article,section) *")) kind = "aside";
  const block: Block = {
    kind: kind ?? ((clips || tag === "body" || tag === "html") && isScroller(element, style) ? "scroller" : "plain"),
    node: nodeOf(element),
  };
  if (kind === "heading") block.number = Math.trunc(Number(attr(element, "aria-level") ?? tag[1])) % 10 || 2;
  if (kind === "cell" && hasAttributes(element)) block.span = spanOf(element);
  const isDialog = tag === "dialog" || role === "dialog" || role === "alertdialog";
  if (isUndeclaredModal || isDialog) markUncacheable();
  if ((isUndeclaredModal || (isDialog && isModal(element))) && isSeen()) {
    return { ...block, kind: "modal", name: accessibleName(element, "dialog") };
  }
  return block;
}

/** A `rowspan` of 0 reaches to the last row. */
function spanOf(cell: Element): [number, number] | undefined {
  const given = (name: string): number => Number.parseInt(attr(cell, name) ?? attr(cell, `aria-${name}`) ?? "", 10);
  const [columns, rows] = [given("colspan"), given("rowspan") === 0 ? MAX_ROWS : given("rowspan")];
  const within = (span: number, most: number): number => (span > 1 ? Math.min(span, most) : 1);
  return columns > 1 || rows > 1 ? [within(columns, MAX_COLUMNS), within(rows, MAX_ROWS)] : undefined;
}

function isModal(dialog: Element): boolean {
  const { bottom, top, left, right } = boxOf(dialog);
  const isOnScreen = bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
  const blocksPage =
    matches(dialog, ":modal,[aria-modal=true]") || getComputedStyle(document.body).pointerEvents === "none";
  return isOnScreen && blocksPage;
}

function isScroller(element: Element, style: CSSStyleDeclaration): boolean {
  return /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1;
}

/** No handlers, styles, values or data attributes: `html` mode is the filtered page, not its source. */
const HARMLESS_ATTRIBUTES =
  "id class role type name for alt title placeholder aria-label lang dir colspan rowspan datetime data-testid".split(
    " ",
  );

export function markupOf(element: Element): Markup {
  const attributes: [string, string][] = [];
  for (const name of HARMLESS_ATTRIBUTES) {
    const value = attr(element, name);
    if (value) attributes.push([name, normalizeText(value)]);
  }
  const href = hrefOf(element);
  if (href) attributes.push(["href", href]);
  if (element instanceof HTMLImageElement && element.src)
    attributes.push(["src", element.src.slice(0, 4000).toWellFormed()]);
  return { tag: normalizeText(tagOf(element)), attributes };
}
