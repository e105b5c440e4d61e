// A rich-text editor's content as lines of text, with the way back from an offset to a place in the DOM.
import type { Span, SpanKind } from "../../../shared/protocol.gen.ts";
import { matches, tagOf } from "../dom.ts";
import { childrenOf } from "../tree.ts";
import { isTextVisible, type Visibility, visibilityIn } from "../visibility.ts";
import { emphasisOf, isDecoration, isWidget, objectKindOf, pictureLabel } from "./markup.ts";

const MAX_DEPTH = 100;
const STYLED_BLOCKS = "h1,h2,h3,h4,h5,h6,li,pre,blockquote,td,th";
const OBJECT = "\ufffc";
/** What editors put into the DOM only to give the caret a place. */
const FILLERS = /[\ufeff\u200b\u2060]/;

export type Place = [node: Node, offset: number];
/** `length` characters from `start`, which begin at `place`. An empty line has one of no length. */
type Piece = { start: number; length: number; place: Place };

export class RichText {
  text = "";
  readonly spans: Span[] = [];
  /** Where the text of the element `part` lies. */
  partRange: [number, number] | null = null;
  private readonly pieces: Piece[] = [];
  private lines = 0;
  /** False between two lines. */
  private isInLine = false;
  /** A space that shows only if more follows in its line. */
  private pendingSpace: Place | undefined;
  private endsInSpace = true;

  /** With `visibility`, which is that of the hosts, what a person cannot see is given a span. */
  constructor(
    hosts: Element[],
    visibility?: Visibility,
    private readonly part?: Element,
  ) {
    for (const host of hosts) this.visit(host, 0, visibility);
    this.text = this.text.replace(/\u00a0/g, " ").toWellFormed();
  }

  /** Between two nodes, a caret stays with the text before it, and the start of a range goes with the text after. */
  placeOf(offset: number, side: "before" | "after"): Place | undefined {
    const around = this.pieces.filter(({ start, length }) => start <= offset && offset <= start + length);
    const piece = side === "before" ? around[0] : around.at(-1);
    return piece && [piece.place[0], piece.place[1] + offset - piece.start];
  }

  /** The text without what a person cannot see, and without its objects. */
  visibleText(): string {
    const hidden = this.spans.filter(({ kind }) => kind === "hidden");
    const cut = (text: string, { start, end }: Span): string => text.slice(0, start) + text.slice(end);
    return hidden.reduceRight(cut, this.text).replaceAll(OBJECT, "").trimEnd();
  }

  private visit(element: Element, depth: number, outer: Visibility | undefined): void {
    const style = getComputedStyle(element);
    const { display } = style;
    const isDraft = display === "none" && element instanceof HTMLElement && element.isContentEditable;
    if (outer && isDraft && !isDecoration(element) && element.textContent?.trim())
      this.addSpan(this.text.length, "hidden");
    if (display === "none" || depth > MAX_DEPTH || (depth > 0 && isDecoration(element))) return;
    const isBlock = depth === 0 || (!display.startsWith("inline") && display !== "contents");
    if (isBlock) this.endLine();
    const [firstPiece, spaceBefore] = [this.pieces.length, this.pendingSpace];
    const object = depth > 0 ? objectKindOf(element) : undefined;
    if (object) this.addObject(element, object);
    else if (tagOf(element) === "br") this.breakLine(placeBefore(element));
    else if (depth === 0 || !isWidget(element)) {
      const visibility = outer && depth > 0 ? visibilityIn(element, style, outer) : outer;
      for (const child of childrenOf(element)) {
        if (child instanceof Element) this.visit(child, depth + 1, visibility);
        else if (child instanceof Text && style.visibility === "visible")
          this.addText(child, element, style, visibility);
      }
    }
    const isEmpty = this.pieces.length === firstPiece;
    if (isEmpty && (depth === 0 || matches(element, "p,li,td,th,h1,h2,h3,h4,h5,h6"))) this.add("", [element, 0]);
    const start = this.startOf(firstPiece, spaceBefore);
    if (start !== undefined && element === this.part) this.partRange = [start, this.text.length];
    if (start !== undefined && !isBlock && !object && start < this.text.length) {
      if (matches(element, "a")) this.addSpan(start, "link");
      else if (matches(element, "sub,sup,mark,[style*=color],[contenteditable=false]") || emphasisOf(element, style))
        this.addSpan(start, "format");
    }
    if (start !== undefined && depth > 0 && matches(element, STYLED_BLOCKS))
      this.addSpan(start, "block", tagOf(element));
    if (isBlock) this.endLine();
  }

  private addText(node: Text, parent: Element, style: CSSStyleDeclaration, visibility: Visibility | undefined): void {
    const { whiteSpaceCollapse } = style;
    const [keepsSpaces, keepsLines] = [
      /^(preserve|break-spaces)$/.test(whiteSpaceCollapse),
      whiteSpaceCollapse !== "collapse",
    ];
    const [firstPiece, spaceBefore] = [this.pieces.length, this.pendingSpace];
    // A single space between two words stays with them.
    const tokens = /\n|[\ufeff\u200b\u2060]|[ \t]+|[^ \t\n\ufeff\u200b\u2060]+(?: [^ \t\n\ufeff\u200b\u2060]+)*/g;
    for (const { 0: token, index } of node.data.matchAll(tokens)) {
      const place: Place = [node, index];
      if (token === "\n" && keepsLines) this.breakLine(place);
      else if (FILLERS.test(token)) this.addFiller([node, index + 1]);
      else if (!/^[ \t\n]/.test(token) || keepsSpaces) this.add(token, place);
      else if (!this.endsInSpace) this.pendingSpace ??= place;
    }
    const start = this.startOf(firstPiece, spaceBefore);
    if (start !== undefined && visibility && /\S/.test(node.data) && !isTextVisible(node, parent, style, visibility))
      this.addSpan(start, "hidden");
  }

  /** Where the pieces from `first` on begin, after any space that was waiting for them. */
  private startOf(first: number, spaceBefore: Place | undefined): number | undefined {
    return this.pieces[this.pieces[first]?.place === spaceBefore ? first + 1 : first]?.start;
  }

  private addFiller(place: Place): void {
    if (!this.isInLine) this.add("", place);
  }

  private addObject(element: Element, kind: SpanKind): void {
    this.add(OBJECT, placeBefore(element));
    this.addSpan(this.text.length - 1, kind, kind === "picture" ? pictureLabel(element) : tagOf(element));
  }

  private addSpan(start: number, kind: SpanKind, label = ""): void {
    this.spans.push({ start, end: this.text.length, kind, label });
  }

  private add(text: string, place: Place): void {
    if (!this.isInLine && this.lines++ > 0) this.text += "\n";
    this.isInLine = true;
    const space = text ? this.pendingSpace : undefined;
    this.pendingSpace = undefined;
    if (space) this.add(" ", space);
    this.pieces.push({ start: this.text.length, length: text.length, place });
    this.text += text;
    if (text) this.endsInSpace = false;
  }

  /** A break at the very end of a block starts no line. */
  private breakLine(place: Place): void {
    if (!this.isInLine) this.add("", place);
    this.endLine();
  }

  private endLine(): void {
    this.isInLine = false;
    this.pendingSpace = undefined;
    this.endsInSpace = true;
  }
}

function placeBefore(element: Element): Place {
  const parent = element.parentNode ?? element;
  return [parent, Array.prototype.indexOf.call(parent.childNodes, element)];
}
