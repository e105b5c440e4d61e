// Accessible names, as the accname specification and Chrome compute them, and a guess where they give none.
import { markUncacheable } from "./cacheability.ts";
import { attr, matches, normalizeText, queryAll, rootOf, tagOf } from "./dom.ts";
import { labelsOf } from "./labels.ts";
import { ariaRole, CONTROLS, isEditor, NAMED_BY_CONTENT } from "./roles.ts";
import { childrenOf, isRendered, parentOf } from "./tree.ts";

/** The host cuts names much shorter, but only after it has redacted them. */
const MAX_CHARS = 4000;
const MAX_DEPTH = 60;
const ICON_FONT_GLYPHS = /[\ue000-\uf8ff]/g;

type Traversal = {
  /** The control being named, which adds nothing to its own label. */
  owner: Element;
  /** Inside an `aria-labelledby`, which is not followed twice. */
  referenced: boolean;
  /** A hidden element that is referred to by name still gives its text. */
  withHidden: boolean;
  /** Only what is drawn as text: no ARIA, alternative text or generated content. */
  drawn: boolean;
};

const cleanName = (text: string): string => normalizeText(text.slice(0, MAX_CHARS).replace(ICON_FONT_GLYPHS, ""));

let omitted: ReadonlySet<Text> | undefined;

/** The names and texts that `work` asks for do not hold these. */
export function withoutTexts<T>(texts: ReadonlySet<Text> | undefined, work: () => T): T {
  omitted = texts;
  try {
    return work();
  } finally {
    omitted = undefined;
  }
}

export function accessibleName(element: Element, role: string): string {
  const traversal = { owner: element, referenced: false, withHidden: false, drawn: false };
  const sources = [
    () => referencedText(element, traversal, 0),
    () => attr(element, "aria-label"),
    () =>
      labelsOf(element)
        .map((label) => textOfContent(label, { ...traversal, withHidden: !isRendered(label) }, 0))
        .join(" "),
    () => nativeName(element),
    () => (NAMED_BY_CONTENT.has(role) ? textOfContent(element, traversal, 0) : ""),
    () => attr(element, "title"),
    () => attr(element, "placeholder") ?? attr(element, "aria-placeholder"),
  ];
  for (const source of sources) {
    const name = cleanName(source() ?? "");
    if (name) return name;
  }
  return "";
}

/** The text that a person sees in an element. */
export function visibleText(element: Element, owner: Element = element): string {
  return cleanName(textOfContent(element, { owner, referenced: true, withHidden: false, drawn: true }, 0));
}

export function referencedElements(element: Element): Element[] {
  const ids = attr(element, "aria-labelledby");
  if (!ids) return [];
  markUncacheable();
  return ids.split(/\s+/).flatMap((id) => rootOf(element).getElementById(id) ?? []);
}

function referencedText(element: Element, traversal: Traversal, depth: number): string {
  if (traversal.referenced) return "";
  const textOf = (label: Element): string => {
    const within = {
      ...traversal,
      referenced: true,
      withHidden: !isRendered(label) || attr(label, "aria-hidden") === "true",
    };
    const own = label === traversal.owner && (attr(label, "aria-label") || textOfContent(label, within, depth + 1));
    return own || textAlternative(label, within, depth + 1);
  };
  return referencedElements(element).map(textOf).join(" ");
}

function nativeName(element: Element): string | null {
  if (element instanceof HTMLInputElement) {
    if (element.type === "image") return element.alt || element.value || element.title || "Submit";
    const fallback = { submit: "Submit", reset: "Reset", button: "" }[element.type];
    return fallback === undefined ? null : (attr(element, "value") ?? fallback);
  }
  if (element instanceof SVGElement)
    return [...element.children].find((child) => child.localName === "title")?.textContent ?? null;
  return element instanceof HTMLImageElement || element instanceof HTMLAreaElement ? attr(element, "alt") : null;
}

/** What a descendant or a referenced element adds to a name. */
function textAlternative(element: Element, traversal: Traversal, depth: number): string {
  const tag = tagOf(element);
  if (tag === "br") return " ";
  if (element === traversal.owner) return " ";
  if (depth > MAX_DEPTH || matches(element, "script,style,noscript,template,title,desc")) return "";
  const style = getComputedStyle(element);
  const isHidden = style.display === "none" || (!traversal.drawn && attr(element, "aria-hidden") === "true");
  if (isHidden && !traversal.withHidden) return "";
  const gap = style.display === "inline" || style.display === "contents" ? "" : " ";
  // A field's value stays out of names, where the settings for values would not reach it.
  const isField = matches(element, "select,textarea,input:not([type=button],[type=submit],[type=reset],[type=image])");
  if (isField || isEditor(element) || ["group", "menu", "listbox", "tree"].includes(ariaRole(element))) return gap;
  if (!traversal.drawn) {
    const given =
      referencedText(element, traversal, depth).trim() || attr(element, "aria-label")?.trim() || nativeName(element);
    if (given) return ` ${given} `;
  }
  const text = textOfContent(element, traversal, depth + 1, style);
  // A tooltip names only what has a role of its own, or is referred to.
  const mayBeTitled = traversal.referenced || matches(element, "img,svg,a[href],button,abbr,[role]");
  const title = traversal.drawn || text.trim() || !mayBeTitled ? null : attr(element, "title");
  return title ? ` ${title} ` : gap + text + gap;
}

