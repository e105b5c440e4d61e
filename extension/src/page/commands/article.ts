import type { Handlers } from "../../shared/commands.ts";
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { articleHints } from "../read/article-hints.ts";

export const articleCommands = { ArticleHints: articleHints } satisfies Partial<Handlers<ScriptCommands>>;
