// Walks the rendered tree once, and reports it in reading order.
import type { Content, Limit, Packed, ScriptCommands, Walked } from "../../shared/protocol.gen.ts";
import { holdsItems, isInnerButton, looksClickable, saysNothing } from "../dom/clickable.ts";
import {
  attr,
  boxOf,
  childrenOf,
  entangle,
  entanglements,
  isRendered,
  matches,
  rememberingChildren,
  tagOf,
  tidy,
} from "../dom/dom.ts";
import { groupRole } from "../dom/field-groups.ts";
import { indexOf, windowOf } from "../dom/frames.ts";
import { areasOf } from "../dom/image-maps.ts";
import { accessibleName, drawnText } from "../dom/names.ts";
import { element as elementOf, nodeOf, prune } from "../dom/nodes.ts";
import { ariaRole, declaredRole, FRAMES, firstControlIn, hasEditContext } from "../dom/roles.ts";
import { isPutAway, pageSight, type Sight, showsBox, showsText, sightIn } from "../dom/visibility.ts";
import { takePassed } from "../settle/messages.ts";
import { listenForStir } from "../settle/stability.ts";
import { veiledModal } from "./backdrop.ts";
import { LARGE_PAGE_NODES, looksTheSame, MAX_PART_NODES, type Part, Parts } from "./block-cache.ts";
import { blockOf, markupOf } from "./blocks.ts";
import { controlOf, WITH_CONTENT } from "./controls.ts";
import { slippedTexts } from "./hidden-text.ts";
import { patch } from "./patch.ts";
import { nodeOpenedBy, Stream } from "./stream.ts";

// The host's note on a partial read states these.
const MAX_NODES = 400_000;
const MAX_DEPTH = 600;
const MAX_CHARACTERS = 8_000_000;
const MAX_MS = 5000;

/** It reads as a space, but the host knows that a secret may run on across it. */
const GAP = "\v";

// Each use of a global goes through the window's lookup of named elements, which a walk cannot afford.
const { Element, Text, getComputedStyle } = globalThis;

const SKIPPED = new Set("script style noscript template head title desc metadata defs symbol datalist".split(" "));
const HELPER_FIELDS = `[aria-hidden=true][tabindex="-1"]`;
/** Those that can be controls with no attribute at all. */
const CONTROL_TAGS = new Set("a button input select summary textarea body".split(" "));
/** Those that `leaf` has to look at even if they have no role. */
const LEAF_TAGS = new Set("iframe frame object embed label canvas progress meter img svg video audio".split(" "));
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
  /** No block here is taken from the last walk. */
  isRestyled: boolean;
};

/** What a block was walked in, and what came of it. */
type Trace = {
  outer: Context;
  from: number;
  count: number;
  nodes: number;
  characters: number;
  /** The list's last number, before and after it. */
  numbers: [number | undefined, number | undefined];
};

const parts = new Parts<Trace>();
let last = { version: crypto.getRandomValues(new Uint32Array(1))[0] ?? 0, items: [] as Packed[], facts: "" };

export function walk(wish: Wish): Walked {
  const walker = new Walker(wish);
  const isPlain = !wish.markup && wish.mark === null;
  const sheets = document.styleSheets.length + document.adoptedStyleSheets.length;
  parts.begin([wish.hidden_text, walker.modal, innerWidth, innerHeight, sheets, document.baseURI.split("#")[0]]);
  const root = document.documentElement;
  const isRestyled = !isPlain || !wish.incremental;
  if (root) walker.element(root, { sight: pageSight(), cursor: "auto", depth: 0, isLabel: false, isRestyled });
  walker.stream.flush();
  prune(walker.nodes);
  const { items } = walker.stream;
  const index = window === parent ? null : indexOf(window, parent);
  const facts = { hidden: walker.hidden, cut: walker.cut, index, content: contentOf() };
  const passed = wish.passed ? takePassed() : [];
  // What the host has is of a plain walk, so the version of any other must differ from it.
  if (!isPlain) return { version: ~(wish.since ?? 0) >>> 0, items, kept: [], ...facts, passed };

  parts.keep(walker.nodes >= LARGE_PAGE_NODES && !walker.cut ? walker.parts : []);
  const told = wish.since === last.version ? patch(last.items, items, walker.stream.repeats) : { items, kept: [] };
  const isSame = JSON.stringify(facts) === last.facts && told.items.length === 0 && isOneRun(told.kept, last.items);
  last = { version: isSame ? last.version : (last.version + 1) >>> 0, items, facts: JSON.stringify(facts) };
  listenForStir(false);
  return { version: last.version, ...told, ...facts, passed };
}

/** What the answer need not wait for. It must follow in the same task, before the page can change. */
export const afterWalk = (): void => parts.noteLooks();

