// Nothing tells what a control that a script draws held at first. So one that input has reached counts as changed.
import { selfAndAncestors } from "../../dom/tree.ts";

const touched = new WeakSet<EventTarget>();

for (const type of ["pointerdown", "click", "keydown", "input", "change"]) {
  const note = (event: Event): void => {
    for (const target of event.composedPath()) touched.add(target);
  };
  addEventListener(type, note, { capture: true, passive: true });
}

/** Input may go to a label or a button beside the field, so so many `levels` around it count too. */
export function wasTouched(field: Element, levels: number): boolean {
  const root = field.getRootNode();
  // An event shows nothing of a closed tree but its host.
  if (root instanceof ShadowRoot && root.mode === "closed") return wasTouched(root.host, 0);
  return selfAndAncestors(field)
    .slice(0, levels + 1)
    .some((outer) => touched.has(outer));
}
