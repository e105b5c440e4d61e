// The page's side of the agent's clipboard: its keys, and what the page copies during an action.
import { type Formats, PROBE } from "../../../shared/probe.ts";
import type { Copied, ScriptCommands } from "../../../shared/protocol.gen.ts";
import { matches } from "../../dom/dom.ts";
import { isProtected } from "../../privacy/protected-fields.ts";
import { actionSignal } from "../../settle/contain.ts";
import { offerKey } from "../synthesize.ts";
import { EVENT, eventTarget, hiddenInSelection, offerCopy, selectedFormats } from "./copy.ts";
import { offerPaste, pasteByDefault } from "./paste.ts";

let copied: Copied | null = null;

/** What the page has copied since this was last asked. */
export function takeCopied(): Copied | null {
  const taken = copied;
  copied = null;
  return taken;
}

/** Takes in what the page copies by its own code, for as long as the action is watched. */
export function watchClipboard(): void {
  const signal = actionSignal();
  const detailOf = (event: Event): string => String((event as CustomEvent).detail);
  addEventListener(PROBE.copied, (event) => keep(JSON.parse(detailOf(event))), { signal });
  addEventListener(PROBE.copySelection, (event) => copyOrCut(detailOf(event) === "cut" ? "cut" : "copy"), { signal });
}

function keep(formats: Formats): void {
  const wellFormed = formats.map(([type, text]): Formats[number] => [
    `${type}`.toWellFormed(),
    `${text}`.toWellFormed(),
  ]);
  copied = { formats: wellFormed, hidden: hiddenInSelection() };
}

export function clipboardKey({ key, modifiers, operation, formats }: ScriptCommands["ClipboardKey"]["params"]): void {
  if (operation === "paste") dispatchEvent(new CustomEvent(PROBE.offer, { detail: JSON.stringify(formats) }));
  offerKey(key, modifiers, () => {
    if (operation !== "paste") copyOrCut(operation);
    else if (!offerPaste(formats)) pasteByDefault(formats);
  });
}

function copyOrCut(type: "copy" | "cut"): void {
  if (isProtected(eventTarget())) return;
  const given = offerCopy(type);
  const formats = given ?? selectedFormats();
  if (formats.length > 0) keep(formats);
  if (!given && formats.length > 0 && type === "cut" && matches(eventTarget(), ":read-write")) deleteByCut();
}

function deleteByCut(): void {
  if (eventTarget().dispatchEvent(new InputEvent("beforeinput", { ...EVENT, inputType: "deleteByCut" })))
    document.execCommand("delete");
}
