// The document that is being edited: reading it, selecting in it and pasting into it.
import { CommandError } from "../../../shared/commands.ts";
import type { Document as Content, Interruption, RangeSelected, ScriptCommands } from "../../../shared/protocol.gen.ts";
import { virtualEditorOf } from "../../dom/editors/kinds.ts";
import { element } from "../../dom/nodes.ts";
import { isTextField } from "../fields.ts";
import { CodeSurface } from "./code-surface.ts";
import { FieldSurface } from "./field-surface.ts";
import { watchFocus } from "./key-guard.ts";
import { RichSurface } from "./rich-surface.ts";
import { plainContent, type Surface } from "./surface.ts";

/** The host's refusal states it. */
const MAX_CHARACTERS = 2_000_000;

/** `editedFrom` is where the edits so far begin. The text before that must stay as it was read. */
let open: { surface: Surface; text: string; editedFrom: number; interruption: () => Interruption | null } | undefined;

export function openDocument({ node, part, may_select }: ScriptCommands["OpenDocument"]["params"]): Content {
  const target = element(node);
  const virtual = virtualEditorOf(target);
  const surface = virtual
    ? new CodeSurface(target, virtual, may_select)
    : isTextField(target)
      ? new FieldSurface(target)
      : new RichSurface(target, part === null ? undefined : element(part));
  open = { surface, text: "", editedFrom: Infinity, interruption: watchFocus(() => surface.hosts()) };
  return readDocument();
}

function opened(): NonNullable<typeof open> {
  if (!open) throw new CommandError("gone");
  return open;
}

export function readDocument(): Content {
  const content = opened().surface.read();
  Object.assign(opened(), { text: content.text, editedFrom: Infinity });
  return content.text.length > MAX_CHARACTERS ? { ...plainContent(""), coverage: "too_large" } : content;
}

export async function selectRange({ start, end }: ScriptCommands["SelectRange"]["params"]): Promise<RangeSelected> {
  const document = opened();
  const { surface, text, editedFrom } = document;
  // A space that has come to stand at the end of a line is not drawn.
  const untouched = (whole: string): string => whole.slice(0, editedFrom).trimEnd();
  const now = surface.peek();
  if (untouched(now ?? text) !== untouched(text)) return "changed";
  document.editedFrom = Math.min(editedFrom, start);
  return surface.select(start, Math.min(end, now?.length ?? end));
}

export async function pasteText({ text, html }: ScriptCommands["PasteText"]["params"]): Promise<boolean> {
  const { surface, interruption } = opened();
  return interruption() === null && surface.paste(text, html);
}

export async function clearBlockStyle(): Promise<void> {
  const { surface, interruption } = opened();
  if (interruption() === null) await surface.clearBlockStyle?.();
}
