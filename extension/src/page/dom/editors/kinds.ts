// Recognises editors that keep their text to themselves, and take their input through an element that is not that text.
import type { FieldKind } from "../../../shared/protocol.gen.ts";
import { attr, boxesOf, boxOf, hasDescendant, matches, queryAll } from "../dom.ts";
import { centreOf } from "../geometry.ts";
import { isEditor } from "../roles.ts";
import { elementAt, selfAndAncestors } from "../tree.ts";

export type VirtualEditor = {
  kind: Extract<FieldKind, "code" | "terminal" | "sink">;
  /** All that a person sees of it. */
  root: Element;
  /** Of a well-known editor, the selector for each line that it draws. */
  lines?: string;
};

const WELL_KNOWN = [
  { kind: "code", root: ".monaco-editor", input: ".inputarea,.native-edit-context", lines: ".view-line" },
  { kind: "code", root: ".CodeMirror", input: ".CodeMirror>div>textarea,.CodeMirror-code", lines: ".CodeMirror-line" },
  { kind: "code", root: ".cm-editor", input: ".cm-content", lines: ".cm-line" },
  { kind: "code", root: ".ace_editor", input: ".ace_text-input", lines: ".ace_line" },
  { kind: "terminal", root: ".xterm", input: ".xterm-helper-textarea", lines: ".xterm-rows>div" },
] as const;

/** The parts of those that only draw the text, which is read as the value of their input. */
export const DRAWN_TEXT = [
  ".monaco-editor :is(.view-lines,.margin,.view-overlays,.minimap,.sticky-widget,.ime-text-area,.decorationsOverviewRuler)",
  ".CodeMirror-code:not([contenteditable]),.CodeMirror-measure,.CodeMirror-cursors,.cm-gutters,.cm-announced",
  ".ace_gutter,.ace_text-layer,.xterm-rows,.xterm-accessibility,.xterm-char-measure-element,.xterm-width-cache-measure-container",
].join(",");

const SMALLEST_ROOT = { width: 100, height: 40 };
const MAX_LEVELS = 8;

/** The editor that this element takes the input of, if it is such an element. */
export function virtualEditorOf(input: Element): VirtualEditor | undefined {
  const known = WELL_KNOWN.find((editor) => matches(input, editor.input));
  const knownRoot = known && input.closest(known.root);
  if (known && knownRoot) return { kind: known.kind, root: knownRoot, lines: known.lines };
  const isLine = matches(input, "input:is(:not([type]),[type=text]):not([name],[role],[aria-autocomplete])");
  if (!(isLine || input instanceof HTMLTextAreaElement || isEditor(input))) return undefined;
  // What a form sends is the field's own value.
  const root = matches(input, "textarea[name]") ? undefined : rootOfHidden(input);
  if (!root) return undefined;
  const isOverDrawing = hasDescendant(root, "canvas,[role=grid],[role=treegrid]");
  if (isLine)
    return isOverDrawing || root.parentElement?.closest("div:has(>canvas)") ? { kind: "sink", root } : undefined;
  const names = [input, root].map((part) => `${attr(part, "class")} ${attr(part, "aria-label")} ${attr(part, "id")}`);
  if (/(\b|_)(x?term|terminal|shell|console)(\b|_)/i.test(names.join(" "))) return { kind: "terminal", root };
  return { kind: root === input || isOverDrawing ? "sink" : "code", root };
}

/** The input of the editor that an element is a part of, or that is the only one in it. */
export function virtualInputAt(element: Element): Element | undefined {
  const around = WELL_KNOWN.flatMap(({ root, input }) => element.closest(root)?.querySelector(input) ?? []);
  if (around[0]) return around[0];
  const inputsIn = (outer: Element): Element[] =>
    queryAll(outer, "textarea,[contenteditable],.native-edit-context").filter((input) => !matches(input, DRAWN_TEXT));
  const inner = inputsIn(element).filter(virtualEditorOf);
  if (inner.length > 0) return inner.length === 1 ? inner[0] : undefined;
  const outer = selfAndAncestors(element)
    .slice(1, MAX_LEVELS)
    .find((outer) => inputsIn(outer).length > 0);
  return outer && inputsIn(outer).find((input) => virtualEditorOf(input)?.root.contains(element));
}

/** What is drawn in place of an input that is tiny, transparent or under the lines. The input itself if nothing is. */
function rootOfHidden(input: Element): Element | undefined {
  const box = boxOf(input);
  if (box.height > SMALLEST_ROOT.height || boxesOf(input).length === 0) return undefined;
  const { opacity, position } = getComputedStyle(input);
  const parent = input.parentElement;
  const isSpeck = ({ width, height }: DOMRect): boolean => width < 4 && height < 4;
  const isTiny = isSpeck(box) || (parent && isSpeck(boxOf(parent)) && getComputedStyle(parent).overflow === "hidden");
  const isOffPage = box.right < -scrollX - 100 || box.bottom < -scrollY - 500;
  if (!isTiny && !isOffPage && opacity !== "0" && position !== "absolute") return undefined;
  const ancestors = selfAndAncestors(input).slice(1, MAX_LEVELS);
  const root = ancestors.find((outer) => {
    const { width, height } = boxOf(outer);
    return width >= SMALLEST_ROOT.width && height >= Math.max(SMALLEST_ROOT.height, 2 * box.height);
  });
  const own = root && !matches(root, "body,html,form,main") ? root : undefined;
  // A transparent field over a drawing of its own text fills its parent.
  const isOverlay = parent && box.width > 50 && Math.abs(boxOf(parent).height - box.height) < box.height / 2;
  if (isTiny || (opacity === "0" && !isOverlay)) return own ?? input;
  if (isOffPage) return own && hasDescendant(own, "canvas") ? own : undefined;
  const { x, y } = centreOf(box);
  const cover = elementAt(x, y);
  const isUnderLines =
    cover &&
    !input.contains(cover) &&
    own?.contains(cover) &&
    (boxOf(cover).height > 2 * box.height || (cover.parentElement?.childElementCount ?? 0) > 4);
  return isUnderLines && own && getComputedStyle(own).overflow === "hidden" ? own : undefined;
}
