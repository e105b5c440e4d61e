// DOM helpers for the popup and the panel. Every string goes in as text, never as markup.

export function query<T extends HTMLElement = HTMLElement>(within: ParentNode, selector: string): T {
  const found = within.querySelector<T>(selector);
  if (!found) throw new Error(`${location.pathname} has no ${selector}`);
  return found;
}

export const element = (id: string): HTMLElement => query(document, `#${id}`);

/** A screen reader announces a live region again whenever its text is set, changed or not. */
export function setText(target: string | HTMLElement, text: string): void {
  const written = typeof target === "string" ? element(target) : target;
  if (written.textContent !== text) written.textContent = text;
}

export function fromTemplate(id: string): HTMLElement {
  return document.importNode(query(query<HTMLTemplateElement>(document, `#${id}`).content, "li"), true);
}

/** `aria-disabled` keeps the focus on a button, where `disabled` would drop it, but it does not stop a click. */
export function onPress(button: HTMLElement, act: () => void): void {
  button.addEventListener("click", () => button.ariaDisabled !== "true" && act());
}

/** Before an item goes. The focus moves to its heading, never to another item's button. */
export function passFocusOn(item: HTMLElement): void {
  if (item.contains(document.activeElement))
    item.closest("section")?.querySelector("h2")?.focus({ preventScroll: true });
}
