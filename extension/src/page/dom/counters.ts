// The values of CSS counters, which a computed style does not give. They number lines of code, clauses and figures.
import { childrenOf } from "./tree.ts";

export type Pseudo = "::before" | "::after";
/** `scope` is the element whose children the counter lasts among. */
type Counter = { name: string; value: number; scope: Element | null };

const MAX_DEPTH = 600;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

let known: Map<Element, Partial<Record<Pseudo, Counter[]>>> | undefined;

/** They are counted once for each command, and only in a page that shows one. */
export function clearCounters(): void {
  known = undefined;
}

/** The nested counters of this name, from the outermost. */
export function counterValues(element: Element, pseudo: Pseudo, name: string): number[] {
  if (!known) {
    known = new Map();
    count(document.documentElement, null, [], 0);
  }
  return (known.get(element)?.[pseudo] ?? []).flatMap((counter) => (counter.name === name ? counter.value : []));
}

function count(element: Element, parent: Element | null, counters: Counter[], depth: number): void {
  const style = getComputedStyle(element);
  if (style.display === "none" || depth > MAX_DEPTH) return;
  apply(style, parent, counters);
  const countPseudo = (pseudo: Pseudo): void => {
    const own = getComputedStyle(element, pseudo);
    if (own.content === "none" || own.display === "none") return;
    apply(own, element, counters);
    if (own.content.includes("counter"))
      known?.set(element, { ...known.get(element), [pseudo]: counters.map((counter) => ({ ...counter })) });
  };
  countPseudo("::before");
  for (const child of childrenOf(element)) if (child instanceof Element) count(child, element, counters, depth + 1);
  countPseudo("::after");
  while (counters.at(-1)?.scope === element) counters.pop();
}

function apply(style: CSSStyleDeclaration, scope: Element | null, counters: Counter[]): void {
  const each = (list: string, change: (counter: Counter, value: number) => void, isReset = false): void => {
    for (const [, name = "", value] of list.matchAll(/(\S+) (-?\d+)/g)) {
      const last = counters.findLast((counter) => counter.name === name);
      const counter = last && (!isReset || last.scope === scope) ? last : { name, value: 0, scope };
      if (counter !== last) counters.push(counter);
      change(counter, Number(value));
    }
  };
  each(style.counterReset, (counter, value) => (counter.value = value), true);
  each(style.counterIncrement, (counter, value) => (counter.value += value));
  each(style.counterSet, (counter, value) => (counter.value = value));
}

/** Empty for a bullet, or a style whose symbols are not known here. */
export function formatCounter(value: number, style = "decimal"): string {
  if (style === "decimal" || value < 1) return String(value);
  if (style === "decimal-leading-zero") return String(value).padStart(2, "0");
  const text = /(alpha|latin)$/.test(style) ? letters(value) : style.endsWith("roman") ? roman(value) : "";
  return style.startsWith("upper") ? text.toUpperCase() : text;
}

const letters = (value: number): string =>
  value < 1 ? "" : letters(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26));

function roman(value: number): string {
  if (value > 3999) return String(value);
  const [digits, worth] = ROMAN.find(([, worth]) => worth <= value) ?? [];
  return digits && worth ? digits + roman(value - worth) : "";
}
