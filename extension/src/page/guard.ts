// Watches a press arrive. A page can change between aiming and pressing; a press that would miss is stopped.
import type { Landing, ScriptCommands } from "../protocol.gen.ts";
import { reaches } from "./aim.ts";
import { elementAt } from "./dom.ts";
import { element } from "./nodes.ts";
import { holdRecord } from "./record.ts";

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
/** If the host never comes back, the user's own clicks must not stay guarded. */
const EXPIRY_MS = 5000;

let current: { stop: AbortController; landing: Landing; hovered: boolean } | undefined;

export function guard({ node, exact }: ScriptCommands["Guard"]["params"]): void {
  current?.stop.abort();
  const target = element(node);
  const state: typeof current = { stop: new AbortController(), landing: "unseen", hovered: false };
  current = state;
  const options = { capture: true, signal: AbortSignal.any([state.stop.signal, AbortSignal.timeout(EXPIRY_MS)]) };
  const isOnTarget = (event: Event): boolean =>
    !exact || (event instanceof MouseEvent && reaches(target, elementAt(event.clientX, event.clientY)));
  const isSameRecord = exact ? holdRecord(target) : () => true;
  const onPress = (event: Event): void => {
    if (state.landing === "unseen") state.landing = isOnTarget(event) && isSameRecord() ? "pressed" : "stopped";
    if (state.landing === "pressed" && event.type.endsWith("up")) state.landing = "clicked";
    if (state.landing !== "stopped") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, onPress, options);
  const onMove = (event: Event): void => {
    state.hovered = isOnTarget(event);
  };
  addEventListener("pointermove", onMove, options);
  // Last in line, after the page's own handlers: the browser's menu would open over the user's work.
  addEventListener("contextmenu", (event) => event.preventDefault(), { signal: options.signal });
}

export function hovered(): boolean {
  return current?.hovered ?? false;
}

export function endGuard(): Landing {
  current?.stop.abort();
  return current?.landing ?? "unseen";
}
