// Finds text that lies wholly under an opaque box which moves with it, so that no scroll shows it.
import { markUncacheable } from "../dom/cacheability.ts";
import { colourOf } from "../dom/colour.ts";
import type { Pseudo } from "../dom/counters.ts";
import { boxOf, hasDescendant, matches } from "../dom/dom.ts";
import { CONTROLS } from "../dom/roles.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { textBoxOf } from "../dom/visibility.ts";

type Box = { left: number; top: number; right: number; bottom: number };
type Cover = { element: Element; pseudo?: Pseudo; style: CSSStyleDeclaration; box: Box };
type Layer = { element: Element; style: CSSStyleDeclaration };

/** A virtual list has many opaque rows, and each cover is compared with each text. */
const MAX_COVERS = 300;
/** What lies under one of these is back once it closes. */
const POPUPS =
  "dialog,[popover],[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[role=tooltip],[role=alert]";
/** Text is painted over what has a negative `z-index`, and under anything else that is positioned. */
const TEXT_LEVEL = -0.5;
const STACKING =
  "transform translate scale rotate perspective filter backdrop-filter clip-path mask-image contain".split(" ");
const SLACK_PX = 2;

/** A walk tells it of the boxes and texts that it meets. */
export class CoveredText {
  private readonly covers: Cover[] = [];
  private readonly texts: [Text, DOMRect][] = [];

  /** `box` is that of its parent. */
  addText(text: Text, box: DOMRect): void {
    this.texts.push([text, box]);
  }

  addBox(element: Element, style: CSSStyleDeclaration, pseudo?: Pseudo): void {
    const { position } = style;
    if (position !== "absolute" && (position !== "relative" || pseudo || !isShifted(style))) return;
    if (colourOf(style.backgroundColor)[3] < 1 || this.covers.length >= MAX_COVERS) return;
    const box = pseudo ? pseudoBox(element, style) : boxOf(element);
    if (!box) return;
    markUncacheable();
    this.covers.push({ element, pseudo, style, box });
  }

  find(): Set<Text> {
    const covered = new Set<Text>();
    for (const [text, around] of this.covers.length > 0 ? this.texts : []) {
      const near = this.covers.filter(({ box }) => overlaps(box, around));
      const own = near.length > 0 ? textBoxOf(text) : undefined;
      if (own && near.some((cover) => holds(cover.box, own) && hides(cover, text, own))) covered.add(text);
    }
    return covered;
  }
}

const isShifted = (style: CSSStyleDeclaration): boolean =>
  style.top !== "0px" || style.left !== "0px" || /-/.test(style.margin) || style.transform !== "none";

const overlaps = (one: Box, other: Box): boolean =>
  one.left < other.right && one.right > other.left && one.top < other.bottom && one.bottom > other.top;

const holds = (outer: Box, inner: Box): boolean =>
  outer.left <= inner.left + SLACK_PX &&
  outer.right >= inner.right - SLACK_PX &&
  outer.top <= inner.top + SLACK_PX &&
  outer.bottom >= inner.bottom - SLACK_PX;

/** Known only where it is placed within its own element. */
function pseudoBox(element: Element, style: CSSStyleDeclaration): Box | undefined {
  const isPlain = style.display !== "none" && style.transform === "none" && style.translate === "none";
  if (getComputedStyle(element).position === "static" || !isPlain) return undefined;
  const { x, y } = boxOf(element);
  const [left, top] = [x + element.clientLeft + parseFloat(style.left), y + element.clientTop + parseFloat(style.top)];
  return { left, top, right: left + parseFloat(style.width), bottom: top + parseFloat(style.height) };
}

function hides(cover: Cover, text: Text, box: Box): boolean {
  const [ofCover, ofText] = [
    selfAndAncestors(cover.element),
    text.parentElement ? selfAndAncestors(text.parentElement) : [],
  ];
  if (!cover.pseudo && (ofText.includes(cover.element) || mayBePopup(cover.element, ofText))) return false;
  const layersOf = (own: Element[], other: Element[]): Layer[] =>
    own.flatMap((element) => (other.includes(element) ? [] : { element, style: getComputedStyle(element) }));
  const [above, below] = [layersOf(ofCover, ofText), layersOf(ofText, ofCover)];
  const clipsCover = ({ element, style }: Layer): boolean =>
    style.overflow !== "visible" && !holds(boxOf(element), box);
  if (above.some(clipsCover) || [...above, ...below].some(movesAlone)) return false;
  if (cover.pseudo) above.unshift(cover);
  if (!above.every(isSolid) || /%|\d\d/.test(cover.style.borderRadius)) return false;
  const [upper, lower] = [levelOf(above), levelOf(below)];
  if (upper !== lower) return upper > lower;
  if (cover.pseudo && ofText.includes(cover.element)) return cover.pseudo === "::after";
  return Boolean(text.compareDocumentPosition(cover.element) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** A menu or a hint has something in it, and hangs from the page or out of what opened it. */
function mayBePopup(cover: Element, aroundText: Element[]): boolean {
  if (Element.prototype.closest.call(cover, POPUPS) || matches(cover, CONTROLS)) return true;
  if (hasDescendant(cover, `${CONTROLS},${POPUPS}`)) return true;
  if (!/\S/.test(cover.textContent)) return false;
  const holder = cover instanceof HTMLElement ? cover.offsetParent : null;
  const isInPlace =
    holder && aroundText.includes(holder) && !matches(holder, "body") && holds(boxOf(holder), boxOf(cover));
  return !isInPlace || boxOf(cover).height < boxOf(holder).height * 0.9;
}

const movesAlone = ({ element, style }: Layer): boolean =>
  /fixed|sticky/.test(style.position) ||
  (/auto|scroll/.test(style.overflow) &&
    (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth)) ||
  Element.prototype.getAnimations.call(element).some((animation) => animation.playState === "running");

const isSolid = ({ style }: Layer): boolean =>
  style.opacity === "1" &&
  style.visibility === "visible" &&
  style.mixBlendMode === "normal" &&
  style.clip === "auto" &&
  style.backgroundClip !== "text" &&
  /^none$|^matrix\(1, 0, 0, 1,/.test(style.transform) &&
  [style.clipPath, style.maskImage, style.filter, style.rotate, style.scale].every((value) => value === "none");

/** The `z-index` by which these layers, from the innermost, are painted among those of their common ancestor. */
function levelOf(layers: Layer[]): number {
  const isContext = ({ style }: Layer): boolean =>
    style.zIndex !== "auto" ||
    style.opacity !== "1" ||
    style.isolation === "isolate" ||
    style.mixBlendMode !== "normal" ||
    style.willChange !== "auto" ||
    STACKING.some((property) => style.getPropertyValue(property) !== "none");
  const context = layers.findLast(isContext);
  if (context) return Number(context.style.zIndex) || 0;
  return layers.some(({ style }) => style.position !== "static") ? 0 : TEXT_LEVEL;
}
