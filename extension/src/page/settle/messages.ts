// Keeps the short messages that an action makes a page show. One may be gone again before the page is read.
import { holds, isConnected, isRendered, lineage, matches, observeAll, parentOf, tidy } from "../dom/dom.ts";
import { editorText } from "../dom/editor-text.ts";
import { sightOf } from "../dom/visibility.ts";
import { NOTICES } from "./progress.ts";

const MAX_CHARS = 300;
const MAX_TOLD = 3;
/** More changes than this at once are a page being drawn, in which only a notice is a message. */
const MAX_AT_ONCE = 6;
/** Each look costs a layout, so a page that keeps changing gets only so many. */
const MAX_LOOKS = 40;
/** An element that says more things than this in turn is a clock or a count. */
const MAX_SAYINGS = 3;
/** Nobody can read what shows for less. */
const SHORTEST_MS = 50;
const PROGRESS = /(\.\.\.|…)\s*$|^\W*\p{L}+ing\W*$|please wait/iu;
const FIELDS = "input,select,textarea,[contenteditable]";
const NO_MESSAGE = `${FIELDS},script,style,[role=option],[role=listbox],[role=menu],[role=tooltip]`;

type Saying = { text: string; caption: string; since: number };

let said = new Map<Element, Saying[]>();

export function watchMessages(signal: AbortSignal): void {
  let looks = 0;
  const forget = (): void => {
    said = new Map();
    looks = 0;
  };
  const look = (nodes: Node[]): void => {
    for (const [element, sayings] of said) {
      const last = sayings.at(-1);
      if (last && performance.now() - last.since < SHORTEST_MS && textOf(element) !== last.text) sayings.pop();
    }
    const elements = new Set(nodes.flatMap((node) => (node instanceof Element ? node : (parentOf(node) ?? []))));
    for (const element of elements) {
      const isNotice = Element.prototype.closest.call(element, NOTICES) !== null;
      if (isNotice ? looks < 2 * MAX_LOOKS : elements.size <= MAX_AT_ONCE && looks < MAX_LOOKS) {
        looks++;
        note(element);
      }
    }
  };
  const changed = (record: MutationRecord) => (record.type === "childList" ? [...record.addedNodes] : record.target);
  observeAll((records) => look(records.flatMap(changed)), signal);
  const options = { capture: true, signal };
  // A toast may slide in from where it could not be seen.
  for (const type of ["transitionend", "animationend"])
    addEventListener(type, ({ target }) => target instanceof Element && look([target]), options);
  // What the page said of half a value, or of an earlier step, is not its answer to the last one.
  for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, forget, options);
  forget();
}

function note(changed: Element): void {
  if (!isConnected(changed)) return;
  const line = lineage(changed);
  if (line.some((outer) => matches(outer, NO_MESSAGE))) return;
  const block = line.find((outer) => getComputedStyle(outer).display !== "inline");
  const element = block && isShort(block) ? block : changed;
  const text = textOf(element);
  const sayings = said.get(element) ?? [];
  if (!text || text === sayings.at(-1)?.text) return;
  said.set(element, [...sayings, { text, caption: captionOf(element), since: performance.now() }]);
}

const isShort = (element: Element): boolean =>
  !matches(element, "html,body,form") &&
  element.childElementCount < 10 &&
  !holds(element, NO_MESSAGE) &&
  tidy(element.textContent).length <= MAX_CHARS;

/** Only what a person can see. */
function textOf(element: Element): string {
  if (!isConnected(element) || !isShort(element) || !isRendered(element)) return "";
  return editorText(element, sightOf(element));
}

/** The text before an element, which may be the label that marks its content as a secret. */
function captionOf(element: Element): string {
  const walker = document.createTreeWalker(element.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  let caption = "";
  for (let steps = 0; steps < 10 && !/\p{L}/u.test(caption); steps++)
    caption = (walker.previousNode()?.nodeValue ?? "") + caption;
  return tidy(caption.slice(-MAX_CHARS));
}

/** The messages that the page no longer shows, each as its caption and then its lines. */
export function takePassed(): string[][] {
  const shape = (text: string): string => text.replace(/\p{N}+/gu, "0");
  const passed = [...said].flatMap(([element, sayings]) => {
    const now = shape(textOf(element));
    const isMessage = ({ text }: Saying): boolean => shape(text) !== now && /\p{L}/u.test(text) && !PROGRESS.test(text);
    return sayings.length > MAX_SAYINGS ? [] : sayings.filter(isMessage);
  });
  said = new Map();
  return passed.slice(-MAX_TOLD).map(({ caption, text }) => [caption, ...text.split("\n")]);
}
