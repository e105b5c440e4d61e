// What a control's place and make-up say about it, whatever its words.
import type { Trait } from "../../../shared/protocol.gen.ts";
import { attr, boxOf, hasDescendant, matches, rootOf } from "../../dom/dom.ts";
import { isChecked } from "../../dom/roles.ts";
import { childrenOf, parentOf, selfAndAncestors } from "../../dom/tree.ts";
import { CHIPS } from "./entries.ts";
import { formOf, methodOf } from "./forms.ts";
import { type Fired, saysItActs } from "./pointer.ts";
import { findIn, isSmall, MENUS, NAVIGATION } from "./surroundings.ts";

const EDITORS =
  "[contenteditable]:not([contenteditable=false]),iframe[name=editor-canvas],iframe[id$=_ifr],.cke_wysiwyg_frame";
const CHATS = "[role=log],[class*=chat i],[id*=chat i],[class*=conversation i],[class*=messages i],[id*=messages i]";
/** Any other click handler on a link mostly counts its clicks. */
const SCRIPTED =
  "[onclick*=false],[onclick*=preventDefault],[onclick*=confirm],[onclick*=submit],[data-method],[data-turbo-method],[data-remote],[data-url],[hx-post],[hx-delete],[role=button]";
export const OPENS =
  "summary,[aria-haspopup=menu],[aria-haspopup=listbox],[data-toggle=dropdown],[data-bs-toggle=dropdown],[data-bs-toggle=collapse],:is(h2,h3,h4)>[aria-expanded]";
const COMPACT_PX = 80;

export function traitsOf(
  { firing, control, form }: Fired,
  dialog: Element | undefined,
  part: Element | undefined,
): Trait[] {
  const path = selfAndAncestors(control);
  const isIn = (selector: string): boolean => path.some((outer) => matches(outer, selector));
  const isLink = matches(control, "a[href]");
  const isTyping = firing === "new_line" || firing === "enter";
  const traits: Record<Trait, boolean> = {
    in_dialog: dialog !== undefined,
    in_alert_dialog: dialog !== undefined && matches(dialog, "[role=alertdialog]"),
    in_navigation: isIn(NAVIGATION),
    in_menu: isIn(MENUS),
    in_toolbar: isIn("[role=toolbar],[class*=toolbar i]:not(body,html,main)"),
    in_prose: isInProse(control),
    in_field: !form && isInField(path),
    near_editor: firing === "press" && !isLink && findIn(document.documentElement, EDITORS, 1).length > 0,
    near_chat: isTyping && isNearChat(path),
    compact: isTyping && boxOf(control).height < COMPACT_PX,
    button_like: matches(control, "[class*=btn i],[class*=button i],[role=button],[role=menuitem]"),
    scripted: isLink ? isScriptedLink(control) : matches(control, "select,input") && saysItActs(control),
    opens: matches(control, OPENS),
    checked: isChecked(control),
    searches: isSearch(control, form ?? (isTyping ? formOf(control) : undefined), part),
  };
  return (Object.keys(traits) as Trait[]).filter((trait) => traits[trait]);
}

function isScriptedLink(link: Element): boolean {
  const href = attr(link, "href")?.trim() ?? "";
  if (!href.startsWith("#")) return /^(javascript:|$)/i.test(href) || matches(link, SCRIPTED);
  const target = href.length > 1 && rootOf(link).getElementById(href.slice(1));
  // A link to a hidden part opens it as a dialog. One to a part that shows, or to a route, only goes there.
  return target
    ? !target.checkVisibility() && boxOf(target).height === 0 && !matches(target, "span,a")
    : !/^#!?\/./.test(href);
}

function isInProse(control: Element): boolean {
  if (matches(control, "button,input,[role=button],[role=menuitem],[onclick]")) return false;
  if (
    matches(control, ":is(h1,h2,h3,h4,h5,h6,code,pre,blockquote),:is(h1,h2,h3,code,pre) *") ||
    hasDescendant(control, "code,h1,h2,h3,h4")
  )
    return true;
  if (!matches(control, "a[href]"))
    return matches(control, "p,td,th,dt,dd,label,legend") && getComputedStyle(control).cursor !== "pointer";
  const parent = parentOf(control);
  const words = parent && isSmall(parent, 100) ? childrenOf(parent).filter((child) => child instanceof Text) : [];
  return matches(control, "p *") && words.reduce((sum, { data }) => sum + data.trim().length, 0) > 40;
}

function isInField(path: Element[]): boolean {
  const chip = path.slice(0, 3).findIndex((outer) => matches(outer, CHIPS) && isSmall(outer, 20));
  const holdsField = (outer: Element): boolean =>
    isSmall(outer, 200) &&
    hasDescendant(outer, "input:not([type=hidden],[type=checkbox],[type=submit]),[role=combobox]");
  if (
    chip >= 0 &&
    path
      .slice(chip + 1, chip + 7)
      .some((outer, level) => matches(outer, "[class*=filter i]") || (level < 3 && holdsField(outer)))
  )
    return true;
  // The buttons between two lists move items from one to the other.
  return path
    .slice(1, 4)
    .some(
      (outer) =>
        !matches(outer, "form,body") && isSmall(outer, 1000) && outer.querySelectorAll("select[multiple]").length === 2,
    );
}

function isNearChat(path: Element[]): boolean {
  if (path.some((outer, level) => level < 6 && matches(outer, `[enterkeyhint=send],${CHATS}`))) return true;
  return path.slice(0, 5).some(({ previousElementSibling: before }) => before && matches(before, CHATS));
}

function isSearch(control: Element, form: HTMLFormElement | undefined, part: Element | undefined): boolean {
  if (matches(control, "[type=search],[role=searchbox],:is(search,[role=search]) *")) return true;
  if (!form || !part || methodOf(form, control).toLowerCase() === "post") return false;
  const fields = findIn(form, "input:not([type=hidden],[type=submit]),textarea", 2);
  return (
    fields.length === 1 &&
    fields.every((field) => matches(field, "[type=search],[name=q],[name=s],[name=query],[name=search]"))
  );
}
