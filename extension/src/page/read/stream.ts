// The page model's items, in the packed form that is sent to the host.
import type { Block, BlockKind, Item, Packed } from "../../shared/protocol.gen.ts";
import { type Marks, signsOf } from "../dom/text-marks.ts";

/** It reads as a space, but the host knows that a secret may run on across it. */
export const GAP = "\v";
/** It encloses Markdown that is not the page's text, so that the host can look for a secret across it. */
export const MARK = "\f";

// The numbers that stand for the commonest items, as the protocol crate's `packed.rs` reads them.
const CLOSE = 0;
const BREAK = 1;
const KINDS: BlockKind[] = ["plain", "list", "item", "table", "row", "cell", "code", "quote"];

function opening(block: Block): Packed {
  const kind = block.number === undefined && !block.markup && !block.span ? KINDS.indexOf(block.kind) : -1;
  return kind < 0 ? { open: block } : block.node * KINDS.length + kind;
}

/** The element whose block this item opens, if it opens one. */
export function nodeOpenedBy(item: Packed | undefined): number | undefined {
  if (typeof item === "number") return item > BREAK ? Math.floor(item / KINDS.length) : undefined;
  return typeof item === "object" && "open" in item ? item.open.node : undefined;
}

/** `count` items that begin `at` here, and began at `from` in the earlier walk. */
export type ReusedRun = { at: number; from: number; count: number };

/** Builds the page model's items. Neighbouring text is joined, and a block that holds nothing is never sent. */
export class Stream {
  readonly items: Packed[] = [];
  /** In order, the runs of `items` that were taken from the earlier walk's. */
  readonly reusedRuns: ReusedRun[] = [];
  characters = 0;
  private unsent: Block[] = [];
  private text = "";
  /** Asking `text` would copy all its pieces into one string each time. */
  private lastCharacter = "";
  private isLabel = false;
  private verbatimEnd = -1;
  private marks: Marks = 0;
  /** Words to put before the next content. */
  caption = "";

  addText(text: string, isLabel = false, marks: Marks = 0): void {
    if (this.caption && /\S/.test(text)) this.addCaption();
    if (isLabel !== this.isLabel) this.flush();
    this.isLabel = isLabel;
    const at = marks === this.marks ? -1 : text.search(/[\S\f]/);
    if (at > 0) this.text += text.slice(0, at);
    if (at >= 0) this.setMarks(marks);
    this.text += at > 0 ? text.slice(at) : text;
    if (text) this.lastCharacter = text.slice(-1);
    this.characters += text.length;
  }

  /** Text whose spaces are all drawn. */
  addVerbatim(text: string, node: number, marks: Marks): void {
    this.addCaption();
    this.flush(true);
    this.sendBlocks();
    this.items.push({ open: { kind: "verbatim", node } });
    this.addText(text, false, marks);
    this.setMarks(0);
    this.items.push(this.text.toWellFormed(), CLOSE);
    this.text = "";
    this.verbatimEnd = this.items.length;
  }

  add(item: Exclude<Item, string>, marks: Marks = 0): void {
    this.addCaption();
    if (marks && this.isLabel) this.addText("");
    this.setMarks(marks);
    this.sendText(true);
    this.sendBlocks();
    this.items.push(item);
  }

  /** Whether this text would run on from the word or number that the line ends in. */
  continuesWord(text: string, marks: Marks): boolean {
    return this.text !== "" && marks === this.marks && /^[\p{L}\p{N}]{2}/u.test(this.lastCharacter + text.charAt(0));
  }

  /** Adds a whole block of an earlier walk's items, and returns its new index. */
  reuse(earlier: Packed[], from: number, count: number): number {
    this.flush();
    this.sendBlocks();
    const [at, run] = [this.items.length, this.reusedRuns.at(-1)];
    if (run && run.at + run.count === at && run.from + run.count === from) run.count += count;
    else this.reusedRuns.push({ at, from, count });
    for (let next = from; next < from + count; next++) this.items.push(earlier[next] as Packed);
    return at;
  }

  breakLine(): void {
    this.flush();
    if (this.isInLine()) this.items.push(BREAK);
  }

  open(block: Block): void {
    this.flush(block.kind === "inline");
    this.unsent.push(block);
    // An empty cell still holds its column, and an empty row counts among those that a cell spans.
    if (block.kind === "cell" || block.kind === "row" || block.kind === "mark" || block.kind === "inline")
      this.sendBlocks();
  }

  close(): void {
    this.flush();
    if (!this.unsent.pop()) this.items.push(CLOSE);
    else if (this.unsent.length === 0) this.breakLine();
  }

  flush(beforeItem = false): void {
    this.setMarks(0);
    this.sendText(beforeItem);
  }

  private addCaption(): void {
    const { caption } = this;
    this.caption = "";
    if (caption) this.addText(`${GAP}(${caption})${GAP}`);
  }

  /** Signs close before the spaces that the text ends in, and open after them. */
  private setMarks(marks: Marks): void {
    if (marks === this.marks) return;
    const [was, now] = [signsOf(this.marks), signsOf(marks)];
    while (was.length > 0 && was[0] === now[0]) for (const signs of [was, now]) signs.shift();
    let end = this.text.length;
    while (end > 0 && /[^\S\f]/.test(this.text.charAt(end - 1))) end--;
    const written = (signs: string[]): string => (signs.length > 0 ? MARK + signs.join("") + MARK : "");
    this.text = this.text.slice(0, end) + written(was.reverse()) + this.text.slice(end) + written(now);
    this.marks = marks;
  }

  /** White space alone is kept only where it separates two things on a line. */
  private sendText(beforeItem: boolean): void {
    const text = this.text;
    this.text = "";
    if (!text || (!/\S/.test(text) && !(this.isInLine() || (beforeItem && text.startsWith("  "))))) return;
    this.sendBlocks();
    this.items.push(this.isLabel ? { label: text.toWellFormed() } : text.toWellFormed());
  }

  /** Whether anything is on the line so far. */
  isInLine(): boolean {
    if (/\S/.test(this.text)) return true;
    const last = this.items.at(-1);
    const isContent = typeof last === "string" || (typeof last === "object" && !("open" in last));
    return this.unsent.length === 0 && (isContent || this.verbatimEnd === this.items.length);
  }

  private sendBlocks(): void {
    if (this.unsent.length === 0) return;
    for (const block of this.unsent) this.items.push(opening(block));
    this.unsent = [];
  }
}
