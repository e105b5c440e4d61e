// The page model's items, in the packed form that is sent to the host.
import type { Block, BlockKind, Item, Packed } from "../../shared/protocol.gen.ts";

// The numbers that stand for the commonest items, as the protocol crate's `packed.rs` reads them.
const CLOSE = 0;
const BREAK = 1;
const KINDS: BlockKind[] = ["plain", "list", "item", "table", "row", "cell", "code", "quote"];

function opening(block: Block): Packed {
  const kind = block.number === undefined && !block.markup ? KINDS.indexOf(block.kind) : -1;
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
  private isLabel = false;

  addText(text: string, isLabel = false): void {
    if (isLabel !== this.isLabel) this.flush();
    this.isLabel = isLabel;
    this.text += text;
    this.characters += text.length;
  }

  add(item: Exclude<Item, string>): void {
    this.flush(true);
    this.sendBlocks();
    this.items.push(item);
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
    // An empty cell still holds its column.
    if (block.kind === "cell" || block.kind === "mark" || block.kind === "inline") this.sendBlocks();
  }

  close(): void {
    this.flush();
    if (!this.unsent.pop()) this.items.push(CLOSE);
    else if (this.unsent.length === 0) this.breakLine();
  }

  /** White space alone is kept only where it separates two things on a line. */
  flush(beforeItem = false): void {
    const text = this.text;
    this.text = "";
    if (!text || (!/\S/.test(text) && !(this.isInLine() || (beforeItem && text.startsWith("  "))))) return;
    this.sendBlocks();
    this.items.push(this.isLabel ? { label: text.toWellFormed() } : text.toWellFormed());
  }

  private isInLine(): boolean {
    const last = this.items.at(-1);
    const isContent = typeof last === "string" || (typeof last === "object" && !("open" in last));
    return this.unsent.length === 0 && isContent;
  }

  private sendBlocks(): void {
    if (this.unsent.length === 0) return;
    for (const block of this.unsent) this.items.push(opening(block));
    this.unsent = [];
  }
}
