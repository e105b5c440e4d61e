// Text that a page slips into a control's name. Most text that cannot be seen there is for screen readers, and stays.
import { childrenOf, entangle, isRendered, matches } from "../dom/dom.ts";
import { labelsOf } from "../dom/labels.ts";
import { referencedElements } from "../dom/names.ts";
import { NAMED_BY_CONTENT } from "../dom/roles.ts";
import { EVERYWHERE, type Sight, showsText, sightIn, sightOf } from "../dom/visibility.ts";

/** What is meant for a screen reader is no longer than this. */
const MAX_HINT_CHARS = 60;
const MAX_DEPTH = 60;
/** A name is cut before it gets past this many texts. */
const MAX_SHOWN = 150;
const WORDLESS = "img,input,select,textarea,script,style,title,desc,path,use";

/** `away` is clipped or off the screen, `faded` has no opacity, and `blank` is too small or has no colour of its own. */
type Showing = "shown" | "away" | "faded" | "blank";

/** The texts to leave out of a control's name. `sight` is the control's own, if that is known. */
export function slippedTexts(control: Element, role: string, sight?: Sight): Set<Text> {
  const isField = !NAMED_BY_CONTENT.has(role);
  const own = isField ? [] : slippedIn(control, false, sight);
  const captions = [...labelsOf(control), ...referencedElements(control)].filter(isRendered);
  return new Set([...own, ...captions.flatMap((caption) => slippedIn(caption, isField))]);
}

/** A field's caption may fade once it is filled, and must still mark the value as a secret. */
function slippedIn(source: Element, namesField: boolean, sight?: Sight): Text[] {
  if (isOneHint(source, 0)) return [];
  const found: Record<Showing, Text[]> = { shown: [], away: [], faded: [], blank: [] };
  sort(source, getComputedStyle(source), sight ?? sightOf(source), found, 0);
  const { shown, away, faded, blank } = found;
  const ifLong = (hidden: Text[]): Text[] => (lengthOf(hidden) > MAX_HINT_CHARS ? hidden : []);
  const unseen = [...faded, ...blank];
  // With no words to see it may be an icon, or show only under the pointer, and it needs its name.
  const slipped = shown.some(isWords) ? [...ifLong(away), ...(namesField ? ifLong(unseen) : unseen)] : ifLong(blank);
  if (slipped.length > 0) entangle();
  return slipped;
}

/** An icon font draws a word as a sign. */
const isWords = ({ data, parentElement }: Text): boolean =>
  /\p{L}/u.test(data) && !(parentElement && matches(parentElement, "[aria-hidden=true],[aria-hidden=true] *"));

const lengthOf = (texts: Text[]): number => texts.reduce((sum, { data }) => sum + data.trim().length, 0);

/** Whether it holds no more than one short text, as most do. That is known without a look at any style. */
function isOneHint(element: Element, depth: number): boolean {
  const mayHoldText = (child: Node): boolean =>
    child instanceof Text ? /\S/.test(child.data) : child instanceof Element && !matches(child, WORDLESS);
  const [first, second] = childrenOf(element).filter(mayHoldText);
  if (second) return false;
  if (first instanceof Element) return depth >= MAX_DEPTH || isOneHint(first, depth + 1);
  return !(first instanceof Text) || lengthOf([first]) <= MAX_HINT_CHARS;
}

function sort(
  element: Element,
  style: CSSStyleDeclaration,
  sight: Sight,
  found: Record<Showing, Text[]>,
  depth: number,
): void {
  for (const child of childrenOf(element)) {
    if (found.shown.length > MAX_SHOWN) return;
    if (child instanceof Text) {
      if (/\S/.test(child.data) && style.visibility === "visible")
        found[showing(child, element, style, sight)].push(child);
    } else if (child instanceof Element && depth < MAX_DEPTH && !matches(child, WORDLESS)) {
      const inner = getComputedStyle(child);
      if (inner.display !== "none") sort(child, inner, sightIn(child, inner, sight), found, depth + 1);
    }
  }
}

function showing(text: Text, parent: Element, style: CSSStyleDeclaration, sight: Sight): Showing {
  if (showsText(text, parent, style, sight)) return "shown";
  const brought = { ...sight, clipped: false, bounds: EVERYWHERE };
  if (showsText(text, parent, style, brought)) return "away";
  return showsText(text, parent, style, { ...brought, opacity: 1 }) ? "faded" : "blank";
}
