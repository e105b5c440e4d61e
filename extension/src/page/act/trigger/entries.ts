// The fields that go with a control, and what they hold.
import type { Entry, EntryKind } from "../../../shared/protocol.gen.ts";
import { attr, hasDescendant, matches, queryAll, rootOf } from "../../dom/dom.ts";
import { drawnText, wholeText } from "../../dom/editors/content.ts";
import { virtualEditorOf } from "../../dom/editors/kinds.ts";
import { guessName } from "../../dom/guessed-names.ts";
import { proxiesOf } from "../../dom/labels.ts";
import { accessibleName, withoutTexts } from "../../dom/names.ts";
import { isChecked, isEditor } from "../../dom/roles.ts";
import { isRendered, selfAndAncestors } from "../../dom/tree.ts";
import { fieldValue } from "../../dom/values.ts";
import { isBoxVisible, visibilityOf } from "../../dom/visibility.ts";
import { isProtected } from "../../privacy/protected-fields.ts";
import { hiddenTextsOf } from "../../read/hidden-text.ts";
import { findIn, isSmall, TEXT_FIELDS } from "./surroundings.ts";
import { textIn } from "./text.ts";
import { wasTouched } from "./touched.ts";

const TICKS =
  "input:is([type=checkbox],[type=radio]):checked,[aria-checked=true]:is([role=checkbox],[role=radio],[role=switch])";
const UNTICKED = "input[type=checkbox][checked]:not(:checked)";
export const CHIPS =
  "[class*=chip i],[class*=pill i],[class*=token i],[class*=tag i],[class*=recipient i],[class*=multi-value i],[class*=multiValue],[class*=selection__choice],[data-email],[email]";
const WRITTEN = "textarea,[contenteditable],input:is(:not([type]),[type=text],[type=email])";
const MAX_DRAFTS = 200;
const MAX_FIELDS = 60;
/** Twice what is shown, since a text is cut only after it has been redacted. */
const MAX_CHARS = 40_000;

export const nameOf = (control: Element, role: string): string =>
  withoutTexts(hiddenTextsOf(control, role), () => accessibleName(control, role) || guessName(control, role));

export function entriesIn(part: Element): Entry[] {
  const id = part instanceof HTMLFormElement && attr(part, "id");
  const outside = id ? [...rootOf(part).querySelectorAll(`[form="${CSS.escape(id)}"]`)] : [];
  const ticked = queryAll(part, "input:checked").slice(0, MAX_FIELDS);
  const selector = `${TEXT_FIELDS},${TICKS},${UNTICKED}`;
  const fields = new Set([
    ...(matches(part, TEXT_FIELDS) ? [part] : []),
    ...findIn(part, selector, 3 * MAX_FIELDS),
    ...outside.filter((one) => matches(one, selector)),
    ...ticked,
  ]);
  // What the agent filled in must not be crowded out by a long form's other fields.
  const all = [...fields].filter(isField);
  const kept = all.filter((field, at) => at < MAX_FIELDS || isChanged(field));
  return kept.flatMap((field) => (field instanceof HTMLIFrameElement ? frameEntry(field) : entryOf(field)));
}

/** The texts that have been written on the page, and its editors' content. */
export function draftsOutside(part: Element | undefined): Entry[] {
  const frames = [...document.getElementsByTagName("iframe")].slice(0, 10).filter(isRendered);
  const written = findIn(document.documentElement, WRITTEN, MAX_DRAFTS).filter(
    (field) => !part?.contains(field) && (isChanged(field) || !matches(field, "input")) && isField(field),
  );
  const entries = [...written.map((field) => entryOf(field)), ...frames.flatMap(frameEntry)];
  return entries.filter(({ is_filled, kind }) => is_filled && kind !== "protected");
}

function isField(field: Element): boolean {
  if (matches(field, "[contenteditable]") && !isEditor(field)) return false;
  if (!isEditor(field) && hasDescendant(field, "input:not([type=hidden]),textarea")) return false;
  if (matches(field, "input[type=file]")) return (field as HTMLInputElement).value !== "";
  if (isRendered(field) && (virtualEditorOf(field) || isBoxVisible(field, visibilityOf(field)))) return true;
  // A library draws its own tick box or list, and hides the real one.
  if (matches(field, "select"))
    return field.parentElement !== null && isRendered(field.parentElement) && isChanged(field);
  return matches(field, TICKS) && proxiesOf(field).some(isRendered);
}

/** An editor that is a frame of this site, or a payment provider's card field. */
function frameEntry(frame: HTMLIFrameElement): Entry[] {
  const body = frame.contentDocument?.body;
  const label = (attr(frame, "title") ?? "").toWellFormed();
  const empty = { label, hints: hintsOf(frame), value: "", is_filled: false, is_changed: false, is_cut: false };
  if (!body?.isContentEditable && !body?.querySelector("[contenteditable=true]")) return [{ ...empty, kind: "line" }];
  // biome-ignore lint/performance/useDomNodeTextContent: it keeps the lines, and leaves out what is not rendered.
  return [{ ...empty, kind: "text", ...valued(body.innerText.trim()), is_changed: true }];
}

