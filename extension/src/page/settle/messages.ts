// Captures the short messages, such as toasts, that an action causes. One may vanish before the page is read.
import { hasDescendant, isConnected, matches, normalizeText } from "../dom/dom.ts";
import { RichText } from "../dom/editors/rich-text.ts";
import { isRendered, observeAll, parentOf, selfAndAncestors } from "../dom/tree.ts";
import { visibilityOf } from "../dom/visibility.ts";
import { NOTICES } from "./progress.ts";

const MAX_CHARS = 300;
const MAX_REPORTED = 3;
/** More changes than this at once are a page being drawn, in which only a notice is a message. */
const MAX_AT_ONCE = 6;
/** Each check costs a layout, so a page that keeps changing gets only so many. */
const MAX_CHECKS = 40;
/** An element that shows more texts than this in turn is a clock or a count. */
const MAX_HISTORY = 3;
/** Nobody can read what shows for less. */
const SHORTEST_MS = 50;
const PROGRESS = /(\.\.\.|…)\s*$|^\W*\p{L}+ing\W*$|please wait/iu;
const FIELDS = "input,select,textarea,[contenteditable]";
const NO_MESSAGE = `${FIELDS},script,style,[role=option],[role=listbox],[role=menu],[role=tooltip]`;

type Message = { text: string; caption: string; since: number };

let messages = new Map<Element, Message[]>();

export function watchMessages(signal: AbortSignal): void {
  let checks = 0;
  const reset = (): void => {
    messages = new Map();
    checks = 0;
  };
  const check = (nodes: Node[]): void => {
    for (const [element, history] of messages) {
      const last = history.at(-1);
      if (last && performance.now() - last.since < SHORTEST_MS && textOf(element) !== last.text) history.pop();
    }
    const elements = new Set(nodes.flatMap((node) => (node instanceof Element ? node : (parentOf(node) ?? []))));
    for (const element of elements) {
      const isNotice = Element.prototype.closest.call(element, NOTICES) !== null;
      if (isNotice ? checks < 2 * MAX_CHECKS : elements.size <= MAX_AT_ONCE && checks < MAX_CHECKS) {
        checks++;
        capture(element);
      }
    }
  };
  const changed = (record: MutationRecord) => (record.type === "childList" ? [...record.addedNodes] : record.target);
  observeAll((records) => check(records.flatMap(changed)), signal);
  const options = { capture: true, signal };
  // A toast may slide in from where it could not be seen.
  for (const type of ["transitionend", "animationend"])
    addEventListener(type, ({ target }) => target instanceof Element && check([target]), options);
  // What the page said of half a value, or of an earlier step, is not its answer to the last one.
  for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, reset, options);
  reset();
}

function capture(changed: Element): void {
  if (!isConnected(changed)) return;
  const ancestors = selfAndAncestors(changed);
  if (ancestors.some((outer) => matches(outer, NO_MESSAGE))) return;
  const block = ancestors.find((outer) => getComputedStyle(outer).display !== "inline");
  const element = block && isShort(block) ? block : changed;
  const text = textOf(element);
  const history = messages.get(element) ?? [];
  if (!text || text === history.at(-1)?.text) return;
  messages.set(element, [...history, { text, caption: captionOf(element), since: performance.now() }]);
}

const isShort = (element: Element): boolean =>
  !matches(element, "html,body,form") &&
  element.childElementCount < 10 &&
  !hasDescendant(element, NO_MESSAGE) &&
  normalizeText(element.textContent).length <= MAX_CHARS;

/** Only what a person can see. */
function textOf(element: Element): string {
  if (!isConnected(element) || !isShort(element) || !isRendered(element)) return "";
  return new RichText([element], visibilityOf(element)).visibleText();
}

/** The text before an element, which may be the label that marks its content as a secret. */
function captionOf(element: Element): string {
  const walker = document.createTreeWalker(element.getRootNode(), NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  let caption = "";
  for (let steps = 0; steps < 10 && !/\p{L}/u.test(caption); steps++)
    caption = (walker.previousNode()?.nodeValue ?? "") + caption;
  return normalizeText(caption.slice(-MAX_CHARS));
}

/** The messages that the page no longer shows, each as its caption and then its lines. */
export function takeVanishedMessages(): string[][] {
  const shape = (text: string): string => text.replace(/\p{N}+/gu, "0");
  const vanished = [...messages].flatMap(([element, history]) => {
    const now = shape(textOf(element));
    const isMessage = ({ text }: Message): boolean =>
      shape(text) !== now && /\p{L}/u.test(text) && !PROGRESS.test(text);
    return history.length > MAX_HISTORY ? [] : history.filter(isMessage);
  });
  messages = new Map();
  return vanished.slice(-MAX_REPORTED).map(({ caption, text }) => [caption, ...text.split("\n")]);
}
