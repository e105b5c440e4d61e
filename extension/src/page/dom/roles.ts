// Which elements are controls, and of what role.
import { attr, hasDescendant, matches, tagOf } from "./dom.ts";
import { childrenOf, isRendered } from "./tree.ts";

const words = (list: string): Set<string> => new Set(list.split(" "));

/** Controls whose content is their name. */
export const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem clickable",
);
const CONTROL_ROLES = new Set([...NAMED_BY_CONTENT, ...words("textbox searchbox combobox slider spinbutton")]);
CONTROL_ROLES.delete("clickable");

export const CONTROLS = `a[href],button,input:not([type=hidden]),select,textarea,summary,iframe,[contenteditable]:not([contenteditable=false]),${[
  ...CONTROL_ROLES,
]
  .map((role) => `[role=${role}]`)
  .join(",")}`;

export const FRAMES = "iframe,frame,object,embed";

const INPUT_ROLES: Record<string, string> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  password: "password",
  file: "file",
};

export function ariaRole(element: Element): string {
  const role = attr(element, "role");
  return role ? (role.trim().toLowerCase().split(/\s+/)[0] ?? "") : "";
}

export function hrefOf(element: Element): string | undefined {
  const isLink = element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement;
  const href = isLink || element instanceof SVGAElement ? attr(element, "href") : null;
  if (href === null) return undefined;
  return isLink
    ? element.href.toWellFormed()
    : URL.canParse(href, document.baseURI)
      ? new URL(href, document.baseURI).href
      : "";
}

export const hasEditContext = (element: Element): boolean =>
  Boolean((element as { editContext?: unknown }).editContext);

export function isEditor(element: Element): boolean {
  if (!(element instanceof HTMLElement) || element instanceof HTMLFormElement) return false;
  if (hasEditContext(element)) return true;
  if (attr(element, "contenteditable") === null && element !== document.body) return false;
  return element.isContentEditable && (element === document.body || !element.parentElement?.isContentEditable);
}

/** The role of a control that says it is one, by its tag or by ARIA. */
export function declaredRole(element: Element): string | undefined {
  const native = nativeRole(element);
  const aria = ariaRole(element);
  if (native === "password" || native === "file" || !CONTROL_ROLES.has(aria)) return native;
  // The older ARIA pattern puts the role on a wrapper. The field inside is what takes the input.
  const wrapsField =
    !native && !NAMED_BY_CONTENT.has(aria) && hasDescendant(element, "input:not([type=hidden]),textarea");
  return wrapsField && aria !== "slider" ? undefined : aria;
}

function nativeRole(element: Element): string | undefined {
  if (element instanceof HTMLInputElement) {
    return element.type === "hidden"
      ? undefined
      : (INPUT_ROLES[element.type] ?? (element.list ? "combobox" : "textbox"));
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  switch (tagOf(element)) {
    case "a":
    case "area":
      return attr(element, "href") === null ? undefined : "link";
    case "button":
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
    default:
      return isEditor(element) ? "textbox" : undefined;
  }
}

/** The first control that is rendered inside an element. */
export function firstControlIn(element: Element, depth = 0): Element | undefined {
  for (const child of depth < 30 ? childrenOf(element) : []) {
    if (!(child instanceof Element)) continue;
    const found = matches(child, CONTROLS) ? (isRendered(child) ? child : undefined) : firstControlIn(child, depth + 1);
    if (found) return found;
  }
  return undefined;
}

export function isDisabled(element: Element): boolean {
  return matches(element, ":disabled,[aria-disabled=true],[aria-disabled=true] *");
}

export function isChecked(element: Element): boolean {
  if (element instanceof HTMLInputElement) return element.checked;
  return attr(element, "aria-checked") === "true" || attr(element, "aria-pressed") === "true";
}
