// A menu item that shows that it is chosen only by drawing a tick.
import { markUncacheable } from "./cacheability.ts";
import { attr, matches, queryAll } from "./dom.ts";
import { isRendered } from "./tree.ts";

const ICONS = "svg,use,img,i,[class*=icon i],[class*=check i],[class*=tick i]";
const TICK_NAME =
  /(^|[\s_/#-])(check|tick|checkmark|checkicon|done)(?=$|[\s.]|[_-](icon|mark|lg|small|solid|fill|line|\d))/i;
const TICK_SIGN = /^[✓✔☑]\ufe0f?$/;
const CHECKED_CLASS = /(^|\s)(is-|[\w-]+--)?(checked|ticked)(\s|$)/;
const MENUS = "[role=menu],[role=listbox],[aria-haspopup],[class*=menu i],[class*=dropdown i],[popover]";
const ITEM_ROLES = /^(link|button|clickable|option|menuitem)/;
const MAX_ICONS = 6;

function isTick(icon: Element): boolean {
  const names = ["class", "href", "src", "data-icon", "data-testid"].map((name) => attr(icon, name) ?? "");
  const text = icon.textContent.trim();
  return (TICK_NAME.test(`${names.join(" ")} ${text}`) && text.length < 10) || TICK_SIGN.test(text);
}

const isDrawn = (icon: Element): boolean =>
  isRendered(icon) &&
  Element.prototype.checkVisibility.call(icon, { opacityProperty: true }) &&
  getComputedStyle(icon).color !== "rgba(0, 0, 0, 0)";

const iconsIn = (item: Element): Element[] => queryAll(item, ICONS).slice(0, MAX_ICONS);

export function isTicked(item: Element, role: string): boolean {
  if (!ITEM_ROLES.test(role) || attr(item, "aria-checked") !== null) return false;
  const isInMenu = (): boolean =>
    item.parentElement !== null && matches(item.parentElement, `:is(${MENUS}),:is(${MENUS}) *`);
  if (CHECKED_CLASS.test(attr(item, "class") ?? "") && (role !== "link" || isInMenu())) return true;
  const ticks = item.firstElementChild ? iconsIn(item).filter(isTick) : [];
  if (ticks.length === 0) return false;
  markUncacheable();
  if (!ticks.some(isDrawn)) return false;
  // A tick is also the icon of commands such as Approve. Then the items around it have other icons, or are no menu.
  const row = item.parentElement?.childElementCount === 1 ? item.parentElement : item;
  const others = [row.previousElementSibling, row.nextElementSibling].flatMap((other) =>
    other?.localName === row.localName && /\S/.test(other.textContent) ? [iconsIn(other)] : [],
  );
  if (others.some((icons) => icons.some((icon) => isTick(icon) && !isDrawn(icon)))) return true;
  const ownIcons = iconsIn(item).length - ticks.length;
  return isInMenu() && others.every((icons) => icons.some(isTick) || icons.length <= ownIcons);
}
