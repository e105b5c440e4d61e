// The links of an image map, which have no boxes of their own.
import type { Rect } from "../../shared/protocol.gen.ts";
import { attr, boxOf, queryAll, rootOf } from "./dom.ts";
import { isRendered } from "./tree.ts";

export function areasOf(image: HTMLImageElement): Element[] {
  if (!image.useMap) return [];
  const maps = [...rootOf(image).querySelectorAll("map")];
  const map = maps.find(({ name, id }) => `#${name || id}` === image.useMap);
  return map ? queryAll(map, "area[href]") : [];
}

export function imageOf(area: Element): HTMLImageElement | undefined {
  const images = [...rootOf(area).querySelectorAll<HTMLImageElement>("img[usemap]")];
  return images.find((image) => isRendered(image) && areasOf(image).includes(area));
}

/** The box around an area's shape. */
export function areaBox(area: Element, image: HTMLImageElement): Rect {
  const numbers = (attr(area, "coords")?.match(/-?[\d.]+/g) ?? []).slice(0, 2000).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const box = boxOf(image);
  if (corners.length < 4) return box;
  const [xs, ys] = [corners.filter((_, at) => at % 2 === 0), corners.filter((_, at) => at % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { x: box.x + left, y: box.y + top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}
