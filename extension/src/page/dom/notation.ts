// Formulas and ruby say by position what a line of text has to say with signs.
import { tagOf } from "./dom.ts";

type Brackets = readonly [before: string, after: string];

export const NO_BRACKETS: Brackets = ["", ""];

/** The sign before each later child of these. */
const SIGNS: Record<string, string[]> = {
  mfrac: ["/"],
  msup: ["^"],
  msub: ["_"],
  msubsup: ["_", "^"],
  mover: ["^"],
  munder: ["_"],
  munderover: ["_", "^"],
  mroot: [" root "],
};

/** What to write around an element of MathML, or the reading of a ruby. */
export function bracketsOf(element: Element, tag: string): Brackets {
  if (tag === "rt") return ["(", ")"];
  const parent = element.parentElement;
  const signs = parent ? SIGNS[tagOf(parent)] : undefined;
  const sign = signs?.[[...(parent?.children ?? [])].indexOf(element) - 1] ?? (tag === "mtd" ? " " : "");
  if (tag === "msqrt") return [`${sign}√(`, ")"];
  const isCompound = signs
    ? element.childElementCount > 1
    : tag === "mfrac" && element.previousElementSibling?.localName === "mn";
  return isCompound ? [`${sign}(`, ")"] : [sign, ""];
}
