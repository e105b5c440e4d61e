// Input as DOM events, for where the debugger is not to be had. What the browser would do by default is done by hand.
import { PROBE } from "../../shared/probe.ts";
import type { InputEvent as Input, Key, Point, ScriptCommands } from "../../shared/protocol.gen.ts";
import { boxOf, elementAt, focusedElement, isRendered, lineage, matches, roots } from "../dom/dom.ts";
import { centreOf } from "../dom/geometry.ts";
import { CONTROLS } from "../dom/roles.ts";
import { nextFrame, nextTask } from "../settle/idle.ts";
import { moveFocus } from "./fields.ts";

const BUTTONS = { left: 0, middle: 1, right: 2 };
const HELD = { left: 1, middle: 4, right: 2 };
const FOCUSABLE = `${CONTROLS},[tabindex]`;
const CARRY_STEPS = 6;

let under: Element | undefined;
let grip: { from: Point; source: Element | undefined; data?: DataTransfer; accepted?: boolean } | undefined;

export async function synthesize({ events }: ScriptCommands["Synthesize"]["params"]): Promise<void> {
  for (const event of events) {
    if (event.type === "move") move(event, {});
    else if (event.type === "click") click(event);
    else if (event.type === "key") press(event.key, event.modifiers, event.command);
    else if (event.type === "insert") edit("insertText", event.text);
    else if (event.type === "grab") grab(event);
    else if (event.type === "carry") await carry(event);
    else release(event);
    // A page may take in one event only after its handler has returned.
    await nextTask();
  }
}

const keysHeld = (bits: number): EventModifierInit => ({
  altKey: !!(bits & 1),
  ctrlKey: !!(bits & 2),
  metaKey: !!(bits & 4),
  shiftKey: !!(bits & 8),
});
const COMMON = { bubbles: true, cancelable: true, composed: true, view: window };
const at = ({ x, y }: Point): MouseEventInit => ({ ...COMMON, clientX: x, clientY: y, screenX: x, screenY: y });
const hit = ({ x, y }: Point): Element => elementAt(x, y) ?? document.documentElement;

/** A pointer event and its mouse event. False if the page cancelled the mouse event. */
function both(target: Element, type: string, init: MouseEventInit): boolean {
  target.dispatchEvent(
    new PointerEvent(`pointer${type}`, { ...init, pointerId: 1, pointerType: "mouse", isPrimary: true }),
  );
  return target.dispatchEvent(new MouseEvent(`mouse${type}`, init));
}

function move(point: Point, extra: MouseEventInit): void {
  const [target, init] = [hit(point), { ...at(point), ...extra }];
  if (target !== under) {
    const [left, entered] = [under ? lineage(under) : [], lineage(target)];
    if (under) both(under, "out", { ...init, relatedTarget: target });
    for (const outer of left) if (!entered.includes(outer)) both(outer, "leave", { ...init, bubbles: false });
    both(target, "over", { ...init, relatedTarget: under ?? null });
    for (const outer of entered.reverse()) if (!left.includes(outer)) both(outer, "enter", { ...init, bubbles: false });
    under = target;
  }
  both(target, "move", init);
}

function down(target: Element, init: MouseEventInit): void {
  const focusable = lineage(target).find((outer) => matches(outer, FOCUSABLE));
  if (both(target, "down", init) && focusable) moveFocus(focusable);
}

function click(event: Extract<Input, { type: "click" }>): void {
  for (let detail = 1; detail <= event.count; detail++) {
    const target = hit(event);
    const init = { ...at(event), ...keysHeld(event.modifiers), button: BUTTONS[event.button], detail };
    down(target, { ...init, buttons: HELD[event.button] });
    if (event.button === "right") target.dispatchEvent(new MouseEvent("contextmenu", init));
    both(target, "up", init);
    if (event.button === "left") activate(target, init);
    else target.dispatchEvent(new MouseEvent("auxclick", init));
    if (detail === 2) target.dispatchEvent(new MouseEvent("dblclick", init));
  }
}

/** The second half of a click whose real release missed. */
export function finishClick(target: Element, { altKey, ctrlKey, metaKey, shiftKey }: MouseEvent): void {
  const init = { ...at(centreOf(boxOf(target))), altKey, ctrlKey, metaKey, shiftKey, detail: 1 };
  both(target, "up", init);
  activate(target, init);
}

function activate(target: Element, init: MouseEventInit): void {
  // Started from this world, a `javascript:` link would be judged by the extension's policy and not by the page's.
  const link = lineage(target).find((outer) => outer instanceof HTMLAnchorElement && outer.protocol === "javascript:");
  if (link && !link.dispatchEvent(new CustomEvent(PROBE.click, { cancelable: true, composed: true }))) return;
  target.dispatchEvent(new PointerEvent("click", { ...init, pointerId: 1, pointerType: "mouse" }));
}

function grab(point: Point): void {
  const target = hit(point);
  down(target, { ...at(point), buttons: 1 });
  grip = { from: point, source: lineage(target).find((outer) => outer instanceof HTMLElement && outer.draggable) };
}

const dragEvent = (type: string, point: Point): DragEvent =>
  new DragEvent(type, { ...at(point), dataTransfer: grip?.data ?? null });