export function entryOf(field: Element, choice?: string): Entry {
  const kind = kindOf(field);
  const entry = {
    kind,
    label: nameOf(field, kind === "tick" ? "checkbox" : "textbox"),
    hints: hintsOf(field),
    is_changed: choice !== undefined || isChanged(field),
  };
  if (kind === "tick") return { ...entry, ...valued(""), is_filled: isChecked(field) };
  if (kind === "protected") return { ...entry, ...valued(""), is_filled: Boolean((field as HTMLInputElement).value) };
  const editor = virtualEditorOf(field);
  if (editor && editor.kind !== "sink") {
    const whole = editor.lines ? wholeText(editor.root) : undefined;
    const text = valued(whole ?? drawnText(editor));
    return { ...entry, ...text, is_cut: text.is_cut || (whole === undefined && text.is_filled) };
  }
  const own =
    choice ??
    (field instanceof HTMLSelectElement && isPickedList(field)
      ? [...field.options].map(({ label }) => label).join("|")
      : fieldValue(field, visibilityOf(field)));
  return { ...entry, ...valued([...(kind === "line" ? chipsOf(field) : []), own].filter(Boolean).join(", ")) };
}

const valued = (text: string): Pick<Entry, "value" | "is_filled" | "is_cut"> => ({
  value: text.slice(0, MAX_CHARS).toWellFormed(),
  is_filled: /\S/.test(text),
  is_cut: text.length > MAX_CHARS,
});

function kindOf(field: Element): EntryKind {
  if (isProtected(field)) return "protected";
  if (matches(field, "[type=checkbox],[type=radio],[role=checkbox],[role=radio],[role=switch]")) return "tick";
  if (matches(field, "input")) return matches(field, "[type=file]") ? "file" : "line";
  return matches(field, "select,[role=combobox]:not(textarea,[contenteditable])") ? "choice" : "text";
}

function hintsOf(field: Element): string {
  const group = field.closest("fieldset")?.querySelector(":scope>legend");
  const own = ["name", "id", "type", "autocomplete", "placeholder"].map((name) => attr(field, name)?.slice(0, 100));
  const isTick = matches(field, "[type=checkbox],[type=radio]");
  return [...own, isTick && group && textIn(group)].filter(Boolean).join(" ").toWellFormed();
}

/** The second of two lists between which items are moved. All that it holds is sent, though nothing is selected. */
function isPickedList(field: HTMLSelectElement): boolean {
  if (!field.multiple || !field.name) return false;
  const pair = selfAndAncestors(field).slice(1, 3).at(-1);
  const lists = pair && !matches(pair, "form,fieldset,body") ? queryAll(pair, "select[multiple]") : [];
  return lists.length === 2 && lists[1] === field;
}

function isChanged(field: Element): boolean {
  if (field instanceof HTMLSelectElement) {
    if (isPickedList(field)) return field.length > 0 && wasTouched(field, 2);
    const options = [...field.options];
    if (!field.multiple && !options.some((option) => option.defaultSelected)) return field.selectedIndex > 0;
    return options.some((option) => option.selected !== option.defaultSelected);
  }
  if (field instanceof HTMLInputElement && matches(field, "[type=checkbox],[type=radio]"))
    return field.checked !== field.defaultChecked;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
    return field.value !== field.defaultValue;
  return wasTouched(field, 1);
}

/** The recipients or tags that stand before a field, in the same box. */
function chipsOf(field: Element): string[] {
  for (const box of selfAndAncestors(field).slice(1, 4)) {
    if (!isSmall(box, 200) || queryAll(box, TEXT_FIELDS).filter(isRendered).length > 2 || matches(box, "form,body"))
      break;
    if (queryAll(box, "input:not([type=hidden]),textarea").filter(isRendered).length > 1) break;
    const found = queryAll(box, `${CHIPS},li:has(button),span:has(>button)`).filter(
      (chip) => !chip.contains(field) && !matches(chip, "button,label"),
    );
    const lists = found.filter(
      (chip) =>
        found.filter((other) => other.parentElement === chip && other.className === chip.firstElementChild?.className)
          .length > 1,
    );
    const single = found.filter((chip) => !lists.includes(chip));
    const chips = single.filter((chip) => !single.some((other) => other !== chip && other.contains(chip)));
    const texts = chips
      .filter(isRendered)
      .map((chip) => textIn(chip))
      .filter(Boolean);
    if (texts.length > 0) return texts;
  }
  return [];
}
