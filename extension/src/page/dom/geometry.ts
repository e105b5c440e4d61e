// Where things are, within a frame and across its edge.
import type { Measures, Point, Rect, ScriptCommands, Spot } from "../../shared/protocol.gen.ts";
import { boxOf, elementAt, isRendered, lineage, matches } from "./dom.ts";
import { standInsOf } from "./labels.ts";
import { element, nodeOf } from "./nodes.ts";
import { CONTROLS, FRAMES } from "./roles.ts";

export const centreOf = (box: Rect): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export function overlap(one: Rect, other: Rect): Rect | null {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return width >= 1 && height >= 1 ? { x, y, width, height } : null;
}

/** The viewport without its scrollbars. */
export function screenBox(): Rect {
  return { x: 0, y: 0, width: visualViewport?.width || innerWidth, height: visualViewport?.height || innerHeight };
}

/** The part of a box that the scrollers around an element let show. */
export function clipByScrollers(box: Rect, within: Element): Rect | null {
  let shown: Rect | null = box;
  for (const outer of lineage(within)) {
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
  for (const outer of lineage(frame)) {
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

export function through(matrix: DOMMatrix, point: Point): Point {
  const { x, y } = matrix.transformPoint(point);
  return { x, y };
}

export function under({ point }: ScriptCommands["Under"]["params"]): Spot | null {
  const found = elementAt(point.x, point.y);
  if (!found) return null;
  if (matches(found, FRAMES)) return { node: nodeOf(found), inner: through(frameMatrix(found).inverse(), point) };
  return { node: nodeOf(lineage(found).find((outer) => matches(outer, CONTROLS)) ?? found), inner: null };
}

function contentBox(frame: Element): Rect {
  const [matrix, style] = [frameMatrix(frame), getComputedStyle(frame)];
  const width = frame.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  const height = frame.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
  return { ...through(matrix, { x: 0, y: 0 }), width: width * matrix.a, height: height * matrix.d };
}

export function measure({ nodes, frames, clipped }: ScriptCommands["Measure"]["params"]): Measures {
  const ownBox = (target: Element): Rect | null => {
    const drawn = [target, ...standInsOf(target)].find((shape) => isRendered(shape) && boxOf(shape).width > 2);
    if (!drawn) return null;
    const { x, y, width, height } = boxOf(drawn);
    return clipped ? clipByScrollers({ x, y, width, height }, drawn) : { x, y, width, height };
  };
  const ifStillThere = (box: (target: Element) => Rect | null) => (node: number) => {
    try {
      return box(element(node));
    } catch {
      return null;
    }
  };
  const root = document.scrollingElement ?? document.documentElement;
  const view = {
    visible: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    page_width: root.scrollWidth,
    page_height: Math.max(root.scrollHeight, innerHeight),
    pixel_ratio: devicePixelRatio,
  };
  return { view, boxes: [...nodes.map(ifStillThere(ownBox)), ...frames.map(ifStillThere(contentBox))] };
}
