// Walks the rendered tree once, and reports it in reading order.
import type { Content, Limit, ScriptCommands, Walked } from "../protocol.gen.ts";
import { areasOf } from "./areas.ts";
import { veiledModal } from "./backdrop.ts";
import { blockOf, markupOf } from "./blocks.ts";
import { holdsItems, isInnerButton, looksClickable } from "./clickable.ts";
import { controlOf, WITH_CONTENT } from "./controls.ts";
import { attr, boxOf, childrenOf, isRendered, matches, tagOf, tidy } from "./dom.ts";
import { indexOf, windowOf } from "./frames.ts";
import { groupRole } from "./groups.ts";
import { takePassed } from "./messages.ts";
import { accessibleName, drawnText } from "./names.ts";
import { element as elementOf, nodeOf, prune } from "./nodes.ts";
import { ariaRole, declaredRole, FRAMES, firstControlIn } from "./roles.ts";
import { isPutAway, pageSight, type Sight, showsBox, showsText, sightIn } from "./sight.ts";
import { Stream } from "./stream.ts";

// The host's note on a partial read states these.
const MAX_NODES = 400_000;
const MAX_DEPTH = 600;
const MAX_CHARACTERS = 8_000_000;
const MAX_MS = 5000;

/** It reads as a space, but the host knows that a secret may run on across it. */
const GAP = "\v";

const SKIPPED = new Set("script style noscript template head title desc metadata defs symbol datalist".split(" "));
const HELPER_FIELDS = `[aria-hidden=true][tabindex="-1"]`;
const POINTERS = ["pointer", "grab", "move"];

type Wish = ScriptCommands["Walk"]["params"];
type Context = {
  sight: Sight;
  cursor: string;
  depth: number;
  /** The text here is a control's name. */
  isLabel: boolean;
  /** The parent is a list that takes its items' clicks. */
  isItem?: boolean;
  /** Somewhere inside an element that is clickable as a whole. */
  isInCard?: boolean;
  /** The number of the last item in the ordered list around. */
  counter?: { last: number; step: number };
};

export function walk(wish: Wish): Walked {
  prune();
  const walker = new Walker(wish);
  const root = document.documentElement;
  if (root) walker.element(root, { sight: pageSight(), cursor: "auto", depth: 0, isLabel: false });
  walker.stream.flush();
  const index = window === parent ? null : indexOf(window, parent);
  const snapshot = { items: walker.stream.items, hidden: walker.hidden, cut: walker.cut, index, content: contentOf() };
  return { snapshot, passed: wish.passed ? takePassed() : [] };
}

function contentOf(): Content {
  const type = document.contentType;
  if (type === "application/pdf") return "pdf";
  if (type.startsWith("image/") && type !== "image/svg+xml") return "image";
  return /^(audio|video)\//.test(type) ? "media" : "page";
}

class Walker {
  readonly stream = new Stream();
  hidden = 0;
  cut: Limit | null = null;
  private nodes = 0;
  private inHiddenPassage = false;
  private readonly deadline = performance.now() + MAX_MS;
  private readonly modal = veiledModal();
  private readonly mark: Element | undefined;

  constructor(private readonly wish: Wish) {
    this.mark = wish.mark === null ? undefined : elementOf(wish.mark);
  }

