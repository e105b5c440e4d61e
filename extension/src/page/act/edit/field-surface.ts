// An input or a textarea, whose value is all that it holds.
import { CommandError } from "../../../shared/commands.ts";
import type { Document as Content, RangeSelected } from "../../../shared/protocol.gen.ts";
import { isProtected } from "../../privacy/protected-fields.ts";
import type { TextField } from "../fields.ts";
import { offerPaste, pasteByDefault } from "./paste.ts";
import { plainContent, type Surface } from "./surface.ts";

export class FieldSurface implements Surface {
  constructor(private readonly field: TextField) {}

  hosts(): Element[] {
    return [this.field];
  }

  read(): Content {
    if (!this.field.isConnected) throw new CommandError("gone");
    return plainContent(this.peek());
  }

  peek(): string {
    return isProtected(this.field) ? "" : this.field.value.toWellFormed();
  }

  async select(start: number, end: number): Promise<RangeSelected> {
    if (this.field.selectionStart !== null) {
      this.field.setSelectionRange(start, end);
      return "done";
    }
    // Email and number inputs have no selection range, but the caret can be moved through them.
    const selection = getSelection();
    this.field.select();
    selection?.modify("move", "backward", "documentboundary");
    for (let at = 0; at < end; at++) selection?.modify(at < start ? "move" : "extend", "forward", "character");
    return "done";
  }

  async paste(text: string): Promise<boolean> {
    if (!offerPaste([["text/plain", text]])) pasteByDefault([["text/plain", text]]);
    return true;
  }
}
