// Whether a person can see an element or a piece of text. Hidden text is a way to inject instructions into a model.
import { markUncacheable } from "./cacheability.ts";
import { type Clip, clipOf, showsThrough } from "./clip-path.ts";
import { blend, type Colour, colourOf, contrast, LOWEST_CONTRAST } from "./colour.ts";
import { boxOf, matches } from "./dom.ts";
import { canvasColour, mayStandOut, plainColourOf } from "./ground.ts";
import { selfAndAncestors } from "./tree.ts";

type Bounds = { left: number; top: number; right: number; bottom: number };

/** What an element inherits from its ancestors. */
export type Visibility = {
  opacity: number;
  /** A clip leaves nothing of it. */
  clipped: boolean;
  /** The shapes that cut it. */
  clips?: Clip[];
  /** All that can be scrolled into view. */
  bounds: Bounds;
  /** The same for what is placed absolutely, which only a positioned ancestor clips. */
  outerBounds: Bounds;
  /** Undefined over an image or a gradient. */
  background: Colour | undefined;
};

const MIN_OPACITY = 0.06;
const SMALLEST_FONT_PX = 3;
/** Below this a box that hides its overflow is a clip. A taller one may be scrolled by the page's own code. */
const SMALLEST_SCROLLER_PX = 100;
const FAR_AWAY_PX = 4000;
const FAR_PSEUDO_PX = 900;

export function pageVisibility(): Visibility {
  const root = document.scrollingElement ?? document.documentElement;
  const rightToLeft = getComputedStyle(document.body ?? root).direction === "rtl";
  const left = -scrollX - (rightToLeft ? root.scrollWidth - root.clientWidth : 0);
  const bounds = { left, top: -scrollY, right: left + Math.max(root.scrollWidth, innerWidth), bottom: Infinity };
  return { opacity: 1, clipped: false, clips: undefined, bounds, outerBounds: bounds, background: canvasColour() };
}

