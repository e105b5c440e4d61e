// A field's labels, cached for one command: `element.labels` searches the whole document, which is quadratic in a form.
import { markUncacheable } from "./cacheability.ts";
import { boxOf, queryAll, rootOf } from "./dom.ts";
import { virtualEditorOf } from "./editors/kinds.ts";
import { selfAndAncestors } from "./tree.ts";

let byRoot = new Map<Node, Map<Element, HTMLLabelElement[]>>();

export function clearLabelCache(): void {
  byRoot = new Map();
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  const root = rootOf(element);
  let labels = byRoot.get(root);
  if (!labels) {
    labels = new Map();
    for (const label of root.querySelectorAll("label")) {
      const control = label.control;
      if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
    }
    byRoot.set(root, labels);
  }
  if (labels.has(element)) markUncacheable();
  return labels.get(element) ?? [];
}

/** What a person presses in place of a field that is itself hidden or tiny: its labels, or the box drawn around it. */
export function proxiesOf(field: Element): Element[] {
  const isTiny = (element: Element): boolean => boxOf(element).width < 4 || boxOf(element).height < 4;
  const root = virtualEditorOf(field)?.root;
  if (root) return [root];
  if (!(field instanceof HTMLInputElement)) return labelsOf(field);
  const { opacity, pointerEvents } = getComputedStyle(field);
  if (!isTiny(field) && opacity !== "0" && (pointerEvents !== "none" || !field.readOnly)) return labelsOf(field);
  const around = selfAndAncestors(field)
    .slice(1, 4)
    .find((outer) => !isTiny(outer));
  const isOwnBox =
    around && boxOf(around).height < 100 && queryAll(around, "input:not([type=hidden],[aria-hidden=true])").length <= 1;
  return isOwnBox && labelsOf(field).length === 0 ? [around] : labelsOf(field);
}
