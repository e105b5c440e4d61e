// What an icon is called, from its title, its file or its classes.
import { attr, rootOf, tagOf } from "./dom.ts";
import { nativeName } from "./names.ts";

const ICON_CLASS =
  /^(?:[\w-]+-)?(?:fa|bi|bx[sl]?|i|[a-z]*icons?|mdi|lucide|ti|ri|pi|ph|btn|button)(?:-{1,2}|_{1,2})([a-z][\w-]*)$|^([a-z]\w+)-(?:icon|btn|button)$/i;
/** How an icon or a button looks, and not which it is. */
const STYLE_WORDS =
  "solid regular light dark thin brands outlined? filled round(ed)? circle square fw \\d?x?[sl]|sm|md|lg|\\dx small medium large " +
  "only button btn icon svg font primary secondary default danger success warning ghost flat plain text link " +
  "wrapper container inner content root base active disabled selected size.* color.*";
const IS_STYLE = new RegExp(`^(?:(?:${STYLE_WORDS.replaceAll(" ", "|")})(?:[-_]+|$))+$`, "i");
const ACTION_CLASS =
  /\b(close|delete|remove|trash|edit|search|menu|next|prev|back|add|save|share|copy|star|settings|play|sleep|download|upload|refresh|expand|collapse|toggle|destroy)\b/i;

type Candidate = { className: string; name: string };

export const wordsOf = (identifier: string): string =>
  identifier.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]+/g, " ");

const classesOf = (element: Element): string[] => attr(element, "class")?.match(/\S+/g) ?? [];

/** `elements` are a control and the first ones in it. */
export function iconName(elements: Element[]): string {
  const name = elements.map(drawingName).find(Boolean) ?? rarest(elements)?.name ?? "";
  return wordsOf(name).replace(/^icons? | icon$/i, "");
}

export function actionClass(element: Element): string | undefined {
  const [only, other] = classesOf(element);
  // A toolbar's buttons may have one class each, after the library's prefix.
  const own = other || tagOf(element) !== "button" ? undefined : /^[a-z]{1,4}-([a-z-]{3,})$/.exec(only ?? "")?.[1];
  return (
    ACTION_CLASS.exec(wordsOf(classesOf(element).join(" ")))?.[1] ??
    (own && !IS_STYLE.test(own) ? wordsOf(own) : undefined)
  );
}

function drawingName(element: Element): string | undefined {
  if (element instanceof HTMLImageElement) return /\/([a-z][\w-]{1,24})\.(?:svg|png|gif|webp)$/i.exec(element.src)?.[1];
  if (tagOf(element) === "use") return (attr(element, "href") ?? attr(element, "xlink:href"))?.split("#")[1];
  return (element instanceof SVGElement && nativeName(element)) || undefined;
}

function candidatesOf(element: Element): Candidate[] {
  const classes = classesOf(element);
  return classes.flatMap((className) => {
    // A class that others extend is the library's own, as `ph` is beside `ph-trash`.
    const isBaseOf = (base: string, other: string): boolean =>
      /^[-_]/.test(other.startsWith(base) ? other.slice(base.length) : "");
    if (classes.some((other) => isBaseOf(className, other))) return [];
    const base = classes
      .filter((other) => isBaseOf(other, className))
      .sort()
      .at(-1);
    const [, after, before] = ICON_CLASS.exec(className) ?? [];
    const name = (base ? className.slice(base.length) : (after ?? before))?.replace(/^[-_]+/, "");
    return name && /^[a-z]/i.test(name) && !IS_STYLE.test(name) ? { className, name } : [];
  });
}

/** What a library puts on all its icons or buttons is commoner than what tells one from the next. */
function rarest(elements: Element[]): Candidate | undefined {
  const candidates = elements.flatMap(candidatesOf).reverse();
  const root = elements[0] && rootOf(elements[0]);
  if (candidates.length < 2 || !root) return candidates[0];
  const uses = ({ className }: Candidate): number =>
    root instanceof Document
      ? root.getElementsByClassName(className).length
      : root.querySelectorAll(`.${CSS.escape(className)}`).length;
  return candidates.reduce((best, next) => (uses(next) < uses(best) ? next : best));
}
