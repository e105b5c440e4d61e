// Rich text that is all in the page. The DOM's selection is the editor's, and a paste is how lines get into its model.
import { CommandError } from "../../../shared/commands.ts";
import type { Formats } from "../../../shared/probe.ts";
import type { Document as Content, RangeSelected } from "../../../shared/protocol.gen.ts";
import { hasDescendant, matches, queryAll } from "../../dom/dom.ts";
import { type Place, RichText } from "../../dom/editors/rich-text.ts";
import { isEditor } from "../../dom/roles.ts";
import { nextTask } from "../../dom/scheduling.ts";
import { focusedElement, selfAndAncestors } from "../../dom/tree.ts";
import { visibilityOf } from "../../dom/visibility.ts";
import { announceSelection, moveFocus } from "../focus.ts";
import { edit, offerKey } from "../synthesize.ts";
import { offerPaste, offerPasteAsInput, pasteByDefault } from "./clipboard.ts";
import { watchFocus } from "./key-guard.ts";
import { namedKey, SHIFT } from "./keys.ts";
import type { Surface } from "./surface.ts";

const BLOCKS = "p,div,li,h1,h2,h3,h4,h5,h6,table,pre,blockquote,hr";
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
      const [from, to] = [text.placeOf(start, start === end ? "before" : "after"), text.placeOf(end, "before")];
      if (!from || !to) return "refused";
      const host = this.hosts().find((host) => host.contains(from[0]) && host.contains(to[0]));
      if (!host) return "refused";
      if (isEditor(host)) moveFocus(host);
      selection.setBaseAndExtent(...from, ...to);
      announceSelection();
      await nextTask();
      if (isSelected(from, to)) return "done";
    }
    return "refused";
  }

  async paste(text: string, html: string | null): Promise<boolean> {
    if (html === null && this.takesEnter()) return this.typeLines(text, 0);
    const formats = this.formatsFor(text, html);
    const focused = focusedElement();
    if (offerPaste(formats)) return true;
    // An editor may move the focus to an element of its own, let the browser paste there, and take it from there.
    if (html !== null || focusedElement() !== focused) pasteByDefault(formats);
    // Enter alone may send a message.
    else if (!offerPasteAsInput(formats)) return this.typeLines(text, SHIFT);
    return true;
  }

  private formatsFor(text: string, html: string | null): Formats {
    if (html !== null)
      return [
        ["text/html", html],
        ["text/plain", text],
      ];
    // ProseMirror drops the empty lines of plain text, and some editors built on it read that as Markdown.
    if (!matches(this.host, ".ProseMirror") || isInCode()) return [["text/plain", text]];
    const paragraphs = text
      .split("\n")
      .map((line) => Object.assign(document.createElement("p"), { textContent: line }));
    paragraphs[0]?.setAttribute("data-pm-slice", "1 1 []");
    return [["text/html", paragraphs.map((paragraph) => paragraph.outerHTML).join("")]];
  }

  /** In a document whose blocks are each editable on their own, Enter starts the next. */
  private takesEnter(): boolean {
    const hasSiblings = (this.host.parentElement?.querySelectorAll(":scope>[contenteditable]").length ?? 0) > 1;
    return this.isOneBlock && matches(this.host, PARAGRAPHS) && (hasSiblings || matches(this.host, "[role=document]"));
  }

  /** The page is offered each line break as a key, which is where an editor that takes no paste makes its blocks. */
  private async typeLines(text: string, modifiers: number): Promise<boolean> {
    const interruption = watchFocus(() => this.hosts());
    for (const [index, line] of text.split("\n").entries()) {
      if (interruption()) return false;
      if (index > 0) {
        const hasBlocks = hasDescendant(this.host, BLOCKS) && !isInCode();
        offerKey(namedKey("Enter"), modifiers, () => edit(hasBlocks ? "insertParagraph" : "insertLineBreak"));
        await nextTask();
        if (this.takesEnter()) await nextTask();
        if (interruption()) return false;
      }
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

function isInCode(): boolean {
  const node = getSelection()?.anchorNode;
  return Boolean((node instanceof Element ? node : node?.parentElement)?.closest("pre"));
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
