// An editor that keeps its text to itself. Its caret is moved by keys, and a copy tells where that has got to.
import { CommandError } from "../../../shared/commands.ts";
import { type LineAndColumn, PROBE } from "../../../shared/probe.ts";
import type { Document as Content, RangeSelected } from "../../../shared/protocol.gen.ts";
import { wholeText, withLineFeeds } from "../../dom/editors/content.ts";
import type { VirtualEditor } from "../../dom/editors/kinds.ts";
import { expectIdleWork } from "../../settle/watch.ts";
import { isTextField } from "../fields.ts";
import { offerCopy, selectedFormats } from "./copy.ts";
import { goToEdge, press, SHIFT, selectAll } from "./keys.ts";
import { offerPaste, pasteByDefault } from "./paste.ts";
import { seek } from "./seek.ts";
import { plainContent, type Surface } from "./surface.ts";

export class CodeSurface implements Surface {
  /** As last read. */
  private text: string | undefined;
  /** What is selected beyond the range that was asked for, on each side. */
  private surplus = ["", ""];
  private hasSelected = false;
  /** Where the last edit ended. */
  private caret: number | undefined;

  constructor(
    private readonly input: Element,
    private readonly editor: VirtualEditor,
    private readonly maySelect: boolean,
  ) {}

  hosts(): Element[] {
    return [this.input];
  }

  read(): Content {
    if (!this.input.isConnected) throw new CommandError("gone");
    this.text = this.peek();
    if (this.text !== undefined) return plainContent(this.text);
    const unread = (coverage: Content["coverage"]): Content => ({ ...plainContent(""), coverage });
    if (!this.maySelect || this.editor.kind !== "code" || !selectAll()) return unread("unknown");
    const formats = offerCopy("copy");
    if (!formats) return unread("selectable");
    this.text = withLineFeeds(new Map(formats).get("text/plain") ?? "");
    // With nothing to select, an editor copies its one empty line, and a line break with it.
    if (this.text === "\n" && !this.hasSelection()) this.text = "";
    // The user's next key would replace everything.
    if (this.caret === undefined) press("ArrowLeft");
    else this.moveCaret(this.text, Math.min(this.caret, this.text.length));
    return plainContent(this.text);
  }

  peek(): string | undefined {
    return this.editor.kind === "code" && this.editor.lines ? wholeText(this.editor.root) : undefined;
  }

  async select(start: number, end: number): Promise<RangeSelected> {
    if (this.hasSelected) {
      this.caret = undefined;
      this.read();
    }
    const text = this.peek() ?? this.text;
    expectIdleWork();
    this.surplus = ["", ""];
    this.hasSelected = true;
    this.caret = start;
    if (text === undefined) return (start === 0 ? selectAll() : goToEdge("end")) ? "done" : "refused";
    if (start === 0 && end === text.length) return text === "" || selectAll() ? "done" : "refused";
    if (this.selectByApi(text, start, end)) return "done";
    const from = this.moveCaret(text, start);
    const measure = (): number => from + copiedText().length;
    const to = end > from ? seek({ text, from, goal: end, modifiers: SHIFT, measure, orElse: "after" }) : from;
    const isRight = from <= start && to >= end && (to === from || copiedText() === text.slice(from, to));
    if (!isRight && !selectAll()) return "refused";
    this.surplus = isRight ? [text.slice(from, start), text.slice(end, to)] : [text.slice(0, start), text.slice(end)];
    return this.surplus.join("") === "" ? "done" : "widened";
  }

  async paste(text: string): Promise<boolean> {
    if (!this.hasSelected && this.editor.kind === "code" && this.hasSelection()) press("ArrowRight");
    if (this.editor.kind === "code") expectIdleWork();
    const content = this.surplus.join(text);
    if (!offerPaste([["text/plain", content]])) pasteByDefault([["text/plain", content]]);
    if (this.caret !== undefined) this.caret += text.length;
    return true;
  }

  private selectByApi(text: string, start: number, end: number): boolean {
    const placeOf = (offset: number): LineAndColumn => {
      const lines = text.slice(0, offset).split("\n");
      return [lines.length - 1, lines.at(-1)?.length ?? 0];
    };
    const detail = JSON.stringify([start, end].map(placeOf));
    return !this.editor.root.dispatchEvent(new CustomEvent(PROBE.select, { detail, cancelable: true, composed: true }));
  }

  /** Each of these editors mirrors its selection in its input. */
  private hasSelection(): boolean {
    const { input } = this;
    const mirror = isTextField(input) ? input : (input as { editContext?: HTMLTextAreaElement }).editContext;
    return mirror ? mirror.selectionStart !== mirror.selectionEnd : getSelection()?.isCollapsed === false;
  }

  /** Returns where the caret got to, which is at the goal or before it. */
  private moveCaret(text: string, goal: number): number {
    const isNearEnd = goal > text.length / 2;
    // Selecting everything also closes a list of suggestions, which would take the arrow keys.
    selectAll();
    goToEdge(isNearEnd ? "end" : "start");
    // Towards the far edge, so that the selection is never empty: an editor would copy the whole line for that.
    const measure = (): number => {
      goToEdge(isNearEnd ? "start" : "end", SHIFT);
      const { length } = copiedText();
      press(isNearEnd ? "ArrowRight" : "ArrowLeft");
      return isNearEnd ? length : text.length - length;
    };
    return seek({ text, from: isNearEnd ? text.length : 0, goal, modifiers: 0, measure, orElse: "before" });
  }
}

const copiedText = (): string => withLineFeeds(new Map(offerCopy("copy") ?? selectedFormats()).get("text/plain") ?? "");
