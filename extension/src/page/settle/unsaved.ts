// Knows the fields and editors in which the user, and not an agent, has typed.
import { attr, isConnected, matches } from "../dom/dom.ts";
import { virtualEditorOf } from "../dom/editors/kinds.ts";
import { isEditor } from "../dom/roles.ts";
import { focusedElement, isRendered, roots, selfAndAncestors } from "../dom/tree.ts";

type Field = HTMLInputElement | HTMLTextAreaElement;

const SEARCH = "[type=search],[role=searchbox],[name=q],[name=query],[name=search],[enterkeyhint=search]";
const CANDIDATES = "input,textarea,[contenteditable],body,.native-edit-context";
const EDITING_KEY = /^(.|Enter|Backspace|Delete|Process)$/u;

/** Each with its text from before the user typed, where that is known. */
const typedIn = new Map<Element, string | undefined>();
/** What this document had seen of the user before this script came, until its fields have been looked at. */
let earlier: { keys: boolean; edits: boolean } | undefined;
let isAgentAtWork = false;
const firstTyping = Promise.withResolvers<void>();

export const whenUserTypes = (): Promise<void> => firstTyping.promise;

export function setAgentAtWork(isOn: boolean): void {
  if (isOn) adoptEarlierText();
  isAgentAtWork = isOn;
}

const isField = (element: Element): element is Field =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

const textOf = (holder: Element): string => (isField(holder) ? holder.value : (holder.textContent ?? ""));

/** The element that shows what is typed into `input`, unless that is nothing to keep. */
function holderOf(input: Element): Element | undefined {
  if (isField(input) ? !matches(input, ":read-write") : !isEditor(input)) return undefined;
  const editor = virtualEditorOf(input);
  if (editor) return editor.kind === "code" ? editor.root : editor.kind === "sink" ? input : undefined;
  const label = `${attr(input, "aria-label")}\n${attr(input, "placeholder")}`;
  const isLine = input instanceof HTMLInputElement;
  const isSearch =
    matches(input, SEARCH) || input.closest("search,[role=search]") || (isLine && /^(search|filter)\b/im.test(label));
  return isSearch ? undefined : input;
}

export function watchTyping(): void {
  // The browser counts a document's real events from its start.
  const count = (...types: string[]): boolean => types.some((type) => performance.eventCounts.get(type));
  earlier = { keys: count("keydown", "drop", "contextmenu"), edits: count("beforeinput") };
  if (earlier.keys || earlier.edits) firstTyping.resolve();
  const onEdit = (event: Event): void => {
    if (!event.isTrusted || isAgentAtWork) return;
    // An editor that handles a key itself sends no `beforeinput`.
    if (event instanceof KeyboardEvent && (!EDITING_KEY.test(event.key) || event.ctrlKey || event.metaKey)) return;
    const input = event.type === "drop" ? event.composedPath()[0] : focusedElement();
    const holder = input instanceof Element && selfAndAncestors(input).map(holderOf).find(Boolean);
    if (!holder || typedIn.has(holder)) return;
    typedIn.set(holder, isField(holder) ? holder.value : undefined);
    firstTyping.resolve();
  };
  for (const type of ["keydown", "beforeinput", "paste", "drop"]) addEventListener(type, onEdit, true);
  // The page's own code may yet refuse it or fail to send it, and then longer text stays in its field.
  addEventListener("submit", ({ target }) => target instanceof HTMLFormElement && markSent(target, "input"), true);
}

/** Put off until it matters, as it searches every tree. */
function adoptEarlierText(): void {
  const { keys, edits } = earlier ?? {};
  earlier = undefined;
  if (!keys && !edits) return;
  for (const input of [...roots()].flatMap((root) => [...root.querySelectorAll(CANDIDATES)])) {
    const holder = holderOf(input);
    // Nothing tells an editor that was typed in from one that was not, so each counts.
    if (holder && (isField(holder) ? edits && wasEdited(holder) : isRendered(holder))) typedIn.set(holder, undefined);
  }
}

/** Frameworks keep the default equal to the value. The browser marks a field only once it has lost the focus. */
const wasEdited = (field: Field): boolean =>
  field.value !== "" &&
  (matches(field, ":user-valid,:user-invalid") || field === focusedElement() || field.value !== field.defaultValue);

export function markSent(form: HTMLFormElement, fields = "*"): void {
  adoptEarlierText();
  for (const holder of typedIn.keys())
    if (
      matches(holder, fields) &&
      ((isField(holder) && holder.form === form) || selfAndAncestors(holder).includes(form))
    )
      typedIn.delete(holder);
}

export function hasUnsavedText(): boolean {
  adoptEarlierText();
  for (const holder of typedIn.keys()) if (!isConnected(holder)) typedIn.delete(holder);
  return [...typedIn].some(([holder, before]) => textOf(holder) !== before && /[^\s\u200b\ufeff]/.test(textOf(holder)));
}
