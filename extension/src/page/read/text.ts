// Writes the text that a walk meets, as a person sees it, and counts what nobody can see.
import { markUncacheable } from "../dom/cacheability.ts";
import type { Pseudo } from "../dom/counters.ts";
import { boxOf, matches } from "../dom/dom.ts";
import { generatedText } from "../dom/generated.ts";
import { nodeOf } from "../dom/nodes.ts";
import { marksOf, standApart } from "../dom/text-marks.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { isTextVisible, visibilityIn } from "../dom/visibility.ts";
import type { Context } from "./context.ts";
import { CoveredText } from "./covered-text.ts";
import { DayColumns } from "./day-columns.ts";
import { GAP, type Stream } from "./stream.ts";

/** The host's note on a partial read states this. */
const MAX_CHARACTERS = 8_000_000;
const ENDS_WORD = /[\p{L}\p{N}]$/u;
/** White space that would be lost if each run of it were one space. */
const HAS_LAYOUT = /^[ \u00a0]|\t|[ \u00a0]{2}/;
/** Bullets, separators and a dropdown's arrow. */
const DECORATION = /^[\s•◦▪‣·|/\\‹›«»▸▹▶►▾▿⌄¶_\p{Default_Ignorable_Code_Point}]*$/u;

/** An element whose texts are being written. */
export type Parent = {
  element: Element;
  style: CSSStyleDeclaration;
  context: Context;
  isVisible: boolean;
  box?: DOMRect;
  /** Whether its text can be seen, unless something covers it. */
  shows?: boolean;
};

export class TextWriter {
  /** How many passages were left out as hidden, and how many as yet to fade in. */
  hidden = 0;
  faded = 0;
  isFull = false;
  readonly days = new DayColumns();
  readonly covers = new CoveredText();
  private isInHiddenText = false;
  private last: Text | undefined;
  private readonly fading = new Set<Element>();

  constructor(
    private readonly stream: Stream,
    private readonly options: { hidden_text: boolean; markup: boolean },
    private readonly covered: ReadonlySet<Text>,
  ) {}

  /** Hidden text after this is another passage. */
  endPassage(): void {
    this.isInHiddenText = false;
  }

  add(text: Text, parent: Parent): void {
    const { data } = text;
    const { element, context } = parent;
    if (!/\S/.test(data)) {
      if (parent.isVisible) this.write(data, parent);
      return;
    }
    const shows = parent.isVisible && this.shows(text, parent);
    if (shows) {
      const mayJoin = !context.isInEditor && this.stream.continuesWord(data, context.marks);
      if (mayJoin && this.last && standApart(this.last, text)) this.stream.addText(GAP, context.isLabel);
      this.last = text;
      this.write(data, parent);
      this.days.addText(data, element);
    } else if (this.mayFadeIn(parent) || !parent.isVisible) {
      return;
    } else {
      markUncacheable();
      if (!this.isInHiddenText && !context.isLabel) this.hidden++;
    }
    this.isInHiddenText = !shows;
  }

  /** `style` is the pseudo-element's. */
  addGenerated(element: Element, pseudo: Pseudo, style: CSSStyleDeclaration, context: Context): void {
    this.covers.addBox(element, style, pseudo);
    const text = generatedText(element, pseudo, style);
    // A copy of the element's own text is drawn for an effect.
    if (DECORATION.test(text) || (style.position === "absolute" && text.trim() === element.textContent.trim())) return;
    const visibility = visibilityIn(element, style, context.visibility, "inline");
    if (!this.options.hidden_text && !isTextVisible(undefined, element, style, visibility)) return;
    const isApart = (side: "Left" | "Right", isWord: boolean): boolean =>
      isWord ||
      style.display !== "inline" ||
      parseFloat(style[`margin${side}`]) + parseFloat(style[`padding${side}`]) > 1;
    const before = isApart("Left", this.stream.continuesWord(text, context.marks)) ? GAP : "";
    const after = isApart("Right", ENDS_WORD.test(text)) ? GAP : "";
    const marks = context.marks | marksOf(element, style, "block", "");
    this.stream.addText(before + this.fitting(text.replace(/\s/g, " ")) + after, context.isLabel, marks);
  }

  private shows(text: Text, parent: Parent): boolean {
    const { element, style, context } = parent;
    if (this.options.hidden_text || context.isInCanvas) return true;
    parent.box ??= boxOf(element);
    // A shape may cut away one of an element's texts, and leave the next.
    if (parent.shows === undefined || context.visibility.clips)
      parent.shows = isTextVisible(text, element, style, context.visibility, parent.box);
    if (parent.shows && !context.isInEditor) this.covers.addText(text, parent.box);
    return parent.shows && !this.covered.has(text);
  }

  /** A section that keeps its place in the page while it is transparent is mostly revealed by a scroll. */
  private mayFadeIn({ element, isVisible, context }: Parent): boolean {
    if (isVisible && context.visibility.opacity > 0.01) return false;
    const isUnseen = (outer: Element): boolean => {
      const { opacity, visibility } = getComputedStyle(outer);
      return Number(opacity) <= 0.01 || visibility !== "visible";
    };
    const { top, bottom } = boxOf(element);
    const mayWait = top >= innerHeight * 0.75 || bottom <= 0 || document.hidden;
    const section = mayWait ? selfAndAncestors(element).findLast(isUnseen) : undefined;
    if (!section || matches(section, "tr *,button *,a *")) return false;
    const { position, display } = getComputedStyle(section);
    if (/absolute|fixed/.test(position) || display === "inline" || boxOf(section).height < 10) return false;
    markUncacheable();
    this.faded = this.fading.add(section).size;
    return true;
  }

  private write(data: string, { element, style, context }: Parent): void {
    const { stream } = this;
    const text = this.fitting(data);
    const isSpecial = text.includes("\n") || HAS_LAYOUT.test(text);
    const collapse = isSpecial ? style.whiteSpaceCollapse : "collapse";
    const hasFixedSpaces = isSpecial && text.includes("\u00a0\u00a0") && /mono|courier|consol/i.test(style.fontFamily);
    // The host keeps the lines and spaces of a block of code, but writes a table's row as one line.
    if ((collapse === "collapse" && !hasFixedSpaces) || matches(element, ":is(pre,pre *):not(td *)")) {
      stream.addText(text, context.isLabel, context.marks);
      return;
    }
    const keepsSpaces = collapse !== "preserve-breaks" && !context.isLabel && !this.options.markup;
    for (const [number, line] of (collapse === "collapse"
      ? [text.replace(/[ \n\t]+/g, " ")]
      : text.split("\n")
    ).entries()) {
      if (number > 0) stream.breakLine();
      const hasLayout = HAS_LAYOUT.test(stream.isInLine() ? line.replace(/^ (?=\S|$)/, "") : line);
      if (keepsSpaces && hasLayout) stream.addVerbatim(line, nodeOf(element), context.marks);
      else stream.addText(line, context.isLabel, context.marks);
    }
  }

  private fitting(text: string): string {
    const room = MAX_CHARACTERS - this.stream.characters;
    this.isFull ||= text.length > room;
    return text.slice(0, Math.max(room, 0));
  }
}
