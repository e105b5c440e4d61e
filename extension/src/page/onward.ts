// The short ways through a form, for as long as the page stays as it was walked.
import type { Field, ScriptCommands } from "../protocol.gen.ts";
import { pointInReach } from "./aim.ts";
import { isAsWalked } from "./calm.ts";
import { focusedElement, lineage, rootOf } from "./dom.ts";
import { describe, focus, isTextField, moveFocus } from "./fields.ts";
import { element } from "./nodes.ts";
import { hasScheduledNothing } from "./quiet.ts";
import { recordKey } from "./record.ts";

export function resume({ node, version }: ScriptCommands["Resume"]["params"]): Field | null {
  const target = element(node);
  // A row that is known by a field's value may be given to another record with no change to the tree.
  if (!isAsWalked(version) || recordKey(target) !== undefined) return null;
  return pointInReach(target, null, "type") && describe({ node });
}

/** As `resume`, for an empty text field about which the host has nothing to decide. */
function plainField(node: number, version: number): Field | null {
  const field = resume({ node, version });
  if (field?.node !== node || !(field.kind === "line" || field.kind === "lines")) return null;
  return field.protected || field.filled || field.locked || field.boxes.length > 1 ? null : field;
}

/** The listeners of shadow trees have not been looked at. */
const isOutsideShadows = (field: Element): boolean => lineage(field).every((outer) => rootOf(outer) === document);

export async function advance(wish: ScriptCommands["Advance"]["params"]): Promise<Field | null> {
  const typed = element(wish.from);
  const field = isTextField(typed) && typed.value === wish.holding ? plainField(wish.node, wish.version) : null;
  if (!field) return null;
  const next = element(wish.node);
  // After a key, Chrome holds timers back until it has drawn. So `focus` waits for one only if a script could answer.
  const isUnheard = !wish.heard && [typed, next].every(isOutsideShadows) && hasScheduledNothing();
  if (isUnheard) moveFocus(next);
  const isSure = isUnheard && focusedElement() === next;
  return isSure || (await focus({ node: wish.node, select: "all" })) === "done" ? field : null;
}

/** Nothing listens, so a field needs neither the focus nor an event. */
export function insertAll({ texts, version }: ScriptCommands["InsertAll"]["params"]): number {
  let count = 0;
  for (const [node, text] of texts) {
    const target = element(node);
    const isPlain = isOutsideShadows(target) && plainField(node, version);
    if (!isPlain || !isTextField(target)) break;
    // The browser holds only what a key has typed to these two limits.
    if (text.length < target.minLength || (target.maxLength >= 0 && text.length > target.maxLength)) break;
    target.value = text;
    if (target.value !== text || !target.validity.valid) {
      target.value = "";
      break;
    }
    count++;
  }
  return count;
}
