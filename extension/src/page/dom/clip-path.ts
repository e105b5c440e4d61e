// The shape to which `clip-path` cuts an element.
import { boxOf, rootOf } from "./dom.ts";

/** Whether a point of the viewport is left. */
export type Clip = (x: number, y: number) => boolean;

const SAMPLES = [0.02, 0.15, 0.3, 0.5, 0.7, 0.85, 0.98];
const LENGTHS = /calc\([^()]*\)|[^\s,]+/g;

let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

/** Whether any of a box is left by all the clips. */
export function showsThrough(clips: Clip[] | undefined, box: DOMRect): boolean {
  if (!clips) return true;
  const { left, top, width, height } = box;
  const isLeft = (x: number, y: number): boolean => clips.every((clip) => clip(x, y));
  // A long passage may show only its first line.
  const rows = [top + Math.min(height / 2, 8), ...SAMPLES.map((down) => top + height * down)];
  return rows.some((y) => SAMPLES.some((across) => isLeft(left + width * across, y)));
}

/** Undefined for a shape that cannot be worked out, which is then taken to leave everything. */
export function clipOf(element: Element, clipPath: string): Clip | undefined {
  const [, kind, args = ""] = /^(\w+)\((.*)\)( border-box)?$/.exec(clipPath) ?? [];
  if (kind === "url") return isEmptyClipPath(element, args) ? () => false : undefined;
  const box = boxOf(element);
  const [width, height] = element instanceof HTMLElement ? [element.offsetWidth, element.offsetHeight] : [];
  if (!width || !height) return undefined;
  const shape = shapeOf(kind, args, width, height);
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d");
  const rule = args.startsWith("evenodd") ? "evenodd" : "nonzero";
  const isInside: Clip = (x, y) =>
    !shape ||
    !canvas ||
    canvas.isPointInPath(shape, ((x - box.x) * width) / box.width, ((y - box.y) * height) / box.height, rule);
  return shape && isInside;
}

function isEmptyClipPath(element: Element, url: string): boolean {
  const clip = rootOf(element).getElementById(url.slice(url.indexOf("#") + 1, -1));
  const isEmpty = (child: Element): boolean =>
    child instanceof SVGGeometryElement &&
    child.checkVisibility() &&
    child.getBBox().width * child.getBBox().height === 0;
  return clip instanceof SVGClipPathElement && [...clip.children].every(isEmpty);
}

/** A computed length is in pixels, in percent, or a `calc()` of the two. Anything else gives NaN. */
function pixels(length: string, whole: number): number {
  const terms = [...length.replaceAll(" ", "").matchAll(/([+-]?[\d.]+(?:e[+-]?\d+)?)(px|%)/g)];
  const worth = terms.map(([, value, unit]) => (unit === "%" ? (Number(value) * whole) / 100 : Number(value)));
  return terms.length > 0 ? worth.reduce((sum, value) => sum + value) : Number.NaN;
}

function shapeOf(kind: string | undefined, args: string, width: number, height: number): Path2D | undefined {
  if (/(min|max|clamp)\(/.test(args)) return undefined;
  if (kind === "path") return new Path2D(args.slice(args.indexOf('"') + 1, -1));
  const [sizes = [], centre = []] = args
    .replace(/^(evenodd|nonzero), | round .*/, "")
    .split(/(?:^| )at /)
    .map((part): string[] => part.match(LENGTHS) ?? []);
  const point = ([x = "50%", y = "50%"]: string[]): [number, number] => [pixels(x, width), pixels(y, height)];
  const shape = new Path2D();
  let numbers: number[] = [];
  if (kind === "inset") {
    const [top = "", right = top, bottom = top, left = right] = sizes;
    const [[x, y], [fromRight, fromBottom]] = [point([left, top]), point([right, bottom])];
    numbers = [x, y, fromRight, fromBottom];
    shape.rect(x, y, Math.max(width - x - fromRight, 0), Math.max(height - y - fromBottom, 0));
  } else if (kind === "polygon") {
    numbers = sizes.map((size, at) => pixels(size, at % 2 ? height : width));
    for (let at = 0; at < sizes.length; at += 2) shape.lineTo(...point(sizes.slice(at, at + 2)));
  } else if (kind === "circle" || kind === "ellipse") {
    const radius = pixels(sizes[0] ?? "", Math.hypot(width, height) / Math.SQRT2);
    const radii: [number, number] = kind === "circle" ? [radius, radius] : point([sizes[0] ?? "", sizes[1] ?? ""]);
    numbers = [...point(centre), ...radii];
    shape.ellipse(...point(centre), Math.max(radii[0], 0), Math.max(radii[1], 0), 0, 0, 2 * Math.PI);
  }
  return numbers.length > 0 && numbers.every(Number.isFinite) ? shape : undefined;
}
