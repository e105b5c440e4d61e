// Puts the catalogue's text into a page. Its HTML names a message as a manifest does: `__MSG_key__`.
import { format, LANGUAGE, type MessageKey, type Placeholder } from "../shared/messages.ts";

const MESSAGE = /__MSG_(\w+?)__/g;
const SLOT = "\u{e000}";

/** Call it before anything from elsewhere is in the page, since that must not be taken for a message's name. */
export function translatePage(): void {
  translate(document.documentElement);
  for (const template of document.querySelectorAll("template")) translate(template.content);
  document.documentElement.lang = LANGUAGE;
  document.documentElement.classList.add("translated");
}

function translate(node: Node): void {
  const translated = node.nodeValue?.replace(MESSAGE, (_, key) => format(key)) ?? null;
  if (translated !== node.nodeValue) node.nodeValue = translated;
  for (const part of [...(node instanceof Element ? node.attributes : []), ...node.childNodes]) translate(part);
}

/** Shows a sentence with names in it. Each is set apart, so that it can neither reorder the rest nor pass for it. */
export function setSentence<Key extends MessageKey>(
  target: HTMLElement,
  key: Key,
  names: Record<Placeholder<Key>, string>,
): void {
  const slots = Object.fromEntries(Object.keys(names).map((name) => [name, SLOT + name + SLOT]));
  const nameIn = (slot: string): HTMLElement =>
    Object.assign(document.createElement("bdi"), { textContent: names[slot as Placeholder<Key>] });
  const parts = format(key, slots).split(SLOT);
  target.replaceChildren(...parts.map((part, index) => (index % 2 ? nameIn(part) : part)));
}
