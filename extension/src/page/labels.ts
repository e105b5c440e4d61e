// An element's own `labels` searches the whole document each time, which is quadratic in a long form.
import { rootOf } from "./dom.ts";

let byRoot = new Map<Node, Map<Element, HTMLLabelElement[]>>();

export function forgetLabels(): void {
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
  return labels.get(element) ?? [];
}
