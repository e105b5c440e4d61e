// Finds a modal that does not say that it is one, by the veil that it draws over the page.
import { boxOf, elementAt, isRendered, lineage, matches } from "../dom/dom.ts";
import { screenBox } from "../dom/geometry.ts";
import { firstControlIn } from "../dom/roles.ts";

const DIALOGS = "dialog[open],[role=dialog],[role=alertdialog]";

function isVeil(element: Element): boolean {
  const [style, box, screen] = [getComputedStyle(element), boxOf(element), screenBox()];
  const dims = /(^rgba\(.*,|\/) 0\.\d+\)$/.test(style.backgroundColor) || style.backdropFilter !== "none";
  const fades = Number(style.opacity) > 0 && Number(style.opacity) < 1;
  return (
    style.position === "fixed" && (dims || fades) && box.width >= screen.width - 2 && box.height >= screen.height - 2
  );
}

export function veiledModal(): Element | undefined {
  const { width, height } = screenBox();
  const hits = [elementAt(2, 2), elementAt(width - 3, height - 3)];
  const veil = hits.flatMap((hit) => (hit ? lineage(hit) : [])).find(isVeil);
  if (!veil || [...document.querySelectorAll(":modal,[aria-modal=true]")].some(isRendered)) return undefined;
  const isAbove = (panel: Element): boolean => {
    const box = boxOf(panel);
    const hit = elementAt(box.x + box.width / 2, Math.min(box.y + box.height / 2, height - 3));
    return hit !== null && lineage(hit).includes(panel) && firstControlIn(panel) !== undefined;
  };
  const around = lineage(veil);
  const centre = elementAt(width / 2, height / 2);
  const atCentre = centre && lineage(centre).findLast((outer) => !around.includes(outer));
  const panels = [
    ...[...document.querySelectorAll(DIALOGS)].reverse(),
    veil,
    veil.nextElementSibling,
    veil.previousElementSibling,
    atCentre,
  ];
  return panels.find((panel) => panel && !matches(panel, "html,body") && isAbove(panel)) ?? undefined;
}
