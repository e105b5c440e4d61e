// Rich text that is all in the page. The DOM's selection is the editor's, and a paste is how lines get into its model.
import { CommandError } from "../../../shared/commands.ts";
import type { Formats } from "../../../shared/probe.ts";
import type { Document as Content, RangeSelected } from "../../../shared/protocol.gen.ts";
import { hasDescendant, matches, queryAll } from "../../dom/dom.ts";
import { type Place, RichText } from "../../dom/editors/rich-text.ts";
import { isEditor } from "../../dom/roles.ts";
import { nextFrame, nextTask } from "../../dom/scheduling.ts";
import { selfAndAncestors } from "../../dom/tree.ts";
import { visibilityOf } from "../../dom/visibility.ts";
import { announceSelection, giveCaret, moveFocus } from "../focus.ts";
import { edit, offerKey } from "../synthesize.ts";
import { watchFocus } from "./key-guard.ts";
import { namedKey, SHIFT } from "./keys.ts";
import { offerPaste, offerPasteAsInput, pasteByDefault } from "./paste.ts";
import { formatsForLines, isInCode } from "./paste-formats.ts";
import { keepPlainSpaces } from "./spaces.ts";
import type { Surface } from "./surface.ts";

const BLOCKS = "p,div,li,h1,h2,h3,h4,h5,h6,table,pre,blockquote,hr";
const STYLED_BLOCKS = "h1,h2,h3,h4,h5,h6,li,pre,blockquote";
const PARAGRAPHS = "p,li,h1,h2,h3,h4,h5,h6,blockquote";
/** How far up the blocks may lie that a line break adds beside a block that is editable on its own. */
const SIBLING_LEVELS = 5;
const SELECT_ATTEMPTS = 3;

export class RichSurface implements Surface {
  /** The editor may be one block of many, each editable on its own. */
  private readonly isOneBlock: boolean;
  private readonly around: Element | undefined;
  private readonly earlierHosts: Set<Element>;

  constructor(
    private readonly host: Element,
    private readonly part: Element | undefined,
  ) {
    this.isOneBlock = isEditor(host) && !matches(host, "body") && !hasDescendant(host, BLOCKS);
    this.around = this.isOneBlock ? selfAndAncestors(host).slice(0, SIBLING_LEVELS).at(-1) : undefined;
    this.earlierHosts = new Set(this.hostsAround().filter((other) => other !== host));
  }

  read(): Content {
    const hosts = this.hosts();
    if (!hosts[0]) throw new CommandError("gone");
    const content = new RichText(hosts, visibilityOf(hosts[0]), this.part);
    const { text, spans, partRange } = content;
    const lastLine = text.endsWith("\n") ? content.placeOf(text.length, "after") : undefined;
    return {
      text,
      spans,
      coverage: "whole",
      part: partRange ?? (this.isOneBlock ? [0, text.length] : null),
      has_spare_line: lastLine !== undefined && !lastLine[0].contains(getSelection()?.anchorNode ?? null),
    };
  }

  peek(): string {
    return new RichText(this.hosts()).text;
  }

