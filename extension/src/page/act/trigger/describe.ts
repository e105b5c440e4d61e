// Gathers what the host judges a control by, and what a person needs to decide about it.
import type { Actor, Trigger } from "../../../shared/protocol.gen.ts";
import { attr, matches, normalizeText, queryAll } from "../../dom/dom.ts";
import { iconName } from "../../dom/icon-names.ts";
import { cleanName, visibleText, withoutTexts } from "../../dom/names.ts";
import { nodeOf } from "../../dom/nodes.ts";
import { declaredRole, hrefOf, NAMED_BY_CONTENT } from "../../dom/roles.ts";
import { isRendered } from "../../dom/tree.ts";
import { hiddenTextsOf } from "../../read/hidden-text.ts";
import { draftsOutside, entriesIn, entryOf, nameOf } from "./entries.ts";
import { actionOf, defaultButtonOf, formOf, methodOf } from "./forms.ts";
import type { Fired } from "./pointer.ts";
import {
  BUTTONS,
  dialogOf,
  findIn,
  headingOf,
  isSmall,
  NAVIGATION,
  nearestWith,
  openerOf,
  ROWS,
  rowOf,
  TEXT_FIELDS,
  tickedRows,
  withIntroduction,
} from "./surroundings.ts";
import { linesIn, recordOf, textIn } from "./text.ts";
import { OPENS, traitsOf } from "./traits.ts";

const HINTS = [
  "id",
  "class",
  "name",
  "data-action",
  "data-testid",
  "data-icon",
  "data-command",
  "onclick",
  "href",
  "src",
];
const METHODS = ["data-method", "data-turbo-method"];
const ADDRESSES = ["data-url", "data-href", "hx-post", "hx-get"];
const QUESTIONS = ["data-confirm", "data-turbo-confirm", "hx-confirm", "wire:confirm", "data-modal-confirm"];
const HIDDEN_COMMANDS =
  "input[type=hidden]:is([name=_method],[name=action],[name=_action],[name=op],[name=do],[name=intent])";
const MAX_BUTTONS = 16;

export function describeTrigger(fired: Fired): Trigger {
  const { firing, control, form } = fired;
  const dialog = dialogOf(control);
  const anchor = openerOf(control) ?? control;
  const row = firing === "delete_key" ? control : rowOf(anchor, dialog, (one) => textIn(one, anchor) !== "");
  const part = partOf(fired, dialog, row);
  const standsAlone = !row && !isPlainLink(control) && !matches(control, `:is(${NAVIGATION}) *`);
  const heading = headingOf(control, dialog);
  const whole = dialog ?? (standsAlone ? withIntroduction(part ?? control) : undefined);
  const ticked = standsAlone ? tickedRows((dialog ? undefined : form) ?? document.documentElement) : undefined;
  const fields = firing === "choose" ? [entryOf(control, fired.choice)] : entriesIn(part ?? control);
  const hasText = fields.some(({ kind }) => kind === "text");
  return {
    firing,
    control: actorOf(control),
    traits: traitsOf(fired, dialog, part),
    href: hrefOf(control) ?? null,
    form_action: form ? actionOf(form, control) : null,
    commands: commandsOf(control, form),
    question: questionOf(control, form),
    record: row ? recordOf(row, row === control ? undefined : anchor) : [],
    ticked: ticked?.rows.map((one) => recordOf(one)) ?? [],
    ticked_count: ticked?.count ?? 0,
    heading: (heading && textIn(heading, control)) || (dialog && cleanName(attr(dialog, "aria-label") ?? "")) || null,
    // A list's rows say nothing about a button above them.
    lines: whole && (dialog || (whole !== control && isSmall(whole, 500))) ? linesIn(whole, control) : [],
    fields,
    drafts: !row && !hasText && !isPlainLink(control) ? draftsOutside(part) : [],
    buttons: buttonsNear(control, dialog ?? form ?? part ?? row),
  };
}

const isPlainLink = (control: Element): boolean => matches(control, "a[href]") && !matches(control, BUTTONS);

