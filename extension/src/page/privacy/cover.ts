// Covers private things in the page itself during a screenshot, so that a cover moves with what it hides.
// Animations and highlights change no attribute and add no node.
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { drawnText, wholeText } from "../dom/editors/content.ts";
import { virtualEditorOf } from "../dom/editors/kinds.ts";
import { nodeOf } from "../dom/nodes.ts";
import { nextFrame } from "../dom/scheduling.ts";
import { isRendered, roots, textNodesIn } from "../dom/tree.ts";
import { fieldValue } from "../dom/values.ts";
import { isProtected } from "./protected-fields.ts";

const NAME = "tabrein-cover";
const GREY = "#808080";
/** If the host never comes back, the user must not be left with covers. */
const EXPIRY_MS = 20_000;
const TYPED_INTO =
  "textarea,select,[contenteditable],input:not([type=checkbox],[type=radio],[type=submit],[type=button])";
const UNSEEN_CHARACTERS = /[\s\u00ad\u200b\u202a-\u202e\u2060-\u2069\ufeff]/;

let undo: (() => void)[] = [];
let screenshots = 0;

export async function cover({ texts, values, frames }: ScriptCommands["Cover"]["params"]): Promise<number> {
  screenshots++;
  const trees = [...roots()];
  const isPrivate = (field: Element): boolean => {
    if (isProtected(field)) return Boolean((field as HTMLInputElement).value);
    const value = `${fieldValue(field)}${field.getAttribute("placeholder") ?? ""}`;
    // An editor's text is in the page, where a passage can be covered alone.
    if (field.hasAttribute("contenteditable")) return values && fieldValue(field) !== "";
    return (values && fieldValue(field) !== "") || texts.some((text) => value.includes(text));
  };
  const fields = trees
    .flatMap((root) => [...root.querySelectorAll(TYPED_INTO)])
    .filter((field) => isRendered(field) && isPrivate(field));
  const inputs = trees.flatMap((root) => [...root.querySelectorAll("textarea,.native-edit-context")]);
  fields.push(...inputs.flatMap((input) => privateEditor(input, texts, values) ?? []));
  const embeds = document.contentType.includes("html") ? "iframe,frame,object,embed" : "iframe,frame";
  const isUnread = (frame: Element): boolean =>
    isRendered(frame) && frame.clientWidth > 1 && !frames.includes(nodeOf(frame));
  fields.push(...trees.flatMap((root) => [...root.querySelectorAll(embeds)]).filter(isUnread));
  for (const field of fields) {
    const blank = { filter: "contrast(0)", backgroundColor: GREY, color: GREY };
    const animation = field.animate([blank, blank], EXPIRY_MS);
    undo.push(() => animation.cancel());
  }
  const ranges = texts.length > 0 ? rangesOf(texts) : [];
  if (ranges.length > 0) highlight(ranges, trees);
  if (fields.length + ranges.length === 0) {
    uncover();
    return 0;
  }
  const made = undo;
  setTimeout(() => made === undo && clear(), EXPIRY_MS);
  await nextFrame();
  await nextFrame();
  return fields.length + ranges.length;
}

/** An editor whose text is masked whole, or has a masked passage that it may draw on a canvas. */
function privateEditor(input: Element, texts: string[], values: boolean): Element | undefined {
  const editor = virtualEditorOf(input);
  if (!editor?.lines) return undefined;
  const text = texts.length > 0 && drawnText(editor) === "" ? wholeText(editor.root) : undefined;
  return values || texts.some((passage) => text?.includes(passage)) ? editor.root : undefined;
}

/** Finds each passage, however it is split over elements and spaced. */
function rangesOf(passages: string[]): Range[] {
  const places: [Text, number][] = [];
  let joined = "";
  for (const node of textNodesIn(document.documentElement)) {
    if (node.parentElement && !isRendered(node.parentElement)) continue;
    for (let at = 0; at < node.length; at++) {
      const character = node.data.charAt(at);
      if (UNSEEN_CHARACTERS.test(character)) continue;
      joined += character;
      places.push([node, at]);
    }
  }
  const ranges: Range[] = [];
  for (const passage of passages.map((text) => text.replace(/\s/g, "")).filter(Boolean)) {
    for (let from = joined.indexOf(passage); from >= 0; from = joined.indexOf(passage, from + passage.length)) {
      // A range for each node, since one range cannot cross into a shadow tree.
      for (const [node, offsets] of Map.groupBy(places.slice(from, from + passage.length), ([text]) => text)) {
        const range = new Range();
        range.setStart(node, offsets[0]?.[1] ?? 0);
        range.setEnd(node, (offsets.at(-1)?.[1] ?? 0) + 1);
        ranges.push(range);
      }
    }
  }
  return ranges;
}

function highlight(ranges: Range[], trees: (Document | ShadowRoot)[]): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`::highlight(${NAME}) { color: transparent; background-color: ${GREY}; text-shadow: none; }`);
  for (const tree of trees) tree.adoptedStyleSheets = [...tree.adoptedStyleSheets, sheet];
  CSS.highlights.set(NAME, new Highlight(...ranges));
  undo.push(() => {
    CSS.highlights.delete(NAME);
    for (const tree of trees) tree.adoptedStyleSheets = tree.adoptedStyleSheets.filter((other) => other !== sheet);
  });
}

/** Two agents may capture a page at once: the covers stay until the last is done. */
export function uncover(): void {
  if (--screenshots <= 0) clear();
}

function clear(): void {
  for (const step of undo) step();
  undo = [];
  screenshots = 0;
}