  /** An editor may put its own selection back, as some do just after they get the focus. */
  async select(start: number, end: number): Promise<RangeSelected> {
    const selection = getSelection();
    for (let attempt = 0; selection && attempt < SELECT_ATTEMPTS; attempt++) {
      const text = new RichText(this.hosts());
      const to = outsideAtoms(text.placeOf(end, "before"), "after", start === end);
      const from = start === end ? to : outsideAtoms(text.placeOf(start, "after"), "before", false);
      if (!from || !to) return "refused";
      const host = this.hosts().find((host) => host.contains(from[0]) && host.contains(to[0]));
      if (!host) return "refused";
      if (isEditor(host)) moveFocus(host);
      selection.setBaseAndExtent(...from, ...to);
      announceSelection();
      // Some editors look at the selection only after a key or a click.
      host.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true, key: "Shift", keyCode: 16 }));
      await nextTask();
      if (!isSelected(from, to)) continue;
      keepPlainSpaces(host);
      return "done";
    }
    return "refused";
  }

  /** An editor keeps the style of its first block when all is deleted, so a plain one is put first and deleted. */
  async clearBlockStyle(): Promise<void> {
    await nextTask();
    // Such a paragraph is what deleting leaves where a rule came last.
    const bare = this.host.querySelector(":empty:not(br)");
    if (bare && this.peek() === "") giveCaret(bare);
    if (!hasDescendant(this.host, STYLED_BLOCKS) || this.peek() !== "") return;
    if (offerPaste([["text/html", "<p>.</p><p>.</p>"]])) {
      await nextTask();
      await this.select(0, this.peek().length);
    }
    offerKey(namedKey("Backspace"), 0, () => edit("deleteContentBackward"));
    await nextTask();
  }

  async paste(text: string, html: string | null): Promise<boolean> {
    if (html === null && this.takesEnter()) return this.typeLines(text, () => this.pressEnter(0));
    // TinyMCE joins no pasted paragraph to the one that the caret is in, and Quill adds pasted words to a link.
    const typing = text.includes("\n") ? ".mce-content-body" : ".mce-content-body,.ql-editor";
    if (html === null && matches(this.host, typing)) return this.typeLines(text, () => this.breakLine());
    if (html !== null && /^<(p|h\d|table|pre|blockquote)\b/.test(html)) await this.leaveList();
    const formats: Formats =
      html === null
        ? formatsForLines(this.host, text)
        : [
            ["text/html", html],
            ["text/plain", text],
          ];
    const caret = getSelection()?.anchorNode;
    if (offerPaste(formats)) return true;
    // An editor may move the caret to an element of its own, let the browser paste there, and take it from there.
    if (html !== null || getSelection()?.anchorNode !== caret) pasteByDefault(formats);
    // Enter alone may send a message.
    else if (!offerPasteAsInput(formats)) return this.typeLines(text, () => this.pressEnter(SHIFT));
    return true;
  }

  /** In a document whose blocks are each editable on their own, Enter starts the next. */
  private takesEnter(): boolean {
    // VisualEditor joins the first pasted line to the paragraph before it, even after a line break.
    if (matches(this.host, ".ve-ce-documentNode,.ve-ce-attachedRootNode")) return true;
    const hasSiblings = (this.host.parentElement?.querySelectorAll(":scope>[contenteditable]").length ?? 0) > 1;
    return this.isOneBlock && matches(this.host, PARAGRAPHS) && (hasSiblings || matches(this.host, "[role=document]"));
  }

  /** A second line break in a row ends a list, or in some editors a Backspace does. */
  private async leaveList(): Promise<void> {
    const isInEmptyItem = (): boolean => {
      const node = getSelection()?.anchorNode;
      const item = (node instanceof Element ? node : node?.parentElement)?.closest("li");
      return Boolean(item && !/[^\s\ufeff]/.test(item.textContent ?? ""));
    };
    if (!isInEmptyItem()) return;
    // ProseMirror would take the break for Enter, which may send a message.
    if (matches(this.host, ".ProseMirror,.ql-editor,.public-DraftEditor-content")) offerKey(namedKey("Backspace"), 0);
    else this.breakLine();
    await nextFrame();
  }

  /** A key is where an editor that takes no paste makes its blocks. */
  private pressEnter(modifiers: number): void {
    offerKey(namedKey("Enter"), modifiers, () => this.breakLine());
  }

  private breakLine(): void {
    const holdsHtml = getComputedStyle(this.host).whiteSpaceCollapse === "collapse" && matches(this.host, "div");
    edit((!this.isOneBlock || holdsHtml) && !isInCode() ? "insertParagraph" : "insertLineBreak");
  }

  private async typeLines(text: string, breakLine: () => void): Promise<boolean> {
    const interruption = watchFocus(() => this.hosts());
    for (const [index, line] of text.split("\n").entries()) {
      if (index > 0) {
        if (interruption()) return false;
        breakLine();
        // The block that Enter makes gets the focus only once it is drawn.
        await (this.takesEnter() ? nextFrame() : nextTask());
      }
      if (interruption()) return false;
      if (line) edit("insertText", line);
    }
    return true;
  }

  /** The editor, and the blocks that have been added beside it since. */
  hosts(): Element[] {
    if (!this.around) return this.host.isConnected ? [this.host] : [];
    return this.hostsAround().filter((host) => !this.earlierHosts.has(host));
  }

  private hostsAround(): Element[] {
    const isText = (host: Element): boolean =>
      host === this.host || (isEditor(host) && host.checkVisibility({ opacityProperty: true }));
    const found = this.around ? queryAll(this.around, "[contenteditable]").filter(isText) : [];
    return this.host.isConnected && !found.includes(this.host) ? [this.host, ...found] : found;
  }
}

/** No caret stops in a mention. One at the end of a link goes after it, so that text does not join the link. */
function outsideAtoms(place: Place | undefined, side: "before" | "after", isCaret: boolean): Place | undefined {
  const parent = place?.[0].parentElement;
  if (!place || !parent) return place;
  const link = isCaret ? parent.closest("a") : null;
  const isAtEnd =
    link && place[0] instanceof Text && place[1] === place[0].length && link.textContent?.endsWith(place[0].data);
  const atom = parent.isContentEditable ? (isAtEnd ? link : null) : parent.closest("[contenteditable=false]");
  if (!atom?.parentElement?.isContentEditable) return place;
  return [atom.parentElement, [...atom.parentElement.childNodes].indexOf(atom) + (side === "after" ? 1 : 0)];
}

/** An editor may move an end of the selection, but not past any text. */
function isSelected(from: Place, to: Place): boolean {
  const selection = getSelection();
  if (!selection?.rangeCount || !from[0].isConnected || !to[0].isConnected) return false;
  const now = selection.getRangeAt(0);
  // A selection in a shadow tree shows here as a caret beside its host.
  if (now.startContainer.getRootNode() !== from[0].getRootNode()) return true;
  const isAt = (place: Place, node: Node, offset: number): boolean => {
    const between = new Range();
    between.setStart(...place);
    between.setEnd(...place);
    if (between.comparePoint(node, offset) < 0) between.setStart(node, offset);
    else between.setEnd(node, offset);
    return !/[^\ufeff\u200b\u2060]/.test(String(between));
  };
  return isAt(from, now.startContainer, now.startOffset) && isAt(to, now.endContainer, now.endOffset);
}
