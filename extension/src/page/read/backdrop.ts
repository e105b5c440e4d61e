// Finds a modal that has no role or attribute to say so, by the backdrop that it draws over the page.
import { boxOf, matches } from "../dom/dom.ts";
import { viewportBox } from "../dom/geometry.ts";
import { firstControlIn } from "../dom/roles.ts";
import { elementAt, isRendered, selfAndAncestors } from "../dom/tree.ts";

const DIALOGS = "dialog[open],[role=dialog],[role=alertdialog]";

function isBackdrop(element: Element): boolean {
  const [style, box, screen] = [getComputedStyle(element), boxOf(element), viewportBox()];
  const dims = /(^rgba\(.*,|\/) 0\.\d+\)$/.test(style.backgroundColor) || style.backdropFilter !== "none";
  const fades = Number(style.opacity) > 0 && Number(style.opacity) < 1;
  return (
    style.position === "fixed" && (dims || fades) && box.width >= screen.width - 2 && box.height >= screen.height - 2
  );
}

export function undeclaredModal(): Element | undefined {
  const { width, height } = viewportBox();
  const hits = [elementAt(2, 2), elementAt(width - 3, height - 3)];
  const backdrop = hits.flatMap((hit) => (hit ? selfAndAncestors(hit) : [])).find(isBackdrop);
  if (!backdrop || [...document.querySelectorAll(":modal,[aria-modal=true]")].some(isRendered)) return undefined;
  const isAbove = (panel: Element): boolean => {
    const box = boxOf(panel);
    const hit = elementAt(box.x + box.width / 2, Math.min(box.y + box.height / 2, height - 3));
    return hit !== null && selfAndAncestors(hit).includes(panel) && firstControlIn(panel) !== undefined;
  };
  const around = selfAndAncestors(backdrop);
  const centre = elementAt(width / 2, height / 2);
  const atCentre = centre && selfAndAncestors(centre).findLast((outer) => !around.includes(outer));
  const panels = [
    ...[...document.querySelectorAll(DIALOGS)].reverse(),
    backdrop,
    backdrop.nextElementSibling,
    backdrop.previousElementSibling,
    atCentre,
  ];
  return panels.find((panel) => panel && !matches(panel, "html,body") && isAbove(panel)) ?? undefined;
}
