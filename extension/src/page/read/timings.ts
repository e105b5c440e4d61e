// What a document stores, how it loaded, and which of its fields must stay private.

import type { PrivateFields, ScriptCommands, Stored, Timings } from "../../shared/protocol.gen.ts";
import { cut } from "../../shared/truncate.ts";
import { roots } from "../dom/dom.ts";
import { hasTakenSecret, isProtected } from "../privacy/protected-fields.ts";

const MAX_ENTRIES = 2000;
const MAX_VALUE_CHARS = 8000;
/** Shifts count together while they come within a second of each other, for five seconds at most. */
const SHIFT_GAP_MS = 1000;
const SHIFT_WINDOW_MS = 5000;

let isScripted = false;

export function secrecy({ scripting }: ScriptCommands["PrivateValues"]["params"]): PrivateFields {
  isScripted ||= scripting;
  const fields = [...roots()].flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input,textarea")]);
  const guarded = fields.filter(isProtected);
  const values = guarded.flatMap((field) => [field.value, field.defaultValue]).filter(Boolean);
  return {
    secret_typed: hasTakenSecret(),
    scripted: isScripted,
    // The browser hides a password that it filled in from scripts, but only until the first click.
    filled: values.length > 0 || guarded.some((field) => field.matches(":autofill")),
    values: [...new Set(values)].slice(0, 20).map((value) => value.slice(0, 200).toWellFormed()),
  };
}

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
      name: cut(name, MAX_VALUE_CHARS),
      value: values ? cut(value, MAX_VALUE_CHARS) : null,
      length: value.length,
      flags: [],
    };
  });
  return [entries, count];
}

function buffered<Entry = PerformanceEntry>(type: string): Entry[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries as Entry[];
}

function worstShifts(): number {
  let [worst, sum, first, last] = [0, 0, 0, Number.NEGATIVE_INFINITY];
  for (const shift of buffered<{ startTime: number; value: number; hadRecentInput: boolean }>("layout-shift")) {
    if (shift.hadRecentInput) continue;
    if (shift.startTime - last > SHIFT_GAP_MS || shift.startTime - first > SHIFT_WINDOW_MS)
      [sum, first] = [0, shift.startTime];
    sum += shift.value;
    last = shift.startTime;
    worst = Math.max(worst, sum);
  }
  return worst;
}

export function timings(): Timings {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return {
    first_byte: load?.responseStart || null,
    dom_content_loaded: load?.domContentLoadedEventEnd || null,
    load: load?.loadEventEnd || null,
    first_contentful_paint: performance.getEntriesByName("first-contentful-paint", "paint")[0]?.startTime ?? null,
    largest_contentful_paint: buffered("largest-contentful-paint").at(-1)?.startTime ?? null,
    layout_shift: worstShifts(),
    long_tasks: buffered("longtask").map((task) => task.duration),
    resources: resources.slice(0, MAX_ENTRIES).map((entry) => ({
      url: cut(entry.name, MAX_VALUE_CHARS),
      kind: entry.initiatorType,
      bytes: entry.encodedBodySize,
      ms: entry.duration,
    })),
  };
}
