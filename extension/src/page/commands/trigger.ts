import type { Handlers } from "../../shared/commands.ts";
import type { Activation, ScriptCommands } from "../../shared/protocol.gen.ts";
import { describeTrigger } from "../act/trigger/describe.ts";
import { firedByKey } from "../act/trigger/keys.ts";
import { type Fired, firedByChoice, firedByClick, firedByDrop } from "../act/trigger/pointer.ts";
import { element } from "../dom/nodes.ts";
import { focusedElement, withChildrenCache } from "../dom/tree.ts";

export const triggerCommands = {
  FindTrigger: ({ node, by }) =>
    withChildrenCache(() => {
      const fired = firedBy(node, by);
      return fired ? describeTrigger(fired) : null;
    }),
} satisfies Partial<Handlers<ScriptCommands>>;

function firedBy(node: number, by: Activation): Fired | undefined {
  const target = element(node);
  if (by === "drop") return firedByDrop(target);
  if ("click" in by) return firedByClick(target, by.click.point);
  if ("choose" in by) return firedByChoice(target, by.choose.values);
  return firedByKey((node === 0 && focusedElement()) || target, by.key.key, by.key.modifiers);
}
