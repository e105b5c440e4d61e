import type { Handlers } from "../../shared/commands.ts";
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { cover, uncover } from "../privacy/cover.ts";
import { measure } from "../read/measure.ts";

export const captureCommands = {
  Measure: measure,
  Cover: cover,
  Uncover: uncover,
} satisfies Partial<Handlers<ScriptCommands>>;
