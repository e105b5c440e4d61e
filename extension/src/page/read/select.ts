// Finds elements by CSS selector.
import type { ScriptCommands, Selected } from "../../shared/protocol.gen.ts";
import { attr } from "../dom/dom.ts";
import { labelsOf } from "../dom/labels.ts";
import { nodeOf } from "../dom/nodes.ts";
import { isRendered, roots } from "../dom/tree.ts";

const MAX_MATCHES = 1000;
const LOOKS_LIKE_URL = /^\s*([a-z][\w+.-]*:\/\/|\.{0,2}\/\S|\S*\?\S+=)/i;

/** Runs a selector in the document and in each shadow tree. */
export function select({ selector, attributes }: ScriptCommands["Select"]["params"]): Selected {
  const found: Element[] = [];
  try {
    for (const root of roots()) {
      const holdsUrl = (name: string): boolean =>
        [...root.querySelectorAll(`[${CSS.escape(name)}]`)].some((element) =>
          LOOKS_LIKE_URL.test(attr(element, name) ?? ""),
        );
      const tested = attributes.find((name) => name && name !== "placeholder" && holdsUrl(name));
      if (tested) return { tests_url: tested };
      found.push(...[...root.querySelectorAll(selector)].slice(0, MAX_MATCHES));
    }
  } catch {
    return "invalid";
  }
  const isVisible = (element: Element): boolean => isRendered(element) || labelsOf(element).some(isRendered);
  return {
    found: found.slice(0, MAX_MATCHES).map((element) => ({ node: nodeOf(element), visible: isVisible(element) })),
  };
}