function textOfContent(
  element: Element,
  traversal: Traversal,
  depth: number,
  style = getComputedStyle(element),
): string {
  const shows = traversal.withHidden || style.visibility === "visible";
  let text = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Text)
      text +=
        shows && !omitted?.has(child) ? transformed(child.data, traversal.drawn ? "none" : style.textTransform) : "";
    else if (child instanceof Element) text += textAlternative(child, traversal, depth);
    if (text.length > 4 * MAX_CHARS) break;
  }
  return traversal.drawn || !shows ? text : generated(element, "::before") + text + generated(element, "::after");
}

function transformed(text: string, transform: string): string {
  if (transform === "capitalize") return text.replace(/(?<=^|\s)\p{Ll}/gu, (letter) => letter.toUpperCase());
  return transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;
}

function generated(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const source = style.content;
  if (!source.includes('"') || style.display === "none") return "";
  // `content: "★" / "Favourite"` gives the alternative text after the slash.
  const tokens: string[] = source.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const strings = tokens.slice(tokens.lastIndexOf("/") + 1).filter((token) => token.startsWith('"'));
  const text = strings.map((string) => string.slice(1, -1).replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1")).join("");
  if (/[\p{L}\p{N}]/u.test(text)) markUncacheable();
  return (style.display === "inline" && !tokens.includes("/")) || !text ? text : ` ${text} `;
}

const NAMING_ATTRIBUTES = [
  "title",
  "data-tooltip",
  "data-title",
  "data-original-title",
  "data-tip",
  "data-label",
  "data-placeholder",
  "data-icon",
  "icon",
  "data-action",
  "data-testid",
];
const ICON_CLASS =
  /(?:^|\s)(?:[a-z]+-)?(?:fa|bi|icon|glyphicon|mdi|lucide|codicon|octicon|ti|ri|pi|btn)-{1,2}([a-z][\w-]+)|(?:^|\s)([a-z][\w]+)-(?:icon|btn|button)(?=\s|$)/g;
const ICON_STYLES = /^(solid|regular|light|brands|fw|lg|sm|xs|only|button|btn|icon|primary|secondary|default|wrapper)$/;
const ACTION_CLASS =
  /\b(close|delete|remove|trash|edit|search|menu|next|prev|back|add|save|share|copy|star|settings|play|sleep|download|upload|refresh|expand|collapse|toggle|destroy)\b/i;

/** A name for a control that has none: the caption beside a field, or what its icon is called. */
export function guessName(element: Element, role: string): string {
  // A frame that is an editor as a whole is named by the element that holds it.
  const holder = element === document.body ? frameElement : null;
  if (holder) return cleanName(attr(holder, "title") ?? attr(holder, "aria-label") ?? attr(holder, "name") ?? "");
  const isField = !NAMED_BY_CONTENT.has(role) || ["checkbox", "radio", "switch"].includes(role);
  // What an editor holds does not name it.
  const own = [element, ...(matches(element, "[contenteditable]") ? [] : queryAll(element, "*").slice(0, 8))];
  const guess =
    (isField ? caption(element, NAMED_BY_CONTENT.has(role)) : visibleText(element)) ||
    firstOf(own, namingAttribute) ||
    (isField ? "" : firstOf(own, iconName));
  return cleanName(guess || wordsOf(attr(element, "name") ?? attr(element, "id")?.replace(/.*[\d:].*/, "") ?? ""));
}

function firstOf(elements: Element[], name: (element: Element) => string | undefined): string {
  return elements.map(name).find(Boolean) ?? "";
}

const wordsOf = (identifier: string): string => identifier.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]+/g, " ");

function namingAttribute(element: Element): string | undefined {
  const value = NAMING_ATTRIBUTES.map((name) => attr(element, name)).find(Boolean);
  return value ? wordsOf(value.replace(/^[\w-]+:(?=\w)/, "")) : undefined;
}

function iconName(element: Element): string | undefined {
  const symbol =
    tagOf(element) === "use" ? (attr(element, "href") ?? attr(element, "xlink:href"))?.split("#")[1] : undefined;
  const file =
    element instanceof HTMLImageElement
      ? /\/([a-z][\w-]{1,24})\.(?:svg|png|gif|webp)$/i.exec(element.src)?.[1]
      : undefined;
  const classes = attr(element, "class") ?? "";
  const icon = [...classes.matchAll(ICON_CLASS)]
    .map((found) => found[1] ?? found[2] ?? "")
    .find((name) => !ICON_STYLES.test(name));
  const name =
    (element instanceof SVGElement && nativeName(element)) ||
    symbol ||
    file ||
    icon ||
    ACTION_CLASS.exec(wordsOf(classes))?.[1];
  return name ? wordsOf(name).replace(/^icon | icon$/, "") : undefined;
}

/** The short text next to a field: before it or, for a checkbox, after it. */
function caption(field: Element, after: boolean): string {
  markUncacheable();
  let from: Element | null = field;
  for (let level = 0; from && level < 4; level++) {
    const parent = parentOf(from);
    const siblings = parent ? childrenOf(parent) : [];
    const at = siblings.indexOf(from);
    const before = siblings.slice(Math.max(0, at - 4), at).reverse();
    for (const side of after ? [siblings.slice(at + 1, at + 5), before] : [before]) {
      for (const node of side) {
        if (node instanceof Element && (matches(node, `${CONTROLS},h1,h2`) || queryAll(node, CONTROLS).length > 0))
          break;
        const text =
          node instanceof Element
            ? isRendered(node)
              ? visibleText(node)
              : ""
            : node instanceof Text
              ? normalizeText(node.data)
              : "";
        if (/\p{L}/u.test(text)) return text.length <= 60 ? text : "";
      }
    }
    from =
      parent &&
      !matches(parent, "body,form,tr,li") &&
      queryAll(parent, "input:not([type=hidden]),select,textarea").length <= 1
        ? parent
        : null;
  }
  return "";
}
