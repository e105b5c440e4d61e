// Serialises the result of `evaluate`.

/**
 * Any value as JSON of about `limit` characters at most, whatever cycles, getters or sizes it has.
 * This function's source is run in the page, so it can use nothing from outside itself.
 */
export function toJson(root: unknown, limit: number): { json: string; isCut: boolean } {
  const MAX_DEPTH = 20;
  const MAX_MARKUP = 1000;
  const within: unknown[] = [];
  let left = limit;
  let isCut = false;

  const shortened = (text: string, room: number): string =>
    // Half of a key would not be recognised and masked.
    text.length <= room
      ? text
      : text.slice(0, Math.max(room - 300, 0)) + text.slice(Math.max(room - 300, 0), room).replace(/[\w.+/=%-]*$/, "…");

  function quoted(whole: string): string {
    isCut ||= whole.length > Math.max(left, 100);
    const text = shortened(whole, Math.max(left, 100));
    left -= text.length + 2;
    return JSON.stringify(text.toWellFormed());
  }

  function each<T>(items: Iterable<T>, part: (item: T) => string): string {
    let parts = "";
    for (const item of items) {
      isCut ||= left <= 0;
      if (left-- <= 0) break;
      parts += (parts && ",") + part(item);
    }
    return parts;
  }

  function keysOf(value: object): string[] {
    const keys = Object.keys(value);
    // The browser's own objects keep their properties on their prototypes.
    if (keys.length === 0) for (const key in value) if (typeof Reflect.get(value, key) !== "function") keys.push(key);
    return keys;
  }

  function object(value: object): string {
    if (value === window) return quoted("(window)");
    if (value instanceof Element) return quoted(shortened(value.outerHTML, MAX_MARKUP));
    if (value instanceof Node) return quoted(value.nodeValue ?? value.nodeName);
    if (value instanceof Error || value instanceof RegExp || value instanceof Promise) return quoted(String(value));
    if (!Array.isArray(value) && "toJSON" in value && typeof value.toJSON === "function")
      return write(() => (value as Date).toJSON());
    if (Symbol.iterator in value) return `[${each(value as Iterable<unknown>, (item) => write(() => item))}]`;
    return `{${each(keysOf(value), (key) => `${quoted(key)}:${write(() => Reflect.get(value, key))}`)}}`;
  }

  function write(read: () => unknown): string {
    const depth = within.length;
    try {
      const value = read();
      left -= 4;
      if (value === null || value === undefined) return "null";
      if (typeof value === "boolean" || Number.isFinite(value)) return String(value);
      if (typeof value === "function") return quoted(`(function ${value.name})`);
      if (typeof value !== "object") return quoted(String(value));
      if (within.includes(value)) return quoted("(circular)");
      if (within.push(value) > MAX_DEPTH) return quoted("(too deep)");
      return object(value);
    } catch {
      return quoted("(unreadable)");
    } finally {
      within.length = depth;
    }
  }

  const json = write(() => root);
  return { json, isCut };
}
