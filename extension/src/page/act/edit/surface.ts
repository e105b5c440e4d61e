// What editing needs of any kind of editor.
import type { Document as Content, RangeSelected } from "../../../shared/protocol.gen.ts";

export interface Surface {
  /** The elements that take its input. */
  hosts(): Element[];
  read(): Content;
  /** The text as it is now, if that can be had without moving the caret. */
  peek(): string | undefined;
  select(start: number, end: number): Promise<RangeSelected>;
  clearBlockStyle?(): Promise<void>;
  /** False if it was interrupted. */
  paste(text: string, html: string | null): Promise<boolean>;
}

export const plainContent = (text: string): Content => ({
  text,
  coverage: "whole",
  spans: [],
  part: null,
  has_spare_line: false,
});
