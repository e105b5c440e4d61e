// Sets the controls whose value the browser's own picker would set.
import type { Chosen, ScriptCommands } from "../../shared/protocol.gen.ts";
import { element } from "../dom/nodes.ts";
import { optionsNamed, optionsOf } from "../dom/options.ts";
import { FORMATS, fieldValue } from "../dom/values.ts";
import { isProtected } from "../privacy/protected-fields.ts";
import { moveFocus } from "./focus.ts";

const MAX_OPTIONS_LISTED = 2000;

export function choose({ node, values, leave_step }: ScriptCommands["Choose"]["params"]): Chosen {
  const given = element(node);
  const option = given instanceof HTMLOptionElement ? given : undefined;
  const target = (option?.closest("select") ?? given) as HTMLSelectElement | HTMLInputElement;
  const before = fieldValue(target);
  const refusal = target instanceof HTMLSelectElement ? pickOptions(target, values, option) : setInput(target, values);
  if (refusal) return refusal;
  const wanted = target.type === "range" ? String(Number(values[0])) : fieldValue(target);
  const isRange = target instanceof HTMLInputElement && target.type === "range";
  const key = isRange && leave_step && target.value !== before ? stepBack(target, Number(before)) : undefined;
  const hasChanged = fieldValue(target) !== before;
  if (hasChanged || target instanceof HTMLSelectElement) {
    target.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    target.dispatchEvent(new Event("change", { bubbles: true }));
  }
  if (key) return { step_left: key };
  if (isRange) letGo(target, hasChanged);
  return { done: isProtected(target) ? "" : wanted };
}

/** Moves a range one step towards where it was, and returns the key that undoes that. */
function stepBack(range: HTMLInputElement, from: number): string | undefined {
  if (range.step === "any") return undefined;
  const isRising = range.valueAsNumber > from;
  range.stepDown(isRising ? 1 : -1);
  return isRising ? "ArrowUp" : "ArrowDown";
}

/** Some sliders commit their value only when the pointer or a key is released. */
function letGo(range: Element, withKey: boolean): void {
  const init = { bubbles: true, composed: true };
  if (withKey) range.dispatchEvent(new KeyboardEvent("keyup", { ...init, key: "ArrowUp" }));
  range.dispatchEvent(new PointerEvent("pointerup", init));
  range.dispatchEvent(new MouseEvent("mouseup", init));
}

function pickOptions(select: HTMLSelectElement, values: string[], only?: HTMLOptionElement): Chosen | undefined {
  if (!select.multiple && values.length !== 1) return "only_one";
  const options = [...select.options];
  const picked: HTMLOptionElement[] = [];
  for (const [index, value] of values.entries()) {
    const [found, other] = only ? [{ element: only }] : optionsNamed(select, value, true);
    const option = found?.element;
    if (!option || other) {
      const labels = optionsOf(select).map(({ label }) => label);
      return { no_option: { index, options: labels.slice(0, MAX_OPTIONS_LISTED) } };
    }
    if (option.matches(":disabled")) return { disabled_option: { index } };
    picked.push(option);
  }
  moveFocus(select);
  if (select.multiple) for (const option of options) option.selected = picked.includes(option);
  else select.selectedIndex = picked[0]?.index ?? -1;
  return undefined;
}

function setInput(input: HTMLInputElement, values: string[]): Chosen | undefined {
  const [given, ...rest] = values;
  if (given === undefined || rest.length > 0) return "only_one";
  const value = input.type === "color" ? given.trim().replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3") : given.trim();
  // The browser would silently put a default in place of a value that it does not take.
  const trial = Object.assign(document.createElement("input"), { type: input.type, value });
  const isTaken =
    input.type === "range"
      ? value !== "" && Number.isFinite(Number(value))
      : input.type === "color"
        ? /^#[\da-f]{6}$/i.test(value)
        : value === "" || trial.value !== "";
  if (!isTaken) return { bad_format: FORMATS[input.type] ?? "50" };
  moveFocus(input);
  // Set from this world, the value passes by React's tracker, which then takes the event for a person's change.
  input.value = value;
  return undefined;
}
