// Lists the entries of localStorage or sessionStorage.
import type { ScriptCommands, Stored } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";

const MAX_ENTRIES = 2000;
const MAX_VALUE_CHARS = 8000;

export function webStorage({ session, values }: ScriptCommands["WebStorage"]["params"]): [Stored[], number] | null {
  let storage: Storage;
  try {
    storage = session ? sessionStorage : localStorage;
  } catch {
    return null;
  }
  // Not through the object's own methods, which an entry of the same name would hide.
  const { key, getItem } = Storage.prototype;
  const count: number = Reflect.get(Storage.prototype, "length", storage);
  const entries = Array.from({ length: Math.min(count, MAX_ENTRIES) }, (_, index) => {
    const name = key.call(storage, index) ?? "";
    const value = getItem.call(storage, name) ?? "";
    return {
      name: truncate(name, MAX_VALUE_CHARS),
      value: values ? truncate(value, MAX_VALUE_CHARS) : null,
      length: value.length,
      flags: [],
    };
  });
  return [entries, count];
}
