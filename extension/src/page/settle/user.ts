// Notices that the user is typing in this document, so that an agent does not take the focus from them.
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { matches } from "../dom/dom.ts";
import { element } from "../dom/nodes.ts";
import { hasEditContext } from "../dom/roles.ts";
import { sleep } from "../dom/scheduling.ts";
import { focusedElement, knownRoots, selfAndAncestors } from "../dom/tree.ts";
import { watchTyping } from "./unsaved.ts";
import { currentWatch } from "./watch.ts";

/** The user counts as typing for this long after a key. */
const TYPING_MS = 3000;
/** In the user's own field, which keeps the focus, a pause this long is enough. */
const PAUSE_MS = 1000;

let lastKey = -Infinity;

function fieldInFocus(): Element | undefined {
  const focused = focusedElement();
  return focused && (matches(focused, ":read-write") || hasEditContext(focused)) ? focused : undefined;
}

export function watchUser(): void {
  watchTyping();
  // The keys before this script came left no other trace.
  if (navigator.userActivation.isActive && document.hasFocus() && fieldInFocus()) lastKey = performance.now();
  const onKey = (event: Event): void => {
    if (event.isTrusted && !currentWatch() && fieldInFocus()) lastKey = performance.now();
  };
  for (const type of ["keydown", "beforeinput"]) addEventListener(type, onKey, true);
}

export function hasFiles(): boolean {
  const inputs = knownRoots().flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input[type=file]")]);
  return inputs.some(({ files }) => files?.length) || Boolean(performance.eventCounts.get("drop"));
}

export async function isUserTyping({ node }: ScriptCommands["IsUserTyping"]["params"]): Promise<boolean> {
  const quietFor = (): number => performance.now() - lastKey;
  const field = quietFor() < TYPING_MS ? fieldInFocus() : undefined;
  if (!field) return false;
  if (node === null || !selfAndAncestors(element(node)).includes(field)) return true;
  await sleep(Math.max(PAUSE_MS - quietFor(), 0) + 1);
  return quietFor() < PAUSE_MS;
}
