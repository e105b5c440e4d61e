// Identifies the data item that a row shows. Two rows may have the same text, and a virtual list reuses its elements.
import { markUncacheable } from "./cacheability.ts";
import { attr, hasAttributes, matches, queryAll } from "./dom.ts";
import { CONTROLS } from "./roles.ts";
import { selfAndAncestors, textNodesIn } from "./tree.ts";

/** Not an index or an `id`: those often go by position, and change while the item stays. */
const KEY_ATTRIBUTE = /^(data-(key|uid|uuid|pk|sku|(?!test|react|track|request)([a-z]+-)?id)|row-id)$/;
const LEVELS = 5;
const ROWS = "tr,li,[role=row],[role=listitem]";

export const hashOf = (text: string): number => [...text].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) >>> 0, 7);

/** A hash, since an attribute may hold anything, and only a change in it matters. */
export function rowKey(element: Element): number | undefined {
  let outer: Element | null = element;
  for (let level = 0; outer && level < LEVELS && !matches(outer, "body,form,main,table,ul,ol"); level++) {
    const names = hasAttributes(outer) ? Element.prototype.getAttributeNames.call(outer) : [];
    const name = names.find((name) => KEY_ATTRIBUTE.test(name));
    if (name) return hashOf(attr(outer, name) ?? "");
    const key = matches(outer, ROWS) ? fieldKey(outer) : undefined;
    if (key !== undefined) return key;
    outer = outer.parentElement;
  }
  return undefined;
}

const firstFields = new WeakMap<Element, { key: number; value: string; isEdited: boolean }>();

/**
 * A row with no text outside its fields is identified by the first. Typing keeps the key; a script's value changes it.
 */
function fieldKey(row: Element): number | undefined {
  const field = row.querySelector<HTMLInputElement>("input:is(:not([type]),[type=text],[type=email])");
  if (!field || queryAll(row, "*").length > 100) return undefined;
  const isRowText = (text: Text): boolean => /[\p{L}\p{N}]/u.test(text.data) && !text.parentElement?.closest(CONTROLS);
  if ([...textNodesIn(row)].some(isRowText)) return undefined;
  markUncacheable();
  const value = field.value.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  const known = firstFields.get(field) ?? { key: 0, value, isEdited: false };
  if (!firstFields.has(field)) {
    for (const type of ["keydown", "input"]) field.addEventListener(type, () => (known.isEdited = true));
    firstFields.set(field, known);
  }
  if (value !== known.value && known.value !== "" && !known.isEdited) known.key++;
  Object.assign(known, { value, isEdited: false });
  return known.key;
}

/** Returns a check that the element's row still shows the item that it shows now. */
export function watchRow(element: Element): () => boolean {
  const row = selfAndAncestors(element).find((outer) => matches(outer, ROWS));
  const words = (): string[] => {
    const texts = row ? [...textNodesIn(row)].slice(0, 50) : [];
    const others = texts.filter((text) => !element.contains(text));
    return others.flatMap((text) => text.data.match(/\p{Lu}\p{L}+/gu) ?? []);
  };
  const [key, first] = [rowKey(element), words()[0]];
  return () => rowKey(element) === key && (first === undefined || words().includes(first));
}
