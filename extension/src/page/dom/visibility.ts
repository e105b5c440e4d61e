// Whether a person can see a piece of text. Text that they cannot is a way to slip instructions to a model.
import { boxOf, childrenOf, entangle, lineage, matches } from "./dom.ts";

type Bounds = { left: number; top: number; right: number; bottom: number };
type Colour = [red: number, green: number, blue: number, alpha: number];

/** What an element inherits from those around it. */
export type Sight = {
  opacity: number;
  /** A clip leaves nothing of it. */
  clipped: boolean;
  /** All that can be scrolled into view. */
  bounds: Bounds;
  /** The same for what is placed absolutely, which only a positioned ancestor clips. */
  outerBounds: Bounds;
  /** Undefined over a picture or a gradient. */
  background: Colour | undefined;
};

const FAINTEST = 0.06;
const SMALLEST_FONT_PX = 3;
/** Below this a box that hides its overflow is a clip. A taller one may be scrolled by the page's own code. */
const SMALLEST_SCROLLER_PX = 100;
const FAR_AWAY_PX = 4000;
const LOWEST_CONTRAST = 1.08;

export function pageSight(): Sight {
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

export function sightIn(element: Element, style: CSSStyleDeclaration, outer: Sight, display = style.display): Sight {
  const sight = { ...outer };
  const { position, opacity, backgroundColor } = style;
  if (opacity !== "1" && !(Number(opacity) < FAINTEST && isAboutToShow(element, style)))
    sight.opacity *= Number(opacity);
  if (position === "fixed") sight.bounds = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  if (position === "absolute") {
    sight.bounds = outer.outerBounds;
    sight.clipped ||= clipsAll(style.clip);
  }
  if (position !== "static") sight.clipped ||= parseFloat(style.left) > innerWidth + FAR_AWAY_PX && !isWide(element);
  if (style.maskImage !== "none") sight.clipped ||= plainColourOf(style.maskImage)?.[3] === 0;
  if (style.clipPath !== "none")
    sight.clipped ||= /^(inset\((50|100)%|circle\(0(px|%)|polygon\((0(px|%) 0(px|%)(, )?)+\))/.test(style.clipPath);
  if (style.filter !== "none") {
    const blur = Number(/blur\(([\d.]+)px/.exec(style.filter)?.[1] ?? 0);
    sight.clipped ||= /opacity\(0\)/.test(style.filter) || blur > parseFloat(style.fontSize) / 2;
  }
  if (
    display !== "inline" &&
    display !== "contents" &&
    (style.overflowX !== "visible" || style.overflowY !== "visible") &&
    !matches(element, "html,body")
  ) {
    const box = boxOf(element);
    sight.bounds = isOutside(box, sight.bounds) ? NOWHERE : boundsWithin(element, box, style);
  }
  if (position !== "static") sight.outerBounds = sight.bounds;
  if (backgroundColor !== "rgba(0, 0, 0, 0)") sight.background = blend(colourOf(backgroundColor), sight.background);
  if (style.backgroundImage !== "none") {
    const paint = plainColourOf(style.backgroundImage);
    sight.background = paint && blend(paint, sight.background);
  }
  return sight;
}

export const sightOf = (element: Element): Sight =>
  lineage(element).reduceRight((outer, own) => sightIn(own, getComputedStyle(own), outer), pageSight());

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
  entangle();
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
export function isPutAway(element: Element, sight: Sight): boolean {
  const box = boxOf(element);
  return box.width > 1 && box.height > 1 && isOutside(box, sight.bounds);
}

/** Whether anything of the element's own box can be seen. */
export function showsBox(element: Element, sight: Sight): boolean {
  const box = boxOf(element);
  return (
    !sight.clipped && sight.opacity >= FAINTEST && box.width > 1 && box.height > 1 && !isOutside(box, sight.bounds)
  );
}

export function showsText(text: Text, parent: Element, style: CSSStyleDeclaration, sight: Sight): boolean {
  const [size, spacing] = [parseFloat(style.fontSize), style.letterSpacing];
  if (sight.clipped || sight.opacity < FAINTEST || size < SMALLEST_FONT_PX) return false;
  const isSquashed = spacing !== "normal" && parseFloat(spacing) <= -size / 2;
  if (isSquashed || style.getPropertyValue("-webkit-text-security") !== "none") return false;
  let box = boxOf(parent);
  // The parent's box is cheap, and settles it unless it looks wrong. Text can overflow it, or be indented out of it.
  const isLost = (): boolean => box.width < 1 || box.height < 2 || isOutside(box, sight.bounds);
  if (isLost() || style.textIndent !== "0px") {
    const range = new Range();
    range.selectNode(text);
    box = range.getBoundingClientRect();
    // A frame that has not been laid out yet has no boxes at all.
    if (isLost() && innerWidth > 0) return false;
  }
  const isDrawn = parent instanceof SVGElement;
  if (isDrawn && (style.stroke !== "none" || style.fill.startsWith("url"))) return true;
  if (isDrawn && (style.fill === "none" || Number(style.fillOpacity) < FAINTEST)) return false;
  const colour = colourOf(isDrawn ? style.fill : style.webkitTextFillColor);
  const isClear = colour[3] * sight.opacity < FAINTEST;
  const background = sight.background;
  if (!isClear && (!background || contrast(blend(colour, background) ?? colour, background) >= LOWEST_CONTRAST))
    return true;
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0 || style.mixBlendMode !== "normal")
    return true;
  if (isClear)
    return lineage(parent)
      .slice(0, 4)
      .some((element) => getComputedStyle(element).backgroundClip === "text");
  entangle();
  return hasBackdrop(parent, box, colour);
}

/** Whether something that is not an ancestor's background lies behind the text: a picture, or a box placed there. */
function hasBackdrop(parent: Element, box: DOMRect, colour: Colour): boolean {
  const paints = (style: CSSStyleDeclaration): boolean => {
    const paint = colourOf(style.backgroundColor);
    return style.backgroundImage !== "none" || (paint[3] > 0.2 && contrast(paint, colour) >= LOWEST_CONTRAST);
  };
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const line = lineage(parent);
  const liesBehind = (node: Node, depth: number): boolean => {
    if (!(node instanceof Element) || line.includes(node)) return false;
    const { left, right, top, bottom, height } = boxOf(node);
    const isThere = left <= x && x <= right && top <= y && y <= bottom;
    if (
      isThere &&
      (matches(node, "img,video,canvas,svg,picture,iframe,rect,circle,ellipse,path,polygon,image,use") ||
        paints(getComputedStyle(node)))
    )
      return true;
    return (
      (isThere || height === 0) &&
      depth < 4 &&
      childrenOf(node)
        .slice(0, 20)
        .some((child) => liesBehind(child, depth + 1))
    );
  };
  for (const element of line) {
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

const colours = new Map<string, Colour>();
let palette: OffscreenCanvasRenderingContext2D | null | undefined;

/** A canvas converts from every colour space that CSS has. */
function colourOf(css: string): Colour {
  let colour = colours.get(css);
  if (colour) return colour;
  let channels = css.startsWith("rgb") ? css.match(/[\d.]+/g)?.map(Number) : undefined;
  if (!channels) {
    palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (palette) palette.fillStyle = css;
    palette?.clearRect(0, 0, 1, 1);
    palette?.fillRect(0, 0, 1, 1);
    channels = [...(palette?.getImageData(0, 0, 1, 1).data ?? [])].map((value, at) => (at === 3 ? value / 255 : value));
  }
  const [red = 0, green = 0, blue = 0, alpha = 1] = channels;
  colour = [red, green, blue, alpha];
  if (colours.size > 5000) colours.clear();
  colours.set(css, colour);
  return colour;
}

function blend(top: Colour, below: Colour | undefined): Colour | undefined {
  const alpha = top[3];
  if (alpha === 1) return top;
  const mix = (at: 0 | 1 | 2): number => top[at] * alpha + (below?.[at] ?? 0) * (1 - alpha);
  return below && [mix(0), mix(1), mix(2), 1];
}

/** WCAG's contrast ratio, but colours of equal brightness and different hue count as distinct too. */
function contrast(one: Colour, other: Colour): number {
  if (Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]) + Math.abs(one[2] - other[2]) > 90) return Infinity;
  const light = ([red, green, blue]: Colour): number =>
    0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2 + 0.05;
  return Math.max(light(one) / light(other), light(other) / light(one));
}
