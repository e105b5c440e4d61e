import type { Block, Item } from "../protocol.gen.ts";

/** Builds the page model's items. Neighbouring text is joined, and a block that holds nothing is never sent. */
export class Stream {
  readonly items: Item[] = [];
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

  add(item: Item): void {
    this.flush(true);
    this.sendBlocks();
    this.items.push(item);
  }

  breakLine(): void {
    this.flush();
    if (this.isInLine()) this.items.push("break");
  }

  open(block: Block): void {
    this.flush(block.kind === "inline");
    this.unsent.push(block);
    // An empty cell still holds its column.
    if (block.kind === "cell" || block.kind === "mark" || block.kind === "inline") this.sendBlocks();
  }

  close(): void {
    this.flush();
    if (!this.unsent.pop()) this.items.push("close");
    else if (this.unsent.length === 0) this.breakLine();
  }

  /** White space alone is kept only where it parts two things on a line. */
  flush(beforeItem = false): void {
    const text = this.text;
    this.text = "";
    if (!text || (!/\S/.test(text) && !(this.isInLine() || (beforeItem && text.startsWith("  "))))) return;
    this.sendBlocks();
    this.items.push(this.isLabel ? { label: text.toWellFormed() } : { text: text.toWellFormed() });
  }

  private isInLine(): boolean {
    const last = this.items.at(-1);
    return this.unsent.length === 0 && typeof last === "object" && !("open" in last);
  }

  private sendBlocks(): void {
    for (const block of this.unsent) this.items.push({ open: block });
    this.unsent = [];
  }
}
