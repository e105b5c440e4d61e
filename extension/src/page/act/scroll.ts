// Scrolls the page, a pane, or a pane that handles the wheel itself.
import type { Point, ScriptCommands, Scrolled } from "../../shared/protocol.gen.ts";
import { boxOf, hasDescendant, matches, queryAll } from "../dom/dom.ts";
import { virtualEditorOf, virtualInputAt } from "../dom/editors/kinds.ts";
import { centreOf, overlap, viewportBox } from "../dom/geometry.ts";
import { element, nodeOf } from "../dom/nodes.ts";
import { nextFrame } from "../dom/scheduling.ts";
import { elementAt, selfAndAncestors, textNodesIn } from "../dom/tree.ts";

const WHEEL_TO_END_PX = 1e7;

const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

function scrolls(candidate: Element, sideways: boolean, hiddenToo = false): boolean {
  const room = sideways
    ? candidate.scrollWidth - candidate.clientWidth
    : candidate.scrollHeight - candidate.clientHeight;
  if (!(room > 1)) return false;
  if (candidate === pageScroller()) return true;
  // The viewport takes over the body's overflow, unless the root has one of its own.
  if (
    matches(candidate, "html") ||
    (matches(candidate, "body") && getComputedStyle(document.documentElement).overflow === "visible")
  )
    return false;
  const style = getComputedStyle(candidate);
  return (hiddenToo ? /auto|scroll|hidden/ : /auto|scroll/).test(sideways ? style.overflowX : style.overflowY);
}

/** Scrolls everything around an element so that a point of it comes `place` of the way down each scroller. */
export function scrollPointTo(target: Element, point: () => Point, place: number): void {
  const ancestors = selfAndAncestors(target);
  const fixedAt = ancestors.findIndex((outer) => getComputedStyle(outer).position === "fixed");
  for (const scroller of ancestors.slice(1, fixedAt < 0 ? undefined : fixedAt + 1)) {
    const [across, down] = [scrolls(scroller, true, true), scrolls(scroller, false, true)];
    if (!across && !down) continue;
    const box = scroller === pageScroller() ? viewportBox() : boxOf(scroller);
    const { x, y } = point();
    const isOff = x < box.x + 8 || x > box.x + box.width - 8 || place !== 0.5;
    const left = across && isOff ? x - centreOf(box).x : 0;
    Element.prototype.scrollBy.call<Element, [ScrollToOptions], void>(scroller, {
      left,
      top: down ? y - box.y - box.height * place : 0,
      behavior: "instant",
    });
  }
}

export async function reveal({ point }: ScriptCommands["Reveal"]["params"]): Promise<Point> {
  const inView = (): Point => ({ x: point.x - scrollX, y: point.y - scrollY });
  const { x, y } = inView();
  const [left, top] = [
    x < 0 || x >= innerWidth ? x - innerWidth / 2 : 0,
    y < 0 || y >= innerHeight ? y - innerHeight / 2 : 0,
  ];
  if (left !== 0 || top !== 0) {
    window.scrollBy({ left, top, behavior: "instant" });
    await nextFrame();
  }
  return inView();
}

function largest(candidates: Element[]): Element | undefined {
  const area = (candidate: Element): number => {
    const shown = overlap(boxOf(candidate), viewportBox());
    return shown ? shown.width * shown.height : 0;
  };
  return candidates.sort((one, other) => area(other) - area(one))[0];
}

/** What a wheel would move: the page, unless it stands still and a pane in it does the scrolling. */
function mainScroller(sideways: boolean): Element {
  const page = pageScroller();
  const { x, y } = centreOf(viewportBox());
  const ancestors = selfAndAncestors(elementAt(x, y) ?? page);
  const underWheel = ancestors.find((candidate) => scrolls(candidate, sideways));
  const room = sideways ? page.scrollWidth - innerWidth : page.scrollHeight - innerHeight;
  const isInDialog = ancestors.some((outer) => matches(outer, "dialog,[role=dialog]"));
  if (underWheel && underWheel !== page && (isInDialog || room < innerHeight / 2)) return underWheel;
  if (room >= innerHeight / 2) return page;
  return (
    largest(queryAll(document.documentElement, "*").filter((pane) => pane !== page && scrolls(pane, sideways))) ?? page
  );
}

function scrollerOf(target: Element, sideways: boolean): Element {
  const moves = (candidate: Element): boolean => scrolls(candidate, sideways);
  if (moves(target)) return target;
  // A grid's own element often holds its scroller.
  const inner = largest(queryAll(target, "*").slice(0, 2000).filter(moves));
  return inner ?? selfAndAncestors(target).find(moves) ?? pageScroller();
}

/** A pane that hides its overflow, and may move its content by its own code. */
function wheelPane(start: Element | null, scroller: Element): Element | undefined {
  const ancestors = start ? selfAndAncestors(start) : [];
  const inner = ancestors.slice(0, ancestors.includes(scroller) ? ancestors.indexOf(scroller) : 0);
  const panes = inner.filter(
    (pane) => !matches(pane, "body") && boxOf(pane).height >= 60 && /hidden|clip/.test(getComputedStyle(pane).overflow),
  );
  // The one that listens may be another of the same size, further out.
  const fitsFirst = (pane: Element): boolean => boxOf(pane).height <= boxOf(panes[0] ?? pane).height * 1.2;
  return panes.findLast(fitsFirst);
}

