// Finds what a screenshot must not show: private fields, masked passages, and frames that were not read.
import { UNIVER_GRID } from "../../shared/probe.ts";
import type { Passage, ScriptCommands } from "../../shared/protocol.gen.ts";
import { matches, queryAll } from "../dom/dom.ts";
import { drawnText, wholeText } from "../dom/editors/content.ts";
import { type VirtualEditor, virtualEditorOf } from "../dom/editors/kinds.ts";
import { nodeOf } from "../dom/nodes.ts";
import { isRendered } from "../dom/tree.ts";
import { fieldValue } from "../dom/values.ts";
import { piecesIn } from "./drawn-text.ts";
import { bare, Joined, type Part, placesOf } from "./locate.ts";
import { isProtected } from "./protected-fields.ts";

const TYPED_INTO =
  "textarea,select,[contenteditable],input:not([type=checkbox],[type=radio],[type=submit],[type=button])";
const EDITOR_INPUTS = "textarea,.native-edit-context,.cm-content,.CodeMirror-code";
/** An editor may wrap a passage so that a line has only a character or two of it, but such a line fits anywhere. */
const MIN_LINE_IN_PASSAGE = 4;

export type Privacy = ScriptCommands["Cover"]["params"];
/** One private thing, in the parts that draw it. */
export type Thing = Part[];

const whole = (parent: Element): Thing => [{ piece: { text: "", parent }, from: 0, to: 0 }];

export function findPrivate({ passages, values, frames }: Privacy, trees: (Document | ShadowRoot)[]): Thing[] {
  const all = (selector: string): Element[] => trees.flatMap((root) => [...root.querySelectorAll(selector)]);
  const isPrivate = (field: Element): boolean =>
    isProtected(field) ? Boolean((field as HTMLInputElement).value) : values && fieldValue(field) !== "";
  const isUnread = (frame: Element): boolean => frame.clientWidth > 1 && !frames.includes(nodeOf(frame));
  const embeds = document.contentType.includes("html") ? "iframe,frame,object,embed" : "iframe,frame";
  const inputs = values || passages.length > 0 ? all(EDITOR_INPUTS) : [];
  const editors = inputs.flatMap((input) => virtualEditorOf(input) ?? []).filter(({ lines }) => lines);
  const elements = [
    ...all(TYPED_INTO).filter((field) => isRendered(field) && isPrivate(field)),
    ...all(embeds).filter((frame) => isRendered(frame) && isUnread(frame)),
    ...(values ? editors.map(({ root }) => root) : []),
  ];
  if (passages.length === 0) return elements.map(whole);
  const page = new Joined(piecesIn(document.documentElement));
  const isPrivateSheet = (grid: Element): boolean => maskedIn(bare(wholeText(grid) ?? ""), passages).length > 0;
  return [
    ...[...elements, ...all(UNIVER_GRID).filter(isPrivateSheet)].map(whole),
    ...passages.flatMap((passage) => page.find(passage)),
    ...editors.flatMap((editor) => inEditor(editor, passages)),
  ];
}

function maskedIn(text: string, passages: Passage[]): [number, number][] {
  const texts = passages.map((passage) => bare(passage.text));
  return texts.flatMap((part) => placesOf(part, text).map((at): [number, number] => [at, at + part.length]));
}

/** An editor draws only some of its lines, wrapped and in any order, so each is looked up in its whole text. */
function inEditor(editor: VirtualEditor, passages: Passage[]): Thing[] {
  const drawn = drawnText(editor);
  const text = bare(wholeText(editor.root) ?? drawn);
  const masked = maskedIn(text, passages);
  if (masked.length === 0) return [];
  // It draws on a canvas.
  if (drawn === "") return [whole(editor.root)];
  const inOrder = placesOf(bare(drawn), text);
  const lines = queryAll(editor.root, editor.lines ?? "")
    .map((line) => ({
      line: new Joined(piecesIn(line)),
      top: line.getBoundingClientRect().top,
      isSticky: matches(line, ".sticky-widget *"),
    }))
    .sort((one, other) => one.top - other.top);
  let before = 0;
  const placed = lines.map(({ line, isSticky }) => {
    const expected = isSticky ? [] : inOrder.map((at) => at + before).filter((at) => text.startsWith(line.text, at));
    if (!isSticky) before += line.text.length;
    const isFound = expected.length > 0 || line.text.length < MIN_LINE_IN_PASSAGE;
    return { line, places: isFound ? expected : placesOf(line.text, text) };
  });
  const things = masked.map(([from, to]) =>
    placed.flatMap(({ line, places }) =>
      places
        .filter((at) => at < to && at + line.text.length > from)
        .flatMap((at) => line.parts(Math.max(from - at, 0), Math.min(to - at, line.text.length))),
    ),
  );
  return [...things.filter((thing) => thing.length > 0), ...queryAll(editor.root, ".minimap").map(whole)];
}
