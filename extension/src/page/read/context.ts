// What an element inherits from those around it during a walk.
import type { Popup } from "../dom/popups.ts";
import type { Marks } from "../dom/text-marks.ts";
import type { Visibility } from "../dom/visibility.ts";

export type Context = {
  visibility: Visibility;
  cursor: string;
  depth: number;
  /** The text here is a control's name. */
  isLabel: boolean;
  marks: Marks;
  /** The parent is a list that takes its items' clicks. */
  isItem?: boolean;
  /** Somewhere inside an element that is clickable as a whole. */
  isInCard?: boolean;
  /** In the content of a rich-text editor. */
  isInEditor?: boolean;
  /** In a canvas, where it describes the drawing and has no box. */
  isInCanvas?: boolean;
  /** In a block that has been given its day of a calendar. */
  hasDay?: boolean;
  /** The open menu of the control around. */
  popup?: Popup;
  /** The number of the last item in the ordered list around. */
  counter?: Counter;
  /** Nothing in this subtree may be reused from the cache. */
  isRestyled: boolean;
};

type Counter = { last: number; step: number };

export function isSameContext(one: Context, other: Context): boolean {
  const [was, now] = [one.visibility, other.visibility];
  return (
    one.cursor === other.cursor &&
    one.isLabel === other.isLabel &&
    one.marks === other.marks &&
    one.isItem === other.isItem &&
    one.isInCard === other.isInCard &&
    one.isInEditor === other.isInEditor &&
    one.popup === other.popup &&
    was.opacity === now.opacity &&
    was.clipped === now.clipped &&
    was.clips === now.clips &&
    [0, 1, 2].every((channel) => was.background?.[channel] === now.background?.[channel])
  );
}

export function counterOf(list: Element): Counter | undefined {
  if (!(list instanceof HTMLOListElement) || getComputedStyle(list).listStyleType === "none") return undefined;
  const step = list.reversed ? -1 : 1;
  return { last: (list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start) - step, step };
}

export function nextNumber(counter: Counter, item: Element): number {
  counter.last = ((item instanceof HTMLLIElement && item.value) || counter.last + counter.step) | 0;
  return counter.last;
}
