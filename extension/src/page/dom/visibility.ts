// Whether a person can see an element or a piece of text. Hidden text is a way to inject instructions into a model.
import { markUncacheable } from "./cacheability.ts";
import { blend, type Colour, colourOf, contrast } from "./colour.ts";
import { boxOf, matches } from "./dom.ts";
import { childrenOf, selfAndAncestors } from "./tree.ts";

type Bounds = { left: number; top: number; right: number; bottom: number };

/** What an element inherits from its ancestors. */
export type Visibility = {
  opacity: number;
  /** A clip leaves nothing of it. */
  clipped: boolean;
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
const LOWEST_CONTRAST = 1.08;

export function pageVisibility(): Visibility {
  const root = document.scrollingElement ?? document.documentElement;
  const rightToLeft = getComputedStyle(document.body ?? root).direction === "rtl";
  const left = -scrollX - (rightToLeft ? root.scrollWidth - root.clientWidth : 0);
  const bounds = { left, top: -scrollY, right: left + Math.max(root.scrollWidth, innerWidth), bottom: Infinity };
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  const isDark =
    scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  const background: Colour = isDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
  return { opacity: 1, clipped: false, bounds, outerBounds: bounds, background };
}

export function visibilityIn(
  element: Element,
  style: CSSStyleDeclaration,
  outer: Visibility,
  display = style.display,
): Visibility {
  const visibility = { ...outer };
  const { position, opacity, backgroundColor } = style;
  if (opacity !== "1" && !(Number(opacity) < MIN_OPACITY && isAboutToShow(element, style)))
    visibility.opacity *= Number(opacity);
  if (position === "fixed") visibility.bounds = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  if (position === "absolute") {
    visibility.bounds = outer.outerBounds;
    visibility.clipped ||= clipsAll(style.clip);
  }
  if (position !== "static")
    visibility.clipped ||= parseFloat(style.left) > innerWidth + FAR_AWAY_PX && !isWide(element);
  if (style.maskImage !== "none") visibility.clipped ||= plainColourOf(style.maskImage)?.[3] === 0;
  if (style.clipPath !== "none")
    visibility.clipped ||= /^(inset\((50|100)%|circle\(0(px|%)|polygon\((0(px|%) 0(px|%)(, )?)+\))/.test(
      style.clipPath,
    );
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
    visibility.bounds = isOutside(box, visibility.bounds) ? NOWHERE : boundsWithin(element, box, style);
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

/** The colour of a gradient that has only one. */
function plainColourOf(image: string): Colour | undefined {
  const [first, ...others] = new Set(image.match(/rgba?\([^)]*\)|url|lab|lch|color\(/g));
  return first?.startsWith("rgb") && others.length === 0 ? colourOf(first) : undefined;
}

export const EVERYWHERE: Bounds = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const NOWHERE: Bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/** A board or a timeline may really be that wide. */
const isWide = (element: Element): boolean => (element.parentElement?.offsetWidth ?? 0) > innerWidth;

/** It is fading in, or waits below the fold to be revealed by a scroll. */
function isAboutToShow(element: Element, style: CSSStyleDeclaration): boolean {
  if (Element.prototype.getAnimations.call(element).some((animation) => animation.playState === "running")) return true;
  markUncacheable();
  const fades = /all|opacity/.test(style.transitionProperty) && parseFloat(style.transitionDuration) > 0;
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
    !isOutside(box, visibility.bounds)
  );
}

export function isTextVisible(
  text: Text,
  parent: Element,
  style: CSSStyleDeclaration,
  visibility: Visibility,
): boolean {
  const [size, spacing] = [parseFloat(style.fontSize), style.letterSpacing];
  if (visibility.clipped || visibility.opacity < MIN_OPACITY || size < SMALLEST_FONT_PX) return false;
  const isSquashed = spacing !== "normal" && parseFloat(spacing) <= -size / 2;
  if (isSquashed || style.getPropertyValue("-webkit-text-security") !== "none") return false;
  let box = boxOf(parent);
  // The parent's box is cheap, and settles it unless it looks wrong. Text can overflow it, or be indented out of it.
  const isOutOfView = (): boolean => box.width < 1 || box.height < 2 || isOutside(box, visibility.bounds);
  if (isOutOfView() || style.textIndent !== "0px") {
    const range = new Range();
    range.selectNode(text);
    box = range.getBoundingClientRect();
    // A frame that has not been laid out yet has no boxes at all.
    if (isOutOfView() && innerWidth > 0) return false;
  }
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
    return selfAndAncestors(parent)
      .slice(0, 4)
      .some((element) => getComputedStyle(element).backgroundClip === "text");
  markUncacheable();
  return hasBackdrop(parent, box, colour);
}

/** Whether something that is not an ancestor's background lies behind the text: an image, or a box placed there. */
function hasBackdrop(parent: Element, box: DOMRect, colour: Colour): boolean {
  const paints = (style: CSSStyleDeclaration): boolean => {
    const paint = colourOf(style.backgroundColor);
    return style.backgroundImage !== "none" || (paint[3] > 0.2 && contrast(paint, colour) >= LOWEST_CONTRAST);
  };
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const ancestors = selfAndAncestors(parent);
  const liesBehind = (node: Node, depth: number): boolean => {
    if (!(node instanceof Element) || ancestors.includes(node)) return false;
    const { left, right, top, bottom, height } = boxOf(node);
    const isAtPoint = left <= x && x <= right && top <= y && y <= bottom;
    if (
      isAtPoint &&
      (matches(node, "img,video,canvas,svg,picture,iframe,rect,circle,ellipse,path,polygon,image,use") ||
        paints(getComputedStyle(node)))
    )
      return true;
    return (
      (isAtPoint || height === 0) &&
      depth < 4 &&
      childrenOf(node)
        .slice(0, 20)
        .some((child) => liesBehind(child, depth + 1))
    );
  };
  for (const element of ancestors) {
    const pseudos = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo));
    if (pseudos.some((pseudo) => pseudo.content !== "none" && pseudo.position !== "static" && paints(pseudo)))
      return true;
    if (
      childrenOf(element)
        .slice(0, 60)
        .some((child) => liesBehind(child, 0))
    )
      return true;
    if (colourOf(getComputedStyle(element).backgroundColor)[3] === 1) return false;
  }
  return false;
}
