// Finds where private things are drawn, for a picture that is masked outside the page. The page is left as it is, so
// nothing clips a thing to its box: where it might reach further, its mask is larger.
import type { Rect } from "../../shared/protocol.gen.ts";
import { boxesOf, boxOf } from "../dom/dom.ts";
import { frameMatrix } from "../dom/geometry.ts";
import { FRAMES } from "../dom/roles.ts";
import { nextFrame } from "../dom/scheduling.ts";
import { roots, selfAndAncestors } from "../dom/tree.ts";
import { findPrivate, type Privacy } from "./find-private.ts";
import type { Part } from "./locate.ts";
import { rangeOf } from "./paint.ts";

/** How far a glyph may reach out of its box, in ems. */
const OVERHANG = 0.25;
const EVERYTHING: Rect = { x: 0, y: 0, width: 30_000, height: 30_000 };

export async function findMasks(privacy: Privacy): Promise<Rect[]> {
  const trees = [...roots()];
  // The host places a frame's masks only by moving and scaling them.
  const turned = trees.flatMap((root) => [...root.querySelectorAll(FRAMES)]).filter(isTurned);
  const masks = [
    ...findPrivate(privacy, trees).flat().flatMap(masksOf),
    ...turned.map((frame) => grown(boxOf(frame), 0)),
  ];
  // Without the debugger, a capture shows the last frame that was drawn.
  await nextFrame();
  await nextFrame();
  // Under a pinch, boxes and pixels do not line up.
  return (visualViewport?.scale ?? 1) === 1 ? masks : [EVERYTHING];
}

function isTurned(frame: Element): boolean {
  const { a, b, c, d } = frameMatrix(frame);
  return a < 0 || Math.abs(a - d) + Math.abs(b) + Math.abs(c) > 1e-4;
}

function masksOf({ piece: { of, parent, pseudo }, from, to }: Part): Rect[] {
  const style = getComputedStyle(parent, pseudo);
  const shadows = [...style.textShadow.matchAll(/([\d.]+)px/g)].map(([, length]) => Number(length));
  const margin = parseFloat(style.fontSize) * OVERHANG + 3 * Math.max(0, ...shadows);
  if (of) return [...rangeOf({ of, parent, from, to }).getClientRects()].map((box) => grown(box, margin));
  const boxed = selfAndAncestors(parent).find((outer) => boxesOf(outer).length > 0) ?? parent;
  const content = new Range();
  content.selectNodeContents(boxed);
  const boxes = [boxOf(boxed), content.getBoundingClientRect()].filter(({ width, height }) => width + height > 0);
  if (!pseudo) return boxes.map((box) => grown(box, margin));
  // What a style sheet generates has no box that can be asked for.
  const staysInLine = style.position === "static" && style.transform === "none" && style.float === "none";
  return staysInLine ? boxes.map((box) => ({ ...grown(box, margin), x: 0, width: EVERYTHING.width })) : [EVERYTHING];
}

function grown({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}
