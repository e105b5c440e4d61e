// Tells the host what the protected fields hold, so that it can mask those values wherever else they appear.
import type { PrivateFields, ScriptCommands } from "../../shared/protocol.gen.ts";
import { roots } from "../dom/tree.ts";
import { hasTakenSecret, isProtected } from "./protected-fields.ts";

let isScripted = false;

export function privateValues({ scripting }: ScriptCommands["PrivateValues"]["params"]): PrivateFields {
  isScripted ||= scripting;
  const fields = [...roots()].flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input,textarea")]);
  const protectedFields = fields.filter(isProtected);
  const values = protectedFields.flatMap((field) => [field.value, field.defaultValue]).filter(Boolean);
  return {
    secret_typed: hasTakenSecret(),
    scripted: isScripted,
    // The browser hides a password that it filled in from scripts, but only until the first click.
    filled: values.length > 0 || protectedFields.some((field) => field.matches(":autofill")),
    values: [...new Set(values)].slice(0, 20).map((value) => value.slice(0, 200).toWellFormed()),
  };
}
