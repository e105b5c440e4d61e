// Panes that scroll on their own, and scrolling one for a full-page screenshot.
import type { Pane, ScriptCommands } from "../../shared/protocol.gen.ts";
import { boxOf, matches } from "../dom/dom.ts";
import { centreOf, clipByScrollers, overlap, viewportBox } from "../dom/geometry.ts";
import { element, nodeOf } from "../dom/nodes.ts";
import { nextFrame } from "../dom/scheduling.ts";
import { elementAt, isRendered, roots, selfAndAncestors } from "../dom/tree.ts";
import { Paint } from "../privacy/paint.ts";

/** If the host never comes back, the pane goes back by itself. */
const EXPIRY_MS = 20_000;
/** Less than this out of view is padding. */
const MIN_HIDDEN_PX = 4;
/** A fixed element that is taller than this share of a pane is its background or a sidebar, not a bar over it. */
const MAX_BAR_SHARE = 0.5;

let held: { pane: Element; top: number; paint: Paint; expiry?: ReturnType<typeof setTimeout> } | undefined;

const allElements = (): Element[] => [...roots()].flatMap((root) => [...root.querySelectorAll("*")]);
const isPage = (pane: Element): boolean => pane === (document.scrollingElement ?? document.documentElement);

function scrolls(candidate: Element): boolean {
  if (!(candidate.scrollHeight - candidate.clientHeight > MIN_HIDDEN_PX)) return false;
  if (isPage(candidate)) return window !== top;
  // The viewport takes over the body's overflow, unless the root has one of its own.
  const isViewport = matches(
    candidate,
    getComputedStyle(document.documentElement).overflow === "visible" ? "html,body" : "html",
  );
  return !isViewport && /auto|scroll/.test(getComputedStyle(candidate).overflowY) && isRendered(candidate);
}

/** Its box without borders and scrollbars. */
function windowOf(pane: Element): DOMRect {
  const { x, y } = isPage(pane) ? { x: 0, y: 0 } : boxOf(pane);
  const [left, top] = isPage(pane) ? [0, 0] : [pane.clientLeft, pane.clientTop];
  return new DOMRect(x + left, y + top, pane.clientWidth, pane.clientHeight);
}

/** A reversed column counts from its end, below zero. */
function leastScrollTop(pane: Element): number {
  const { display, flexDirection } = getComputedStyle(pane);
  const isReversed = pane.scrollTop < 0 || (display.includes("flex") && flexDirection === "column-reverse");
  return isReversed ? pane.clientHeight - pane.scrollHeight : 0;
}

export function panes(): Pane[] {
  return allElements()
    .filter(scrolls)
    .flatMap((pane) => {
      const { x, y, width, height } = windowOf(pane);
      const shown = clipByScrollers({ x, y, width, height }, pane);
      if (!shown) return [];
      const centre = centreOf(overlap(shown, viewportBox()) ?? shown);
      const hit = elementAt(centre.x, centre.y);
      const isScaled = !isPage(pane) && Math.abs(boxOf(pane).height - (pane as HTMLElement).offsetHeight) > 1;
      const isClear = !isScaled && shown.height > height - 1 && hit !== null && selfAndAncestors(hit).includes(pane);
      const [top, content] = [pane.scrollTop - leastScrollTop(pane), pane.scrollHeight];
      return { node: nodeOf(pane), area: shown, top, content, is_clear: isClear };
    });
}

function scrollPane(pane: Element, top: number): void {
  Element.prototype.scrollTo.call<Element, [ScrollToOptions], void>(pane, { top, behavior: "instant" });
}

export function holdPane({ node, top, first, last }: ScriptCommands["HoldPane"]["params"]): Promise<number> {
  const pane = element(node);
  if (held?.pane !== pane) releasePane();
  held ??= { pane, top: pane.scrollTop, paint: new Paint() };
  clearTimeout(held.expiry);
  held.expiry = setTimeout(releasePane, EXPIRY_MS);
  const { paint } = held;
  paint.remove();
  paint.restyle(isPage(pane) ? document.documentElement : pane, { scrollSnapType: "none" });
  const area = windowOf(pane);
  for (const other of allElements()) {
    const { position } = getComputedStyle(other);
    if (position === "static" || position === "relative" || other.contains(pane)) continue;
    const isInside = selfAndAncestors(other).includes(pane);
    if (isInside && position === "sticky") paint.restyle(other, { top: "auto", bottom: "auto" });
    if (isInside && position !== "fixed") continue;
    // A bar over the pane would hide a strip of each part, so it shows only at its own end.
    const over = overlap(boxOf(other), area);
    if (!over || over.height > area.height * MAX_BAR_SHARE) continue;
    if (!(centreOf(over).y < centreOf(area).y ? first : last)) paint.restyle(other, { opacity: "0" });
  }
  return movePane({ node, top });
}

export async function movePane({ node, top }: ScriptCommands["ScrollPane"]["params"]): Promise<number> {
  const pane = element(node);
  scrollPane(pane, top + leastScrollTop(pane));
  // A virtual list draws its rows in the frame after the scroll event.
  await nextFrame();
  await nextFrame();
  return pane.scrollTop - leastScrollTop(pane);
}

export function releasePane(): void {
  if (!held) return;
  clearTimeout(held.expiry);
  scrollPane(held.pane, held.top);
  held.paint.remove();
  held = undefined;
}
