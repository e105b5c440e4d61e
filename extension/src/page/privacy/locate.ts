// Finds masked passages among the pieces of drawn text, however they are split, spaced and cased.
import type { Passage } from "../../shared/protocol.gen.ts";
import type { Piece } from "./drawn-text.ts";

/** Characters of a piece. */
export type Part = { piece: Piece; from: number; to: number };

const UNSEEN = /[\s\p{Cc}\p{Default_Ignorable_Code_Point}]/gu;
const SEEN = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]+/gu;
/** Text that a read leaves out, such as a line number or a hidden double, may stand between a passage's pieces. */
const MAX_SKIPPED_PIECES = 12;
/** A shorter passage could be put together from pieces by chance. */
const MIN_SCATTERED = 12;

/** Only ASCII changes its case, so that no length does. */
const folded = (text: string): string => text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
export const bare = (text: string): string => folded(text.replace(UNSEEN, ""));

/** Pieces as one string, without white space. */
export class Joined {
  readonly text: string;
  private readonly pieces: Piece[] = [];
  /** Where each piece begins in `text`, and where the last one ends. */
  private readonly starts = [0];

  constructor(pieces: Piece[]) {
    let text = "";
    for (const piece of pieces) {
      const own = bare(piece.text);
      if (!own) continue;
      text += own;
      this.pieces.push(piece);
      this.starts.push(text.length);
    }
    this.text = text;
  }

  /** The parts of each place where the passage is drawn. */
  find({ text, shown_in }: Passage): Part[][] {
    const passage = bare(text);
    const ordinary = shown_in.map(([before, after]) => [bare(before), bare(after)] as const);
    const isOrdinary = (at: number): boolean =>
      ordinary.some(
        ([before, after]) => this.text.endsWith(before, at) && this.text.startsWith(after, at + passage.length),
      );
    const places = placesOf(passage, this.text);
    const found = places.filter((at) => !isOrdinary(at)).map((at) => this.parts(at, at + passage.length));
    if (passage.length < MIN_SCATTERED) return found;
    found.push(...this.scattered(passage));
    return places.length > 0 || found.length > 0 ? found : this.fragments(passage);
  }

  /** The pieces that are nothing but a stretch of a passage, the rest of which is drawn elsewhere or not at all. */
  private fragments(passage: string): Part[][] {
    const parts = this.pieces.flatMap((_, index) => {
      const [from, to] = [this.startOf(index), this.startOf(index + 1)];
      const fits = to - from >= MIN_SCATTERED && to - from < passage.length;
      return fits && passage.includes(this.text.slice(from, to)) ? this.parts(from, to) : [];
    });
    return parts.length > 0 ? [parts] : [];
  }

  parts(from: number, to: number): Part[] {
    const parts: Part[] = [];
    for (let index = this.pieceAt(from); this.startOf(index) < to; index++) {
      const [piece, start] = [this.pieces[index] as Piece, this.startOf(index)];
      const last = Math.min(to, this.startOf(index + 1)) - start - 1;
      parts.push({ piece, from: offsetIn(piece, Math.max(from - start, 0)), to: offsetIn(piece, last) + 1 });
    }
    return parts;
  }

  /** Where it begins at the end of a piece, and goes on in later ones with others between. */
  private scattered(passage: string): Part[][] {
    const found: Part[][] = [];
    for (const at of placesOf(passage.charAt(0), this.text)) {
      const isAlone = this.text[at + 1] !== passage[1];
      if ((isAlone && this.startOf(this.pieceAt(at) + 1) !== at + 1) || this.text.startsWith(passage, at)) continue;
      const runs: [number, number][] = [];
      let [index, from, done, skipped] = [this.pieceAt(at), at, 0, 0];
      while (done < passage.length && index < this.pieces.length && skipped <= MAX_SKIPPED_PIECES) {
        const length = Math.min(this.startOf(index + 1) - from, passage.length - done);
        if (this.text.startsWith(passage.slice(done, done + length), from)) {
          runs.push([from, from + length]);
          [done, skipped] = [done + length, 0];
        } else if (done === 0) break;
        else skipped++;
        from = this.startOf(++index);
      }
      if (done === passage.length) found.push(runs.flatMap(([from, to]) => this.parts(from, to)));
    }
    return found;
  }

  private startOf(index: number): number {
    return this.starts[index] ?? this.text.length;
  }

  private pieceAt(at: number): number {
    let [low, high] = [0, this.pieces.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= at) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

export function placesOf(part: string, text: string): number[] {
  const places: number[] = [];
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + part.length)) places.push(at);
  return places;
}

/** Where the character that has `seen` others before it is in the piece's own text. */
function offsetIn({ text }: Piece, seen: number): number {
  let left = seen;
  for (const { 0: run, index } of text.matchAll(SEEN)) {
    if (left < run.length) return index + left;
    left -= run.length;
  }
  return text.length - 1;
}
