// The text of an editor that draws only a part of it.
import { PROBE } from "../../../shared/probe.ts";
import { boxOf, queryAll } from "../dom.ts";
import type { VirtualEditor } from "./kinds.ts";

let probeState: "not asked for" | "wanted" | "asked for" = "not asked for";

/** True once, after a read that the probe would have made whole. */
export function takeProbeWish(): boolean {
  if (probeState !== "wanted") return false;
  probeState = "asked for";
  return true;
}

/** All of it, from the editor's own API. Undefined where there is none to ask. */
export function wholeText(root: Element): string | undefined {
  if (probeState === "not asked for" && dispatchEvent(new Event(PROBE.ping, { cancelable: true })))
    probeState = "wanted";
  let text: unknown;
  const take = (event: Event): void => {
    text = (event as CustomEvent).detail;
  };
  addEventListener(PROBE.editorText, take);
  root.dispatchEvent(new Event(PROBE.readEditor, { composed: true }));
  removeEventListener(PROBE.editorText, take);
  return typeof text === "string" ? withLineFeeds(text) : undefined;
}

/** The lines that a well-known editor has drawn. */
export function drawnText({ root, lines }: VirtualEditor): string {
  const drawn = lines ? queryAll(root, lines).filter((line) => !line.closest(".sticky-widget")) : [];
  return drawn
    .map((line) => ({ top: boxOf(line).top, text: line.textContent ?? "" }))
    .sort((one, other) => one.top - other.top)
    .map(({ text }) => text.replace(/\u00a0/g, " ").replace(/\u200b/g, ""))
    .join("\n")
    .trimEnd()
    .toWellFormed();
}

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n").toWellFormed();
