// Rectangles and points, within a frame and across its boundary.
import type { Point, Rect } from "../../shared/protocol.gen.ts";
import { boxOf, matches } from "./dom.ts";
import { selfAndAncestors } from "./tree.ts";

export const centreOf = (box: Rect): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export function overlap(one: Rect, other: Rect): Rect | null {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return width >= 1 && height >= 1 ? { x, y, width, height } : null;
}

/** The viewport without its scrollbars. */
export function viewportBox(): Rect {
  return { x: 0, y: 0, width: visualViewport?.width || innerWidth, height: visualViewport?.height || innerHeight };
}

/** The part of a box that the scrollers around an element let show. */
export function clipByScrollers(box: Rect, within: Element): Rect | null {
  let shown: Rect | null = box;
  for (const outer of selfAndAncestors(within)) {
    const style = getComputedStyle(outer);
    const clips =
      outer !== within && style.overflow !== "visible" && style.display !== "contents" && !matches(outer, "html,body");
    if (shown && clips) shown = overlap(shown, boxOf(outer));
    if (style.position === "fixed") break;
  }
  return shown;
}

/** Maps a frame's own coordinates to this document's: past the border and padding, through every transform. */
export function frameMatrix(frame: Element): DOMMatrix {
  const style = getComputedStyle(frame);
  let linear = new DOMMatrix();
  for (const outer of selfAndAncestors(frame)) {
    const { transform, scale, rotate, zoom } = getComputedStyle(outer);
    const own = new DOMMatrix().scale(Number(zoom) || 1);
    if (rotate.endsWith("deg")) own.rotateSelf(parseFloat(rotate) || 0);
    if (scale !== "none") own.scaleSelf(...(scale.split(" ").map(Number) as [number, number?]));
    if (transform !== "none") own.multiplySelf(new DOMMatrix(transform));
    linear = new DOMMatrix([own.a, own.b, own.c, own.d, 0, 0]).multiply(linear);
  }
  // Whatever the transforms' origins, the centre of the element is the centre of its bounding box.
  const centre = centreOf(boxOf(frame));
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
  const [left, top] = [clientLeft + parseFloat(style.paddingLeft), clientTop + parseFloat(style.paddingTop)];
  return new DOMMatrix()
    .translate(centre.x, centre.y)
    .multiply(linear)
    .translate(left - offsetWidth / 2, top - offsetHeight / 2);
}

export function transformPoint(matrix: DOMMatrix, point: Point): Point {
  const { x, y } = matrix.transformPoint(point);
  return { x, y };
}