  element(element: Element, outer: Context): void {
    const tag = tagOf(element);
    if (SKIPPED.has(tag)) return;
    if (outer.depth > MAX_DEPTH) {
      this.cut ??= "depth";
      return;
    }
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    if (tag === "br" && !this.wish.markup) this.stream.breakLine();
    const sight = sightIn(element, style, outer.sight);
    const context: Context = { ...outer, isItem: false, sight, cursor: style.cursor, depth: outer.depth + 1 };
    const isVisible = style.visibility === "visible";
    // A widget's helper field, there only to carry a value into a form.
    if ((tag === "input" || tag === "select") && matches(element, HELPER_FIELDS) && !showsBox(element, sight)) return;
    const startsPointer = context.cursor !== outer.cursor && POINTERS.includes(context.cursor);
    const hinted =
      startsPointer ||
      Boolean(outer.isItem && (POINTERS.includes(context.cursor) || holdsItems(element) || !firstControlIn(element))) ||
      Boolean(outer.isInCard && POINTERS.includes(context.cursor) && isInnerButton(element));
    const role = isVisible
      ? (declaredRole(element) ?? groupRole(element) ?? this.guessedRole(element, hinted, context))
      : undefined;
    if (role === "clickable") context.isInCard = true;

    let opened = 0;
    const open = (block: Parameters<Stream["open"]>[0]): void => {
      this.stream.open(block);
      opened++;
    };
    if (element === this.mark) open({ kind: "mark", node: nodeOf(element) });
    const block = blockOf(element, style, () => isVisible && showsBox(element, sight), element === this.modal);
    const markup = this.wish.markup && !role ? markupOf(element) : undefined;
    if (block) {
      this.inHiddenPassage = false;
      if (block.kind === "list") context.counter = counterOf(element);
      if (block.kind === "item" && outer.counter) block.number = count(outer.counter, element);
      open(markup ? { ...block, markup } : block);
    } else if (markup) open({ kind: "inline", node: nodeOf(element), markup });
    // Boxes that stand side by side read as separate words, even with no space between them in the source.
    const gap = !block && style.display.startsWith("inline-") && !role ? GAP : "";
    this.stream.addText(gap, outer.isLabel);

    if (role ? this.control(element, role, sight) : !isVisible || this.leaf(element, context)) {
      this.children(element, style, context);
    }
    this.stream.addText(gap, outer.isLabel);
    while (opened-- > 0) this.stream.close();
  }

  private guessedRole(element: Element, hinted: boolean, context: Context): string | undefined {
    if (context.isLabel || element === this.modal || !looksClickable(element, hinted)) return undefined;
    if (!matches(element, "tr,[role=row],[draggable=true],[aria-haspopup]") && holdsItems(element)) {
      context.isItem = true;
      return undefined;
    }
    const { width, height } = boxOf(element);
    if (width < 2 || height < 2 || context.sight.clipped) return undefined;
    // A wrapper adds nothing to the control that fills it.
    const inner = firstControlIn(element);
    return inner && drawnText(inner) === drawnText(element) ? undefined : "clickable";
  }

  /** True if the element's content is still to be walked. */
  private control(element: Element, role: string, sight?: Sight): boolean {
    const control = controlOf(element, role, element === this.mark, this.wish.hidden_text ? undefined : sight);
    if (role === "link" && !control.name && boxOf(element).width === 0) return true;
    if (sight && !matches(element, "[type=checkbox],[type=radio],[type=file]") && isPutAway(element, sight))
      control.states = [...(control.states ?? []), "offscreen"];
    if (this.wish.markup) control.markup = markupOf(element);
    this.stream.add({ control });
    this.stream.characters += control.value?.length ?? 0;
    return control.states?.includes(WITH_CONTENT) ?? false;
  }

