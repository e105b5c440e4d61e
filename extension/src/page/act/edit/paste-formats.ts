// The form in which lines of plain text are pasted into a rich editor, so that each becomes a paragraph as it is.
import type { Formats } from "../../../shared/probe.ts";
import { matches } from "../../dom/dom.ts";

export function formatsForLines(host: Element, text: string): Formats {
  const plain: Formats[number] = ["text/plain", text];
  if (isInCode()) return [plain];
  const lines = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").split("\n");
  // ProseMirror drops the empty lines of plain text. The attribute has it keep spaces, and apply no Markdown rules.
  const slice: Formats[number] = ["text/html", lines.map((line) => `<p data-pm-slice="1 1 []">${line}</p>`).join("")];
  // BlockNote, which is built on it, drops the empty paragraphs of any HTML but its own.
  if (matches(host, ".bn-editor")) return [slice, ["blocknote/html", lines.map(blockNoteBlock).join("")]];
  if (matches(host, ".ProseMirror")) return [slice];
  // Trix puts empty lines around each pasted paragraph.
  if (matches(host, "trix-editor")) return [plain];
  // An editor that keeps white space holds text, and one that collapses it holds HTML.
  if (getComputedStyle(host).whiteSpaceCollapse !== "collapse" || text.includes("\t")) return [plain];
  const paragraph = (line: string): string => `<p>${line.replace(/^ | $|(?<= ) /g, "&nbsp;")}</p>`;
  return [["text/html", lines.map(paragraph).join("")], plain];
}

const blockNoteBlock = (line: string): string =>
  `<div data-node-type="blockContainer" data-pm-slice="2 2 []"><div data-content-type="paragraph"><p class="bn-inline-content">${line}</p></div></div>`;

export function isInCode(): boolean {
  const node = getSelection()?.anchorNode;
  return Boolean((node instanceof Element ? node : node?.parentElement)?.closest("pre"));
}
