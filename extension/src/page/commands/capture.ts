import type { Handlers } from "../../shared/commands.ts";
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { captions, cover, uncover } from "../privacy/cover.ts";
import { findMasks } from "../privacy/masks.ts";
import { measure } from "../read/measure.ts";
import { holdPane, movePane, panes, releasePane } from "../read/panes.ts";

export const captureCommands = {
  Measure: measure,
  Captions: captions,
  Cover: cover,
  Uncover: uncover,
  FindMasks: findMasks,
  Panes: panes,
  HoldPane: holdPane,
  ReleasePane: releasePane,
  ScrollPane: movePane,
} satisfies Partial<Handlers<ScriptCommands>>;
