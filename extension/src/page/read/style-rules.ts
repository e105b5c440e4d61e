// Finds the elements that the style sheets treat differently since the last walk, though nothing changed on them or
// above them: by an edit to a sheet, or by a selector that depends on a state or a neighbour, such as `:target ~ table`.
// The rules of another origin's sheet cannot be read, so there only the blocks' fingerprints notice such a change.
import { attr } from "../dom/dom.ts";
import { knownRoots } from "../dom/tree.ts";

type Root = Document | ShadowRoot;
/** `leadingClass` must be on some element for the selector to match. */
type Selector = { text: string; leadingClass: string | undefined };
/** A sheet gets a new one of these whenever its `version` changes. */
type ParsedSheet = {
  version: unknown[];
  selectors: Selector[];
  /** Those that give a pseudo-element its content. Null if the rules cannot be read. */
  generating: Selector[] | null;
  imports: CSSImportRule[];
};
type Matches = Map<string, Set<Element>>;
/** For each tree, its sheets and what each of their dynamic selectors matches. */
export type StyleSnapshot = Map<Root, { sheets: ParsedSheet[]; matches: Matches }>;

/** A sibling combinator, or a pseudo-class that does not just group other selectors. */
const DYNAMIC = / [+~] |(?<!\\):(?!(not|is|where|root|host)\b)/;
const PSEUDO_ELEMENT = /::[\w-]+(\([^()]*(\([^()]*\)[^()]*)*\))?/g;
const HAS_INNER_COMMA = /["(\\].*,.*[")]|\\,/;
const LEADING_CLASS = /^[\w-]*\.([\w-]+)(?=[ .:[]|$)/;

const parsedSheets = new WeakMap<CSSStyleSheet, ParsedSheet>();

export function snapshotStyles(): StyleSnapshot {
  return new Map(
    knownRoots().map((root) => {
      const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap((sheet) => withImports(sheet, root));
      const selectors = sheets.flatMap((sheet) => sheet.selectors);
      return [root, { sheets, matches: matchAll(selectors, root) }];
    }),
  );
}

/** The document's elements that a rule gives a pseudo-element with content. Null if some rules cannot be read. */
export function elementsWithContentRules(): Set<Element> | null {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) =>
    withImports(sheet, document),
  );
  if (sheets.some((sheet) => !sheet.generating)) return null;
  const selectors = sheets.flatMap((sheet) => sheet.generating ?? []);
  const possible = possibleIn(document, selectors);
  return possible.length > 0 ? query(`:is(${possible.join()})`, document) : new Set();
}

/** The elements in which any style may differ between the two. */
export function restyledBetween(before: StyleSnapshot, after: StyleSnapshot): Element[] {
  return [...after].flatMap(([root, now]) => {
    const was = before.get(root);
    if (!was || !isSameList(was.sheets, now.sheets))
      return root instanceof ShadowRoot ? [root.host] : [...root.children];
    return [...onlyIn(was.matches, now.matches), ...onlyIn(now.matches, was.matches)];
  });
}

const onlyIn = (one: Matches, other: Matches): Element[] =>
  [...one].flatMap(([selector, elements]) => {
    const others = other.get(selector);
    return [...elements].filter((element) => !others?.has(element));
  });

const isSameList = (one: unknown[], other: unknown[]): boolean =>
  one.length === other.length && one.every((value, at) => value === other[at]);

function withImports(sheet: CSSStyleSheet | null, root: Root): ParsedSheet[] {
  if (!sheet || sheet.disabled) return [];
  const readable = readableRules(sheet);
  const rules = readable ?? [];
  // Only its text shows that a rule was edited in place. That is too slow to ask of the large sheets that are linked.
  const text = root === document && !sheet.href ? Array.from(rules, (rule) => rule.cssText).join("") : "";
  const version = [sheet.media.mediaText, rules.length, rules[0], rules[rules.length - 1], text];
  let parsed = parsedSheets.get(sheet);
  if (!parsed || !isSameList(parsed.version, version)) {
    const imports = [...rules].filter((rule) => rule instanceof CSSImportRule);
    const selectors = selectorsIn(rules, "*", (text) => DYNAMIC.test(text));
    parsed = {
      version,
      selectors,
      generating: readable && selectorsIn(rules, "*", (_, rule) => hasContent(rule)),
      imports,
    };
    parsedSheets.set(sheet, parsed);
  }
  return [parsed, ...parsed.imports.flatMap((rule) => withImports(rule.styleSheet, root))];
}

function readableRules(sheet: CSSStyleSheet): CSSRuleList | null {
  try {
    return sheet.cssRules;
  } catch {
    return null;
  }
}

const hasContent = (rule: CSSRule): boolean =>
  rule instanceof CSSStyleRule &&
  /::(before|after)/.test(rule.selectorText) &&
  (rule.style.content !== "" || rule.cssRules.length > 0);

/** `outer` is the selector that `&` stands for in these rules. */
function selectorsIn(
  rules: Iterable<CSSRule>,
  outer: string,
  isWanted: (text: string, rule: CSSRule) => boolean,
): Selector[] {
  return [...rules].flatMap((rule) => {
    const written = rule instanceof CSSStyleRule ? rule.selectorText : rule instanceof CSSScopeRule ? rule.start : null;
    // A pseudo-element changes when the element that it belongs to does.
    const list = written?.replace(PSEUDO_ELEMENT, ":where(*)").replace(/(?<!\\)(&|:scope)/g, () => `:is(${outer})`);
    const nested = "cssRules" in rule ? selectorsIn(rule.cssRules as CSSRuleList, list ?? outer, isWanted) : [];
    const own = !list ? [] : HAS_INNER_COMMA.test(list) ? [list] : list.split(", ");
    return [...own.filter((text) => isWanted(text, rule)).map(selectorOf), ...nested];
  });
}

function selectorOf(text: string): Selector {
  // No query finds a tree's own host, but its children inherit what the rule sets.
  if (/^:host\(\S*\)$/.test(text)) return { text: `${text} > *`, leadingClass: undefined };
  return { text, leadingClass: text.includes(",") ? undefined : LEADING_CLASS.exec(text)?.[1]?.toLowerCase() };
}

const matchAll = (selectors: Selector[], root: Root): Matches =>
  new Map(possibleIn(root, selectors).map((text) => [text, query(text, root)]));

/** Most of a framework's rules are for classes that the page does not use, and each query searches the whole tree. */
function possibleIn(root: Root, selectors: Selector[]): string[] {
  const classes = selectors.some(({ leadingClass }) => leadingClass) ? classesIn(root) : new Set();
  const possible = selectors.filter(({ leadingClass }) => !leadingClass || classes.has(leadingClass));
  return [...new Set(possible.map(({ text }) => text))];
}

/** In lower case, since quirks mode ignores the case of a class. */
function classesIn(root: Root): Set<string> {
  const lists = new Set(Array.from(root.querySelectorAll("[class]"), (element) => attr(element, "class")));
  return new Set([...lists].join(" ").toLowerCase().split(/\s+/));
}

function query(selector: string, root: Root): Set<Element> {
  try {
    return new Set(root.querySelectorAll(selector));
  } catch {
    // Some selectors are valid only in their sheet, such as one with a namespace prefix.
    return new Set();
  }
}