export function visibilityIn(
  element: Element,
  style: CSSStyleDeclaration,
  outer: Visibility,
  display = style.display,
): Visibility {
  const visibility = { ...outer };
  const { position, opacity, backgroundColor } = style;
  if (opacity !== "1" && !(Number(opacity) < MIN_OPACITY && isAboutToShow(element, style, "opacity")))
    visibility.opacity *= Number(opacity);
  if (position === "fixed") visibility.bounds = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  // A scroll moves the shape over what stands still.
  if (
    visibility.clips &&
    /fixed|sticky/.test(position) &&
    showsThrough(visibility.clips, boxOf(element.parentElement ?? element))
  )
    visibility.clips = undefined;
  if (position === "absolute") {
    visibility.bounds = outer.outerBounds;
    visibility.clipped ||= clipsAll(style.clip);
  }
  if (position !== "static")
    visibility.clipped ||= parseFloat(style.left) > innerWidth + FAR_AWAY_PX && !isWide(element);
  if (style.maskImage !== "none") visibility.clipped ||= plainColourOf(style.maskImage)?.[3] === 0;
  if (style.clipPath !== "none") cutToShape(element, style, visibility);
  if (style.filter !== "none") {
    const blur = Number(/blur\(([\d.]+)px/.exec(style.filter)?.[1] ?? 0);
    visibility.clipped ||= /opacity\(0\)/.test(style.filter) || blur > parseFloat(style.fontSize) / 2;
  }
  if (
    display !== "inline" &&
    display !== "contents" &&
    (style.overflowX !== "visible" || style.overflowY !== "visible") &&
    !matches(element, "html,body")
  ) {
    const box = boxOf(element);
    const isCutAway = isOutside(box, visibility.bounds) || !showsThrough(visibility.clips, box);
    visibility.bounds = isCutAway ? NOWHERE : boundsWithin(element, box, style);
    // A scroll can bring its content into the shape.
    if (/auto|scroll/.test(style.overflow)) visibility.clips = undefined;
  }
  if (position !== "static") visibility.outerBounds = visibility.bounds;
  if (backgroundColor !== "rgba(0, 0, 0, 0)")
    visibility.background = blend(colourOf(backgroundColor), visibility.background);
  if (style.backgroundImage !== "none") {
    const paint = plainColourOf(style.backgroundImage);
    visibility.background = paint && blend(paint, visibility.background);
  }
  return visibility;
}

export const visibilityOf = (element: Element): Visibility =>
  selfAndAncestors(element).reduceRight(
    (outer, own) => visibilityIn(own, getComputedStyle(own), outer),
    pageVisibility(),
  );

function cutToShape(element: Element, style: CSSStyleDeclaration, visibility: Visibility): void {
  markUncacheable();
  const clip = isAboutToShow(element, style, "clip-path") ? undefined : clipOf(element, style.clipPath);
  if (clip) visibility.clips = [...(visibility.clips ?? []), clip];
}

export const EVERYWHERE: Bounds = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const NOWHERE: Bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/** A board or a timeline may really be that wide. */
const isWide = (element: Element): boolean => (element.parentElement?.offsetWidth ?? 0) > innerWidth;

/** It is fading in, or waits below the fold to be revealed by a scroll. */
function isAboutToShow(element: Element, style: CSSStyleDeclaration, property: string): boolean {
  if (Element.prototype.getAnimations.call(element).some((animation) => animation.playState === "running")) return true;
  markUncacheable();
  const fades =
    new RegExp(`all|${property}`).test(style.transitionProperty) && parseFloat(style.transitionDuration) > 0;
  return fades && style.position !== "absolute" && style.position !== "fixed" && boxOf(element).top >= innerHeight;
}

function clipsAll(clip: string): boolean {
  const [top = 0, right = 9, bottom = 9, left = 0] = clip.match(/-?[\d.]+(?=px)|auto/g)?.map(Number) ?? [];
  return right - left <= 1 || bottom - top <= 1;
}

function boundsWithin(element: Element, box: DOMRect, style: CSSStyleDeclaration): Bounds {
  const reach = (overflow: string, size: number, content: number, mayScroll: boolean): number => {
    if (overflow === "visible") return Infinity;
    if (size <= 2) return -Infinity;
    return overflow === "auto" || overflow === "scroll" || mayScroll ? content - size : 0;
  };
  const isTall = box.height >= SMALLEST_SCROLLER_PX && style.overflowY !== "clip";
  const across = Math.max(
    reach(style.overflowX, box.width, element.scrollWidth, isTall),
    box.width > 2 ? 0 : -Infinity,
  );
  const down = Math.max(
    reach(style.overflowY, box.height, element.scrollHeight, isTall),
    box.height > 2 ? 0 : -Infinity,
  );
  return { left: box.left - across, top: box.top - down, right: box.right + across, bottom: box.bottom + down };
}

function isOutside(box: DOMRect, bounds: Bounds): boolean {
  return box.right <= bounds.left || box.left >= bounds.right || box.bottom <= bounds.top || box.top >= bounds.bottom;
}

/** Whether no scrolling brings the element into view, as in a drawer that is shut. */
export function isOffscreen(element: Element, visibility: Visibility): boolean {
  const box = boxOf(element);
  return box.width > 1 && box.height > 1 && isOutside(box, visibility.bounds);
}

/** Whether anything of the element's own box can be seen. */
export function isBoxVisible(element: Element, visibility: Visibility): boolean {
  const box = boxOf(element);
  return (
    !visibility.clipped &&
    visibility.opacity >= MIN_OPACITY &&
    box.width > 1 &&
    box.height > 1 &&
    !isOutside(box, visibility.bounds) &&
    showsThrough(visibility.clips, box)
  );
}

export function textBoxOf(text: Text): DOMRect {
  const range = new Range();
  range.selectNode(text);
  return range.getBoundingClientRect();
}

/** Without `text`, it is that of a pseudo-element, whose style is given. */
export function isTextVisible(
  text: Text | undefined,
  parent: Element,
  style: CSSStyleDeclaration,
  visibility: Visibility,
  parentBox = boxOf(parent),
): boolean {
  const [size, spacing] = [parseFloat(style.fontSize), style.letterSpacing];
  if (visibility.clipped || visibility.opacity < MIN_OPACITY || size < SMALLEST_FONT_PX) return false;
  const isSquashed = spacing !== "normal" && parseFloat(spacing) <= -size / 2;
  if (isSquashed || style.getPropertyValue("-webkit-text-security") !== "none") return false;
  let box = parentBox;
  // The parent's box is cheap, and settles it unless it looks wrong. Text can overflow it, or be indented out of it.
  const isOutOfView = (): boolean => box.width < 1 || box.height < 2 || isOutside(box, visibility.bounds);
  if (!text) {
    const offsets = [style.left, style.right, style.top, style.textIndent].map(parseFloat);
    if (offsets.some((offset) => offset < -FAR_PSEUDO_PX) || isOutside(grown(box), visibility.bounds)) return false;
  } else if (isOutOfView() || style.textIndent !== "0px" || visibility.clips) {
    box = textBoxOf(text);
    // A frame that has not been laid out yet has no boxes at all.
    if (isOutOfView() && innerWidth > 0) return false;
  }
  if (!showsThrough(visibility.clips, box)) return false;
  const isSvg = parent instanceof SVGElement;
  if (isSvg && (style.stroke !== "none" || style.fill.startsWith("url"))) return true;
  if (isSvg && (style.fill === "none" || Number(style.fillOpacity) < MIN_OPACITY)) return false;
  const colour = colourOf(isSvg ? style.fill : style.webkitTextFillColor);
  const isTransparent = colour[3] * visibility.opacity < MIN_OPACITY;
  const background = visibility.background;
  if (!isTransparent && (!background || contrast(blend(colour, background) ?? colour, background) >= LOWEST_CONTRAST))
    return true;
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0 || style.mixBlendMode !== "normal")
    return true;
  if (isTransparent)
    return selfAndAncestors(parent).some((outer) => /text/.test(getComputedStyle(outer).backgroundClip));
  markUncacheable();
  return mayStandOut(parent, text ? textBoxOf(text) : box, blend(colour, background) ?? colour);
}

/** An element that holds only a pseudo-element may have no size. */
const grown = ({ x, y, width, height }: DOMRect): DOMRect => new DOMRect(x - 1, y - 1, width + 2, height + 2);