async function carry(to: Point): Promise<void> {
  if (!grip) return;
  if (grip.source && !grip.data) {
    grip.data = new DataTransfer();
    if (!grip.source.dispatchEvent(dragEvent("dragstart", grip.from))) grip = { from: grip.from, source: undefined };
  }
  const { from, source } = grip;
  for (let step = 1; step <= CARRY_STEPS; step++) {
    await nextFrame();
    const point = {
      x: from.x + ((to.x - from.x) * step) / CARRY_STEPS,
      y: from.y + ((to.y - from.y) * step) / CARRY_STEPS,
    };
    if (!source) {
      move(point, { buttons: 1 });
      continue;
    }
    const target = hit(point);
    if (target !== under) {
      target.dispatchEvent(dragEvent("dragenter", point));
      under?.dispatchEvent(dragEvent("dragleave", point));
    }
    under = target;
    grip.accepted = !target.dispatchEvent(dragEvent("dragover", point));
  }
  grip.from = to;
}

function release(point: Point): void {
  const target = hit(point);
  if (grip?.source) {
    if (grip.accepted) target.dispatchEvent(dragEvent("drop", point));
    grip.source.dispatchEvent(dragEvent("dragend", point));
  } else {
    both(target, "up", at(point));
    // With no grip, this ends a click whose press came through the debugger.
    if (!grip) activate(target, { ...at(point), detail: 1 });
  }
  grip = undefined;
}

const EDIT_COMMANDS = {
  insertText: "insertText",
  insertLineBreak: "insertLineBreak",
  insertParagraph: "insertParagraph",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
};

function edit(inputType: keyof typeof EDIT_COMMANDS, data?: string): void {
  const target = focusedElement() ?? document.documentElement;
  // execCommand fires no beforeinput, and that is where some editors do all their work.
  if (target.dispatchEvent(new InputEvent("beforeinput", { ...COMMON, inputType, data: data ?? null }))) {
    document.execCommand(EDIT_COMMANDS[inputType], false, data);
  }
}

function press(key: Key, modifiers: number, command: string | null): void {
  const target = focusedElement() ?? document.documentElement;
  const init = { ...COMMON, ...keysHeld(modifiers), key: key.key, code: key.code, keyCode: key.key_code };
  const charCode = key.text.codePointAt(0) ?? 0;
  const goesOn =
    target.dispatchEvent(new KeyboardEvent("keydown", init)) &&
    (!key.text || target.dispatchEvent(new KeyboardEvent("keypress", { ...init, keyCode: charCode, charCode })));
  if (goesOn && command) document.execCommand(command);
  else if (goesOn) doDefault(target, key, Boolean(init.shiftKey));
  (focusedElement() ?? target).dispatchEvent(new KeyboardEvent("keyup", init));
}

const CARET_KEYS: Record<string, [direction: string, by: string]> = {
  ArrowLeft: ["backward", "character"],
  ArrowRight: ["forward", "character"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};

function doDefault(target: Element, { key, text }: Key, shift: boolean): void {
  const isButton = matches(target, "button,summary,input:is([type=button],[type=submit],[type=reset])");
  const caret = CARET_KEYS[key];
  if (
    (key === "Enter" && (isButton || matches(target, "a[href]"))) ||
    (key === " " && (isButton || matches(target, "[type=checkbox],[type=radio]")))
  ) {
    activate(target, COMMON);
  } else if (key === "Enter" && target instanceof HTMLInputElement) submitImplicitly(target);
  else if (key === "Enter")
    edit(shift || target instanceof HTMLTextAreaElement ? "insertLineBreak" : "insertParagraph");
  else if (key === "Backspace") edit("deleteContentBackward");
  else if (key === "Delete") edit("deleteContentForward");
  else if (key === "Escape") closeDialog();
  else if (key === "Tab") tabFrom(target, shift ? -1 : 1);
  else if (caret && matches(target, ":read-write")) getSelection()?.modify(shift ? "extend" : "move", ...caret);
  else if (text && matches(target, ":read-write")) edit("insertText", text);
}

function submitImplicitly(input: HTMLInputElement): void {
  input.dispatchEvent(new Event("change", { bubbles: true }));
  const form = input.form;
  if (!form) return;
  const buttons = [...document.querySelectorAll<HTMLButtonElement>("button,input[type=submit]")];
  const button = buttons.find((candidate) => candidate.form === form && candidate.type === "submit");
  if (button) button.click();
  else HTMLFormElement.prototype.requestSubmit.call(form);
}

function closeDialog(): void {
  const dialog = [...document.querySelectorAll<HTMLDialogElement>("dialog:modal")].at(-1);
  if (dialog?.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
}

function tabFrom(current: Element, step: number): void {
  const all = [...roots()].flatMap((root) => [...root.querySelectorAll<HTMLElement>(FOCUSABLE)]);
  const stops = all.filter(
    (stop) =>
      stop === current ||
      ((stop.tabIndex >= 0 || stop.isContentEditable) && isRendered(stop) && !matches(stop, ":disabled")),
  );
  const next = stops.at((stops.indexOf(current as HTMLElement) + step) % stops.length);
  if (next) moveFocus(next);
}