  /** Reports what is neither text nor a control. True if the element's content is still to be walked. */
  private leaf(element: Element, context: Context): boolean {
    const shows = (): boolean => this.wish.hidden_text || showsBox(element, context.sight);
    if (matches(element, FRAMES)) {
      const inner = windowOf(element);
      const title = tidy(attr(element, "title") ?? attr(element, "aria-label") ?? attr(element, "name") ?? "").slice(
        0,
        500,
      );
      if (inner && shows()) this.stream.add({ frame: { node: nodeOf(element), title, index: indexOf(inner, window) } });
      return false;
    }
    if (element instanceof HTMLLabelElement && element.control) {
      const control = element.control;
      const role = declaredRole(control);
      // A styled label often stands in for an input that is not drawn at all.
      const standsIn = role && !isRendered(control) && matches(control, "[type=checkbox],[type=radio],[type=file]");
      if (standsIn) this.control(control, role);
      const isNamedHere =
        !matches(control, "[aria-label],[aria-labelledby]") && drawnText(element, control).length <= 150;
      context.isLabel = Boolean(role && isNamedHere && (standsIn || isRendered(control)));
      return true;
    }
    if (element instanceof HTMLCanvasElement) {
      const name = accessibleName(element, "img");
      if (shows()) this.stream.add({ control: { node: nodeOf(element), role: "img", name, states: ["canvas"] } });
      return false;
    }
    if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
      if (shows()) this.stream.addText(` ${element.value}/${element.max} `);
      return false;
    }
    const isImage =
      element instanceof HTMLImageElement || element instanceof SVGSVGElement || ariaRole(element) === "img";
    const alt = isImage && attr(element, "aria-hidden") !== "true" ? accessibleName(element, "img") : "";
    if (alt && !context.isLabel && shows()) this.stream.add({ image: alt });
    if (element instanceof HTMLImageElement) for (const area of areasOf(element)) this.control(area, "link");
    return !matches(element, "video,audio");
  }

  private children(element: Element, style: CSSStyleDeclaration, context: Context): void {
    if (style.contentVisibility === "hidden") return;
    let children = inVisualOrder(childrenOf(element));
    if (element instanceof HTMLDetailsElement && !element.open) {
      children = children.filter((child) => child instanceof Element && tagOf(child) === "summary");
    }
    let shows: boolean | undefined;
    for (const child of children) {
      if (this.isSpent()) return;
      if (child instanceof Element) {
        this.element(child, context);
      } else if (child instanceof Text && style.visibility === "visible") {
        const isBlank = !/\S/.test(child.data);
        if (!isBlank) shows ??= this.wish.hidden_text || showsText(child, element, style, context.sight);
        if (isBlank || shows) this.text(child.data, element, style, context);
        if (isBlank) continue;
        if (!shows && !this.inHiddenPassage && !context.isLabel) this.hidden++;
        this.inHiddenPassage = !shows;
      }
    }
  }

  private text(text: string, parent: Element, style: CSSStyleDeclaration, context: Context): void {
    const room = MAX_CHARACTERS - this.stream.characters;
    if (text.length > room) this.cut = "text";
    const keepsLines = text.includes("\n") && style.whiteSpaceCollapse !== "collapse" && !matches(parent, "pre,pre *");
    const lines = keepsLines ? text.slice(0, room).split("\n") : [text.slice(0, room)];
    for (const [number, line] of lines.entries()) {
      if (number > 0) this.stream.breakLine();
      this.stream.addText(line, context.isLabel);
    }
  }

  private isSpent(): boolean {
    if (++this.nodes > MAX_NODES) this.cut = "nodes";
    else if (this.nodes % 512 === 0 && performance.now() > this.deadline) this.cut = "time";
    return this.cut !== null && this.cut !== "depth";
  }
}

function counterOf(list: Element): Context["counter"] {
  if (!(list instanceof HTMLOListElement) || getComputedStyle(list).listStyleType === "none") return undefined;
  const step = list.reversed ? -1 : 1;
  return { last: (list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start) - step, step };
}

function count(counter: { last: number; step: number }, item: Element): number {
  counter.last = ((item instanceof HTMLLIElement && item.value) || counter.last + counter.step) | 0;
  return counter.last;
}

/** A virtual list moves its rows about with styles, and leaves them in the tree in any order. */
function inVisualOrder(children: Node[]): Node[] {
  if (children.length < 3) return children;
  const isPlaced = (child: Node): boolean =>
    child instanceof HTMLElement
      ? /(^|[ ;])top:|translate/.test(attr(child, "style") ?? "")
      : !(child instanceof Text && /\S/.test(child.data));
  if (!children.every(isPlaced)) return children;
  const placed = children.flatMap((child) =>
    child instanceof Element ? { child, top: Math.round(boxOf(child).top) } : [],
  );
  return placed.length < 3 ? children : placed.sort((one, other) => one.top - other.top).map(({ child }) => child);
}