const isOneRun = (kept: Walked["kept"], items: Packed[]): boolean =>
  kept.length === 1 && kept[0]?.count === items.length;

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
  nodes = 0;
  private inHiddenPassage = false;
  private readonly deadline = performance.now() + MAX_MS;
  readonly modal = veiledModal();
  /** The outermost blocks so far that can be remembered. */
  readonly parts: Part<Trace>[] = [];
  private readonly shaped: Element[] = [];
  private repeated = 0;
  private steps = 0;
  private readonly mark: Element | undefined;

  constructor(private readonly wish: Wish) {
    this.mark = wish.mark === null ? undefined : elementOf(wish.mark);
  }

  element(element: Element, outer: Context): void {
    const isRestyled = outer.isRestyled || parts.isRestyled(element);
    if (!isRestyled && this.repeat(element, outer)) return;
    const { stream, nodes, repeated } = this;
    const [start, characters, number] = [stream.items.length, stream.characters, outer.counter?.last];
    const [inner, shaped, entangled] = [this.parts.length, this.shaped.length, entanglements()];
    const node = this.walk(element, outer, isRestyled);
    // The pieces of a block that were taken from the last walk stay apart: nothing is known of them but their own look.
    if (!node || entanglements() !== entangled || this.repeated !== repeated || this.nodes - nodes > MAX_PART_NODES)
      return;
    let from = start;
    while (from < stream.items.length && nodeOpenedBy(stream.items[from]) !== node) from++;
    if (from === stream.items.length) return;
    const trace: Trace = {
      outer,
      from,
      count: stream.items.length - from,
      nodes: this.nodes - nodes,
      characters: stream.characters - characters,
      numbers: [number, outer.counter?.last],
    };
    this.parts.length = inner;
    this.parts.push({ element, bounds: outer.sight.bounds, shaped: this.shaped.slice(shaped), trace });
  }

  /** True if the element's items could be taken from the last walk. */
  private repeat(element: Element, outer: Context): boolean {
    const part = parts.untouched(element);
    if (!part || !isAlike(part.trace.outer, outer) || part.trace.numbers[0] !== outer.counter?.last) return false;
    if (!looksTheSame(part, outer.sight.bounds)) return false;
    const { trace } = part;
    trace.from = this.stream.repeat(last.items, trace.from, trace.count);
    this.stream.characters += trace.characters;
    this.nodes += trace.nodes;
    this.inHiddenPassage = false;
    if (outer.counter) outer.counter.last = trace.numbers[1] ?? 0;
    this.parts.push(part);
    this.repeated++;
    return true;
  }

  /** Answers with the element's node if it is a block. */
  private walk(element: Element, outer: Context, isRestyled: boolean): number | undefined {
    const tag = tagOf(element);
    if (SKIPPED.has(tag)) return;
    if (outer.depth > MAX_DEPTH) {
      this.cut ??= "depth";
      entangle();
      return;
    }
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return;
    if (tag === "br" && !this.wish.markup) this.stream.breakLine();
    const sight = sightIn(element, style, outer.sight, display);
    if (sight.bounds !== outer.sight.bounds || sight.outerBounds !== outer.sight.outerBounds) this.shaped.push(element);
    const { isLabel, isInCard, counter } = outer;
    const [cursor, depth] = [style.cursor, outer.depth + 1];
    const context: Context = { sight, cursor, depth, isLabel, isItem: false, isInCard, counter, isRestyled };
    const isBare = saysNothing(element);
    const isVisible = style.visibility === "visible";
    // A widget's helper field, there only to carry a value into a form.
    if ((tag === "input" || tag === "select") && matches(element, HELPER_FIELDS) && !showsBox(element, sight)) return;
    const startsPointer = context.cursor !== outer.cursor && POINTERS.includes(context.cursor);
    const hinted =
      startsPointer ||
      Boolean(outer.isItem && (POINTERS.includes(context.cursor) || holdsItems(element) || !firstControlIn(element))) ||
      Boolean(outer.isInCard && POINTERS.includes(context.cursor) && isInnerButton(element));
    const mayBeControl = hinted || !isBare || CONTROL_TAGS.has(tag) || hasEditContext(element);
    const role =
      isVisible && mayBeControl
        ? (declaredRole(element) ?? groupRole(element) ?? this.guessedRole(element, hinted, context))
        : undefined;
    if (role === "clickable") context.isInCard = true;

    let opened = 0;
    const open = (block: Parameters<Stream["open"]>[0]): void => {
      this.stream.open(block);
      opened++;
    };
    if (element === this.mark) open({ kind: "mark", node: nodeOf(element) });
    const facts = { tag, display, role: isBare ? "" : ariaRole(element), clips: sight.bounds !== outer.sight.bounds };
    const block = blockOf(element, style, facts, () => isVisible && showsBox(element, sight), element === this.modal);
    const markup = this.wish.markup && !role ? markupOf(element) : undefined;
    if (block) {
      this.inHiddenPassage = false;
      if (block.kind === "list") context.counter = counterOf(element);
      if (block.kind === "item" && outer.counter) block.number = count(outer.counter, element);
      open(markup ? { ...block, markup } : block);
    } else if (markup) open({ kind: "inline", node: nodeOf(element), markup });
    // Boxes that stand side by side read as separate words, even with no space between them in the source.
    const gap = !block && display.startsWith("inline-") && !role ? GAP : "";
    this.stream.addText(gap, outer.isLabel);

    const mayBeLeaf = isVisible && (LEAF_TAGS.has(tag) || facts.role === "img");
    if (role ? this.control(element, role, sight) : !mayBeLeaf || this.leaf(element, context)) {
      this.children(element, style, { tag, isVisible, isInline: display === "inline" }, context);
    }
    this.stream.addText(gap, outer.isLabel);
    while (opened-- > 0) this.stream.close();
    return block?.node;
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
    const [control, slipped] = rememberingChildren(() => {
      const slipped = this.wish.hidden_text ? undefined : slippedTexts(element, role, sight);
      return [controlOf(element, role, element === this.mark, slipped && sight, slipped), slipped] as const;
    });
    if (role === "link" && !control.name && boxOf(element).width === 0) return true;
    if (sight && !matches(element, "[type=checkbox],[type=radio],[type=file]") && isPutAway(element, sight)) {
      control.states = [...(control.states ?? []), "offscreen"];
      entangle();
    }
    if (this.wish.markup) control.markup = markupOf(element);
    this.stream.add({ control });
    this.stream.characters += control.value?.length ?? 0;
    const hasContent = control.states?.includes(WITH_CONTENT) ?? false;
    if (slipped?.size && !hasContent) this.hidden++;
    return hasContent;
  }

  /** Reports what is neither text nor a control. True if the element's content is still to be walked. */
  private leaf(element: Element, context: Context): boolean {
    const shows = (): boolean => {
      const isSeen = this.wish.hidden_text || showsBox(element, context.sight);
      if (!isSeen) entangle();
      return isSeen;
    };
    if (matches(element, FRAMES)) {
      entangle();
      const inner = windowOf(element);
      const title = tidy(attr(element, "title") ?? attr(element, "aria-label") ?? attr(element, "name") ?? "").slice(
        0,
        500,
      );
      if (inner && shows()) this.stream.add({ frame: { node: nodeOf(element), title, index: indexOf(inner, window) } });
      return false;
    }
    if (element instanceof HTMLLabelElement && element.control) {
      entangle();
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
    if (element instanceof HTMLImageElement && element.useMap) {
      entangle();
      for (const area of areasOf(element)) this.control(area, "link");
    }
    return !matches(element, "video,audio");
  }

  private children(
    element: Element,
    style: CSSStyleDeclaration,
    { tag, isVisible, isInline }: { tag: string; isVisible: boolean; isInline: boolean },
    context: Context,
  ): void {
    let children = inVisualOrder(childrenOf(element, tag));
    if (children.length === 0 || (!isInline && style.contentVisibility === "hidden")) return;
    if (tag === "details" && element instanceof HTMLDetailsElement && !element.open) {
      children = children.filter((child) => child instanceof Element && tagOf(child) === "summary");
    }
    let shows: boolean | undefined;
    let keepsLines: boolean | undefined;
    for (const child of children) {
      if (this.isSpent()) return;
      if (child instanceof Element) {
        this.element(child, context);
      } else if (child instanceof Text && isVisible) {
        const { data } = child;
        const isBlank = !/\S/.test(data);
        if (!isBlank) shows ??= this.wish.hidden_text || showsText(child, element, style, context.sight);
        if (data.includes("\n"))
          keepsLines ??= style.whiteSpaceCollapse !== "collapse" && !matches(element, "pre,pre *");
        if (isBlank || shows) this.text(data, keepsLines, context);
        if (isBlank) continue;
        if (!shows) entangle();
        if (!shows && !this.inHiddenPassage && !context.isLabel) this.hidden++;
        this.inHiddenPassage = !shows;
      }
    }
  }

  private text(text: string, keepsLines: boolean | undefined, context: Context): void {
    const room = MAX_CHARACTERS - this.stream.characters;
    if (text.length > room) this.cut = "text";
    if (!keepsLines) {
      this.stream.addText(text.slice(0, room), context.isLabel);
      return;
    }
    for (const [number, line] of text.slice(0, room).split("\n").entries()) {
      if (number > 0) this.stream.breakLine();
      this.stream.addText(line, context.isLabel);
    }
  }

  private isSpent(): boolean {
    if (++this.nodes > MAX_NODES) this.cut = "nodes";
    else if (++this.steps % 512 === 0 && performance.now() > this.deadline) this.cut = "time";
    return this.cut !== null && this.cut !== "depth";
  }
}

function isAlike(one: Context, other: Context): boolean {
  const [was, now] = [one.sight, other.sight];
  return (
    one.cursor === other.cursor &&
    one.isLabel === other.isLabel &&
    one.isItem === other.isItem &&
    one.isInCard === other.isInCard &&
    was.opacity === now.opacity &&
    was.clipped === now.clipped &&
    [0, 1, 2].every((channel) => was.background?.[channel] === now.background?.[channel])
  );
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
