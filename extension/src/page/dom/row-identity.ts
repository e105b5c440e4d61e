// Which record an element stands for, where the page itself marks that. Two rows may read alike.
import { attr, entangle, hasAttributes, inside, lineage, matches, textsIn } from "./dom.ts";
import { CONTROLS } from "./roles.ts";

/** Not an index or an `id`: those often go by position, and change while the record stays. */
const KEY_ATTRIBUTE = /^(data-(key|uid|uuid|pk|sku|(?!test|react|track|request)([a-z]+-)?id)|row-id)$/;
const LEVELS = 5;
const ROWS = "tr,li,[role=row],[role=listitem]";

/** A hash, since an attribute may hold anything, and only a change in it matters. */
export function recordKey(element: Element): number | undefined {
  let outer: Element | null = element;
  for (let level = 0; outer && level < LEVELS && !matches(outer, "body,form,main,table,ul,ol"); level++) {
    const names = hasAttributes(outer) ? Element.prototype.getAttributeNames.call(outer) : [];
    const name = names.find((name) => KEY_ATTRIBUTE.test(name));
    if (name) return [...(attr(outer, name) ?? "")].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) >>> 0, 7);
    const key = matches(outer, ROWS) ? fieldKey(outer) : undefined;
    if (key !== undefined) return key;
    outer = outer.parentElement;
  }
  return undefined;
}

const firstFields = new WeakMap<Element, { key: number; value: string; isEdited: boolean }>();

/** A row that says nothing outside its fields is known by the first. An edit keeps the record; a script's value ends it. */
function fieldKey(row: Element): number | undefined {
  const field = row.querySelector<HTMLInputElement>("input:is(:not([type]),[type=text],[type=email])");
  if (!field || inside(row, "*").length > 100) return undefined;
  const speaks = (text: Text): boolean => /[\p{L}\p{N}]/u.test(text.data) && !text.parentElement?.closest(CONTROLS);
  if ([...textsIn(row)].some(speaks)) return undefined;
  entangle();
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

/** Answers with a check that the element's row has not been given to another record since. */
export function holdRecord(element: Element): () => boolean {
  const row = lineage(element).find((outer) => matches(outer, ROWS));
  const words = (): string[] => {
    const texts = row ? [...textsIn(row)].slice(0, 50) : [];
    const others = texts.filter((text) => !element.contains(text));
    return others.flatMap((text) => text.data.match(/\p{Lu}\p{L}+/gu) ?? []);
  };
  const [key, first] = [recordKey(element), words()[0]];
  return () => recordKey(element) === key && (first === undefined || words().includes(first));
}
