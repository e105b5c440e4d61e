// Answers the host's questions about layout: the element at a point, and the boxes of elements and frames.
import type { Measures, Rect, ScriptCommands, Spot } from "../../shared/protocol.gen.ts";
import { boxOf, matches } from "../dom/dom.ts";
import { clipByScrollers, frameMatrix, transformPoint } from "../dom/geometry.ts";
import { proxiesOf } from "../dom/labels.ts";
import { element, nodeOf } from "../dom/nodes.ts";
import { CONTROLS, FRAMES } from "../dom/roles.ts";
import { elementAt, isRendered, selfAndAncestors } from "../dom/tree.ts";

export function elementUnder({ point }: ScriptCommands["Under"]["params"]): Spot | null {
  const found = elementAt(point.x, point.y);
  if (!found) return null;
  if (matches(found, FRAMES))
    return { node: nodeOf(found), inner: transformPoint(frameMatrix(found).inverse(), point) };
  return { node: nodeOf(selfAndAncestors(found).find((outer) => matches(outer, CONTROLS)) ?? found), inner: null };
}

function contentBox(frame: Element): Rect {
  const [matrix, style] = [frameMatrix(frame), getComputedStyle(frame)];
  const width = frame.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  const height = frame.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
  return { ...transformPoint(matrix, { x: 0, y: 0 }), width: width * matrix.a, height: height * matrix.d };
}

export function measure({ nodes, frames, clipped }: ScriptCommands["Measure"]["params"]): Measures {
  const ownBox = (target: Element): Rect | null => {
    const drawn = [target, ...proxiesOf(target)].find((shape) => isRendered(shape) && boxOf(shape).width > 2);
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