/** The part of the page whose fields the control acts on. */
function partOf(
  { firing, control, form }: Fired,
  dialog: Element | undefined,
  row: Element | undefined,
): Element | undefined {
  if (form) return dialog && !findIn(form, TEXT_FIELDS, 1)[0] && !form.contains(dialog) ? dialog : form;
  if (firing === "delete_key" || firing === "drop") return undefined;
  if (dialog && isSmall(dialog, 1500)) return dialog;
  if (isPlainLink(control) || matches(control, `:is(${NAVIGATION}) *`)) return undefined;
  const around = formOf(control);
  if (row && !(around && row.contains(around)) && matches(row, ROWS)) return row;
  if (around) return around;
  const near = nearestWith(control, firing === "press" ? TEXT_FIELDS : BUTTONS, 6);
  // A form that has a button of its own is not this one's.
  const isOthers = (field: Element): boolean => {
    const own = formOf(field);
    return own !== undefined && defaultButtonOf(own) !== undefined;
  };
  return near && !findIn(near, TEXT_FIELDS, 30).every(isOthers) ? withOtherFields(near) : undefined;
}

/** A composer keeps its button with the text, and its recipients a little further out. */
function withOtherFields(part: Element): Element {
  const outer = nearestWith(part, TEXT_FIELDS, 2);
  const added = outer
    ? findIn(outer, "form,nav,[type=search],[role=search],tr,article", 30).filter((one) => !part.contains(one))
    : [];
  return outer && added.length === 0 ? outer : part;
}

function actorOf(control: Element): Actor {
  const role = declaredRole(control) ?? "clickable";
  const isNamedByContent = NAMED_BY_CONTENT.has(role) && isSmall(control, 200);
  const name = nameOf(control, isNamedByContent || role !== "clickable" ? role : "group");
  const text = isNamedByContent ? withoutTexts(hiddenTextsOf(control, role), () => visibleText(control)) : "";
  const others = [text, attr(control, "title"), attr(control, "data-tooltip"), attr(control, "placeholder")].map(
    (other) => cleanName(other ?? ""),
  );
  const hasWords =
    /\p{L}{2}|\p{Ideographic}/u.test(text) || matches(control, "input:is([type=submit],[type=button])[value]");
  return {
    node: nodeOf(control),
    role,
    name,
    other_names: [...new Set(others)].filter((other) => other && other !== name),
    hints: hasWords ? "" : hintsOf(control),
  };
}

/** What a shut menu holds does not name its toggle. */
const isDrawn = (inner: Element): boolean => isRendered(inner.closest("svg") ?? inner);

function hintsOf(control: Element): string {
  const own = [control, ...(isSmall(control, 20) ? queryAll(control, "*").filter(isDrawn) : [])];
  const written = own.flatMap((one) =>
    HINTS.map((name) => (one === control && name === "href" ? "" : (attr(one, name)?.slice(0, 200) ?? ""))),
  );
  return normalizeText([iconName(own), ...written].join(" "));
}

function commandsOf(control: Element, form: HTMLFormElement | undefined): string[] {
  const sources = form ? [control, form] : [control];
  const commands = [
    ...sources.flatMap((source) => [...METHODS, ...ADDRESSES].map((name) => attr(source, name))),
    sources.some((source) => attr(source, "hx-delete") !== null) && "delete",
    ...(form
      ? [methodOf(form, control), ...findIn(form, HIDDEN_COMMANDS, 4).map((input) => attr(input, "value"))]
      : []),
  ];
  return commands.flatMap((command) => (command ? command.slice(0, 300).toWellFormed() : []));
}

function questionOf(control: Element, form: HTMLFormElement | undefined): string | null {
  const sources = form ? [control, form] : [control];
  const handlers = `${attr(control, "onclick")} ${form ? attr(form, "onsubmit") : ""}`;
  const written = sources.flatMap((source) => QUESTIONS.map((name) => attr(source, name))).find(Boolean);
  return cleanName(written ?? /confirm\(\s*(["'`])(.*?)\1\s*\)/s.exec(handlers)?.[2] ?? "") || null;
}

const isTool = (button: Element): boolean => matches(button, ":is([role=toolbar],[class*=toolbar i]) *");

function buttonsNear(control: Element, part: Element | undefined): Actor[] {
  const around =
    part && part !== control
      ? part
      : matches(control, BUTTONS) || isPlainLink(control)
        ? undefined
        : (part ?? nearestWith(control, BUTTONS, 3));
  const buttons = around
    ? findIn(around, BUTTONS, 80).filter(
        (one) => one !== control && !one.contains(control) && !matches(one, OPENS) && isRendered(one),
      )
    : [];
  // An editor's toolbar comes before its text, and the button that sends comes after.
  const follows = (button: Element): boolean =>
    Boolean(control.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING);
  return [...buttons.filter(follows), ...buttons.filter((button) => !follows(button)).reverse()]
    .sort((one, other) => Number(isTool(one)) - Number(isTool(other)))
    .slice(0, MAX_BUTTONS)
    .map(actorOf);
}