function paneInView(): Element | null {
  const clips = (pane: Element): boolean => /hidden|clip/.test(getComputedStyle(pane).overflow);
  return largest(queryAll(document.documentElement, "body *").slice(0, 2000).filter(clips)) ?? null;
}

/** A real wheel's older fields count the other way, and in smaller units. */
const wheelDelta = (axis: "X" | "Y", pixels: number): WheelEventInit => ({
  [`delta${axis}`]: pixels,
  [`wheelDelta${axis}`]: -2 * pixels,
});

const stateOf = (pane: Element): string => `${pane.scrollTop} ${pane.scrollLeft} ${pane.outerHTML}`;

/** The pane that the wheel was last turned over, as it was before. */
let turned: { pane: Element; before: string; isDrawn: boolean } | undefined;

const wheelReport = ({ pane, before, isDrawn }: NonNullable<typeof turned>): Scrolled => ({
  node: nodeOf(pane),
  moved: stateOf(pane) !== before,
  before: 0,
  after: 0,
  by_wheel: true,
  is_drawn: isDrawn,
});

/** Undefined if the pane shows no sign of listening to the wheel. One that `mayListenUnseen` need show none. */
async function turnWheel(
  pane: Element,
  point: Point | null,
  delta: WheelEventInit,
  mayListenUnseen: boolean,
): Promise<Scrolled | undefined> {
  const { x, y } = point ?? centreOf(overlap(boxOf(pane), viewportBox()) ?? boxOf(pane));
  const hit = elementAt(x, y);
  const target = hit && selfAndAncestors(hit).includes(pane) ? hit : (pane.firstElementChild ?? pane);
  const isDrawn = matches(target, "canvas") || (hasDescendant(pane, "canvas") && !/\S/.test(target.textContent));
  const turn = { pane, before: stateOf(pane), isDrawn };
  const init = { bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y };
  // A page that smooths its own scrolling takes every wheel event, and would pass for the pane.
  const stop = (event: Event): void => event.stopPropagation();
  if (!isDrawn && !mayListenUnseen) pane.addEventListener("wheel", stop);
  const isTaken = !target.dispatchEvent(new WheelEvent("wheel", { ...init, ...delta }));
  pane.removeEventListener("wheel", stop);
  await nextFrame();
  // Something or other is always changing in a whole page.
  const hasAnswered = !matches(pane, "body") && stateOf(pane) !== turn.before;
  if (!isTaken && !hasAnswered && !(isDrawn && mayListenUnseen)) return undefined;
  turned = turn;
  return wheelReport(turn);
}

/** A pane may draw fewer lines than it has room for, and a page of scrolling must skip none. */
function drawnHeight(pane: Element): number {
  const boxes = [...textNodesIn(pane)].flatMap(({ data, parentElement }) =>
    parentElement && /\S/.test(data) ? boxOf(parentElement) : [],
  );
  const [top, bottom] = [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
  return boxes.length > 1 && !hasDescendant(pane, "canvas")
    ? Math.min(bottom - top, pane.clientHeight)
    : pane.clientHeight;
}

export async function scrollBy(params: ScriptCommands["ScrollBy"]["params"]): Promise<Scrolled> {
  const { node, point, direction, pages } = params;
  const sideways = direction === "left" || direction === "right";
  const editor = node === null ? undefined : virtualEditorOf(virtualInputAt(element(node)) ?? element(node))?.root;
  const given =
    node === null ? undefined : element(node) instanceof HTMLCanvasElement ? element(node) : (editor ?? element(node));
  const scroller = given === pageScroller() ? given : given ? scrollerOf(given, sideways) : mainScroller(sideways);
  const sign = ["up", "left", "top"].includes(direction) ? -1 : 1;
  const toEnd = pages > 0 && (direction === "top" || direction === "bottom");
  if (pages === 0 && turned && turned.pane === given) return wheelReport(turned);
  const isStill = !scrolls(scroller, sideways);
  const takesWheel = given instanceof HTMLCanvasElement || (editor && !editor.contains(scroller));
  const clipping = takesWheel ? given : wheelPane(given ?? (isStill ? paneInView() : null), scroller);
  // A map or a drawing may handle the wheel without hiding any overflow.
  const underWheel = given && !given.contains(scroller) ? given : isStill ? element(0) : undefined;
  const pane = clipping ?? underWheel;
  if (pane && pages > 0) {
    const size = sideways ? pane.clientWidth : clipping ? drawnHeight(pane) : Math.min(pane.clientHeight, innerHeight);
    const delta = wheelDelta(sideways ? "X" : "Y", sign * (toEnd ? WHEEL_TO_END_PX : pages * Math.max(size, 100)));
    const report = await turnWheel(pane, point, delta, isStill);
    if (report) return report;
  }
  const [size, content] = sideways
    ? [scroller.clientWidth, scroller.scrollWidth]
    : [scroller.clientHeight, scroller.scrollHeight];
  const position = (): number => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  const start = position();
  const distance = sign * (toEnd ? content : pages * size);
  scroller.scrollBy({ [sideways ? "left" : "top"]: distance, behavior: "instant" });
  // Right-to-left text and reversed columns count from the far end, below zero.
  const style = getComputedStyle(scroller);
  const fromEnd = position() < 0 || (sideways ? style.direction === "rtl" : style.flexDirection === "column-reverse");
  const before = fromEnd ? content - size + position() : position();
  return {
    node: nodeOf(scroller),
    moved: position() !== start,
    before,
    after: Math.max(content - size - before, 0),
    by_wheel: false,
    is_drawn: false,
  };
}
