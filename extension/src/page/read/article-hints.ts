// What a page's markup says about its parts, from which the host tells the article from what surrounds it.
import type { Hint, Hints, ScriptCommands } from "../../shared/protocol.gen.ts";
import { attr, hasAttributes, matches, normalizeText, parentNode, tagOf } from "../dom/dom.ts";
import { element, isPresent } from "../dom/nodes.ts";

const NAMING_ATTRIBUTES = ["class", "role", "itemprop", "data-testid", "data-component"];
const HEADINGS = "h1,h2,h3,h4,h5,h6";
const MAX_NAMES_CHARS = 400;
const MAX_TITLE_CHARS = 500;

export function articleHints({ nodes }: ScriptCommands["ArticleHints"]["params"]): Hints {
  const shared = document.querySelector("meta[property='og:title'],meta[name='twitter:title']");
  const titles = [document.querySelector("title")?.textContent, shared && attr(shared, "content")];
  return {
    titles: titles.flatMap((title) => (title ? normalizeText(title.slice(0, MAX_TITLE_CHARS)) : [])),
    elements: nodes.map((node) => (isPresent(node) ? hintOf(element(node)) : null)),
  };
}

const letters = (text: string | null): string => (text ?? "").toLowerCase().replace(/\P{L}/gu, "");

function isNamedAfterHeading(section: unknown): boolean {
  if (!(section instanceof Element) || !matches(section, "section[id],div[id]")) return false;
  const heading = section.querySelector(`:scope>:is(${HEADINGS})`);
  const words = letters(heading?.textContent ?? null);
  return words !== "" && letters(attr(section, "id")).endsWith(words);
}

/** A manual makes its ids from its text, so "comments" there says what a section is about, and not what it is. */
function hasAnchorId(named: Element): boolean {
  if (matches(named, `${HEADINGS},a,dt,section section`)) return true;
  return (
    isNamedAfterHeading(named) &&
    [named.previousElementSibling, named.nextElementSibling, parentNode(named)].some(isNamedAfterHeading)
  );
}

function namesOf(named: Element): string {
  if (!hasAttributes(named)) return "";
  const id = attr(named, "id");
  const names = NAMING_ATTRIBUTES.flatMap((name) => attr(named, name) ?? []);
  return [...(id && !hasAnchorId(named) ? [`#${id}`] : []), ...names].join(" ");
}

function hintOf(block: Element): Hint {
  const isInline = (other: unknown): other is Element =>
    other instanceof Element && /^(inline|contents)/.test(getComputedStyle(other).display);
  const names = [namesOf(block)];
  // Without its stylesheet, a custom element or a <span> that wraps blocks is no block of its own.
  for (let outer = parentNode(block); isInline(outer); outer = parentNode(outer))
    names.push(tagOf(outer), namesOf(outer));
  const inner = block.firstElementChild;
  if (isInline(inner) && inner.textContent?.trim() === block.textContent?.trim()) names.push(namesOf(inner));
  return {
    tag: normalizeText(tagOf(block)),
    names: normalizeText(names.join(" ").slice(0, MAX_NAMES_CHARS)),
    is_fixed: getComputedStyle(block).position === "fixed",
    is_in_link: Element.prototype.closest.call(block, "a[href]") !== null,
  };
}
