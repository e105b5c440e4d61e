// Which record an element stands for, where the page itself marks that. Two rows may read alike.
import { attr, lineage, matches, textsIn } from "./dom.ts";

/** Not an index or an `id`: those often go by position, and change while the record stays. */
const KEY_ATTRIBUTE = /^(data-(key|uid|uuid|pk|sku|(?!test|react|track|request)([a-z]+-)?id)|row-id)$/;
const LEVELS = 5;

/** A hash, since an attribute may hold anything, and only a change in it matters. */
export function recordKey(element: Element): number | undefined {
  let outer: Element | null = element;
  for (let level = 0; outer && level < LEVELS && !matches(outer, "body,form,main,table,ul,ol"); level++) {
    const name = Element.prototype.getAttributeNames.call(outer).find((name) => KEY_ATTRIBUTE.test(name));
    if (name) return [...(attr(outer, name) ?? "")].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) >>> 0, 7);
    outer = outer.parentElement;
  }
  return undefined;
}

/** Answers with a check that the element's row has not been given to another record since. */
export function holdRecord(element: Element): () => boolean {
  const row = lineage(element).find((outer) => matches(outer, "tr,li,[role=row],[role=listitem]"));
  const words = (): string[] => {
    const texts = row ? [...textsIn(row)].slice(0, 50) : [];
    const others = texts.filter((text) => !element.contains(text));
    return others.flatMap((text) => text.data.match(/\p{Lu}\p{L}+/gu) ?? []);
  };
  const [key, first] = [recordKey(element), words()[0]];
  return () => recordKey(element) === key && (first === undefined || words().includes(first));
}
