// Visits the rendered tree once, and writes its text, blocks and controls to a stream in reading order.
import type { Limit, Packed, ScriptCommands } from "../../shared/protocol.gen.ts";
import { markUncacheable, uncacheableCount } from "../dom/cacheability.ts";
import { hasOnlyPlainAttributes, isInnerButton, isListOfItems, looksClickable } from "../dom/clickable.ts";
import { attr, boxOf, matches, normalizeText, tagOf } from "../dom/dom.ts";
import { DRAWN_TEXT, virtualEditorOf } from "../dom/editors/kinds.ts";
import { emphasisOf, isDecoration, listItemOf, pictureLabel, tickOf } from "../dom/editors/markup.ts";
import { groupRole } from "../dom/field-groups.ts";
import { indexOf, windowOf } from "../dom/frames.ts";
import { areasOf } from "../dom/image-maps.ts";
import { accessibleName, visibleText } from "../dom/names.ts";
import { element as elementOf, nodeOf } from "../dom/nodes.ts";
import { ariaRole, declaredRole, FRAMES, firstControlIn, hasEditContext, isEditor } from "../dom/roles.ts";
import { childrenOf, isRendered, withChildrenCache } from "../dom/tree.ts";
import { isBoxVisible, isOffscreen, isTextVisible, type Visibility, visibilityIn } from "../dom/visibility.ts";
import { undeclaredModal } from "./backdrop.ts";
import { type BlockCache, type CachedBlock, hasSameFingerprint, MAX_BLOCK_NODES } from "./block-cache.ts";
import { blockOf, markupOf } from "./blocks.ts";
import { controlOf, WITH_CONTENT } from "./controls.ts";
import { describeCanvas } from "./editors.ts";
import { hiddenTextsOf } from "./hidden-text.ts";
import { nodeOpenedBy, Stream } from "./stream.ts";

// The host's note on a partial read states these.
const MAX_NODES = 400_000;
const MAX_DEPTH = 600;
const MAX_CHARACTERS = 8_000_000;
const MAX_MS = 5000;

/** It reads as a space, but the host knows that a secret may run on across it. */
const GAP = "\v";
/** It encloses Markdown that is not the page's text, so that the host can look for a secret across it. */
const MARK = "\f";

// Each use of a global goes through the window's lookup of named elements, which a walk cannot afford.
const { Element, Text, getComputedStyle } = globalThis;

const SKIPPED = new Set("script style noscript template head title desc metadata defs symbol datalist".split(" "));
const HELPER_FIELDS = `[aria-hidden=true][tabindex="-1"]`;
/** Those that can be controls with no attribute at all. */
const CONTROL_TAGS = new Set("a button input select summary textarea body".split(" "));
/** Those that `leaf` has to look at even if they have no role. */
const LEAF_TAGS = new Set("iframe frame object embed label canvas progress meter img svg video audio".split(" "));
const DRAWING_TAGS = new Set(["div", "span", "canvas", "textarea"]);
const POINTERS = ["pointer", "grab", "move"];

export type WalkOptions = ScriptCommands["Walk"]["params"];
type Context = {
  visibility: Visibility;
  cursor: string;
  depth: number;
  /** The text here is a control's name. */
  isLabel: boolean;
  /** The parent is a list that takes its items' clicks. */
  isItem?: boolean;
  /** Somewhere inside an element that is clickable as a whole. */
  isInCard?: boolean;
  /** In the content of a rich-text editor. */
  isInEditor?: boolean;
  /** The number of the last item in the ordered list around. */
  counter?: { last: number; step: number };
  /** Nothing in this subtree may be reused from the cache. */
  isRestyled: boolean;
};

/** The context that a cached block was walked in, and where its items are in the stream. */
export type Trace = {
  outer: Context;
  from: number;
  count: number;
  nodes: number;
  characters: number;
  /** The list's last number, before and after it. */
  numbers: [number | undefined, number | undefined];
};

export class Walker {
  readonly stream = new Stream();
  hidden = 0;
  faded = 0;
  cut: Limit | null = null;
  nodes = 0;
  private inHiddenText = false;
  private readonly deadline = performance.now() + MAX_MS;
  readonly modal = undeclaredModal();
  /** The outermost blocks so far that can be cached. */
  readonly cacheable: CachedBlock<Trace>[] = [];
  private readonly clipping: Element[] = [];
  private reused = 0;
  private steps = 0;
  private readonly mark: Element | undefined;

  constructor(
    private readonly options: WalkOptions,
    private readonly cache: BlockCache<Trace>,
    private readonly lastItems: Packed[],
  ) {
    this.mark = options.mark === null ? undefined : elementOf(options.mark);
  }

  element(element: Element, outer: Context): void {
    const isRestyled = outer.isRestyled || this.cache.isRestyled(element);
    if (!isRestyled && this.reuse(element, outer)) return;
    const { stream, nodes, reused } = this;
    const [start, characters, number] = [stream.items.length, stream.characters, outer.counter?.last];
    const [inner, clipping, marks] = [this.cacheable.length, this.clipping.length, uncacheableCount()];
    const node = this.walk(element, outer, isRestyled);
    // A block that contains reused blocks is not cached as one: only their own fingerprints are known.
    if (!node || uncacheableCount() !== marks || this.reused !== reused || this.nodes - nodes > MAX_BLOCK_NODES) return;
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
    this.cacheable.length = inner;
    this.cacheable.push({ element, bounds: outer.visibility.bounds, clipping: this.clipping.slice(clipping), trace });
  }

  /** True if the element's items could be taken from the last walk. */
  private reuse(element: Element, outer: Context): boolean {
    const cached = this.cache.unchanged(element);
    if (!cached || !isSameContext(cached.trace.outer, outer) || cached.trace.numbers[0] !== outer.counter?.last)
      return false;
    if (!hasSameFingerprint(cached, outer.visibility.bounds)) return false;
    const { trace } = cached;
    trace.from = this.stream.reuse(this.lastItems, trace.from, trace.count);
    this.stream.characters += trace.characters;
    this.nodes += trace.nodes;
    this.inHiddenText = false;
    if (outer.counter) outer.counter.last = trace.numbers[1] ?? 0;
    this.cacheable.push(cached);
    this.reused++;
    return true;
  }

  /** Returns the element's node if it is a block. */
  private walk(element: Element, outer: Context, isRestyled: boolean): number | undefined {
    const tag = tagOf(element);
    if (SKIPPED.has(tag)) return;
    if (outer.depth > MAX_DEPTH) {
      this.cut ??= "depth";
      markUncacheable();
      return;
    }
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return;
    if (outer.isInEditor ? isDecoration(element) : DRAWING_TAGS.has(tag) && matches(element, DRAWN_TEXT)) return;
    if (tag === "br" && !this.options.markup) this.stream.breakLine();
    const visibility = visibilityIn(element, style, outer.visibility, display);
    if (visibility.bounds !== outer.visibility.bounds || visibility.outerBounds !== outer.visibility.outerBounds)
      this.clipping.push(element);
    const { isLabel, isInCard, counter } = outer;
    const [cursor, depth] = [style.cursor, outer.depth + 1];
    const context: Context = { visibility, cursor, depth, isLabel, isItem: false, isInCard, counter, isRestyled };
    if (outer.isInEditor) {
      context.isInEditor = true;
      markUncacheable();
    }
    const isPlain = hasOnlyPlainAttributes(element);
    const isVisible = style.visibility === "visible";
    // A widget's helper field, there only to carry a value into a form.
    if ((tag === "input" || tag === "select") && matches(element, HELPER_FIELDS) && !isBoxVisible(element, visibility))
      return;
    const startsPointer = context.cursor !== outer.cursor && POINTERS.includes(context.cursor);
    const hinted =
      startsPointer ||
      Boolean(
        outer.isItem && (POINTERS.includes(context.cursor) || isListOfItems(element) || !firstControlIn(element)),
      ) ||
      Boolean(outer.isInCard && POINTERS.includes(context.cursor) && isInnerButton(element));
    const mayBeControl = hinted || !isPlain || CONTROL_TAGS.has(tag) || hasEditContext(element);
    const role = isVisible && mayBeControl ? this.roleOf(element, hinted, context) : undefined;
    if (role === "clickable") context.isInCard = true;

    let opened = 0;
    const open = (block: Parameters<Stream["open"]>[0]): void => {
      this.stream.open(block);
      opened++;
    };
    if (element === this.mark) open({ kind: "mark", node: nodeOf(element) });
    const facts = {
      tag,
      display,
      role: isPlain ? "" : ariaRole(element),
      clips: visibility.bounds !== outer.visibility.bounds,
    };
    const block = blockOf(
      element,
      style,
      facts,
      () => isVisible && isBoxVisible(element, visibility),
      element === this.modal,
    );
    const markup = this.options.markup && !role ? markupOf(element) : undefined;
    if (block) {
      this.inHiddenText = false;
      if (block.kind === "list") context.counter = counterOf(element);
      if (block.kind === "item" && outer.counter) block.number = nextNumber(outer.counter, element);
      const item = outer.isInEditor ? listItemOf(element) : undefined;
      if (item) Object.assign(block, { kind: "item", number: item.number });
      open(markup ? { ...block, markup } : block);
    } else if (markup) open({ kind: "inline", node: nodeOf(element), markup });
    // Boxes that stand side by side read as separate words, even with no space between them in the source.
    const gap = !block && display.startsWith("inline-") && !role ? GAP : "";
    this.stream.addText(gap, outer.isLabel);

    const mayBeLeaf = isVisible && (LEAF_TAGS.has(tag) || facts.role === "img");
    if (role ? this.control(element, role, visibility) : !mayBeLeaf || this.leaf(element, context)) {
      if (role && !outer.isInEditor && isEditor(element)) {
        open({ kind: "editor", node: nodeOf(element) });
        context.isInEditor = true;
      }
      const emphasis = outer.isInEditor && !block && !markup ? emphasisOf(element, style) : "";
      const isEmphasised = emphasis && /\S/.test(element.textContent ?? "");
      if (outer.isInEditor && block?.kind === "item") this.stream.addText(tickOf(element));
      if (isEmphasised) this.stream.addText(MARK + emphasis + MARK);
      this.children(element, style, { tag, isVisible, isInline: display === "inline" }, context);
      if (isEmphasised) this.stream.addText(MARK + [...emphasis].reverse().join("") + MARK);
    }
    if (outer.isInEditor && tag === "hr") this.stream.addText("---");
    this.stream.addText(gap, outer.isLabel);
    while (opened-- > 0) this.stream.close();
    return block?.node;
  }

  private roleOf(element: Element, hinted: boolean, context: Context): string | undefined {
    if (!context.isInEditor)
      return declaredRole(element) ?? groupRole(element) ?? this.guessedRole(element, hinted, context);
    // An editor's text stays text, whatever roles and cursors it is drawn with.
    if (tagOf(element) === "a") return "link";
    return matches(element, "input,select,textarea,button") ? declaredRole(element) : undefined;
  }

  private guessedRole(element: Element, hinted: boolean, context: Context): string | undefined {
    if (context.isLabel || element === this.modal || !looksClickable(element, hinted)) return undefined;
    if (!matches(element, "tr,[role=row],[draggable=true],[aria-haspopup]") && isListOfItems(element)) {
      context.isItem = true;
      return undefined;
    }
    const { width, height } = boxOf(element);
    if (width < 2 || height < 2 || context.visibility.clipped) return undefined;
    // A wrapper adds nothing to the control that fills it.
    const inner = firstControlIn(element);
    return inner && visibleText(inner) === visibleText(element) ? undefined : "clickable";
  }

  /** True if the element's content is still to be walked. */
  private control(element: Element, role: string, visibility?: Visibility): boolean {
    const [control, hiddenTexts] = withChildrenCache(() => {
      const hiddenTexts = this.options.hidden_text ? undefined : hiddenTextsOf(element, role, visibility);
      return [
        controlOf(element, role, element === this.mark, hiddenTexts && visibility, hiddenTexts),
        hiddenTexts,
      ] as const;
    });
    if (role === "link" && !control.name && boxOf(element).width === 0) return true;
    if (
      visibility &&
      !matches(element, "[type=checkbox],[type=radio],[type=file]") &&
      isOffscreen(element, visibility) &&
      !virtualEditorOf(element)
    ) {
      control.states = [...(control.states ?? []), "offscreen"];
      markUncacheable();
    }
    if (this.options.markup) control.markup = markupOf(element);
    this.stream.add({ control: element instanceof HTMLCanvasElement ? describeCanvas(element, control) : control });
    this.stream.characters += control.value?.length ?? 0;
    const hasContent = control.states?.includes(WITH_CONTENT) ?? false;
    if (hiddenTexts?.size && !hasContent) this.hidden++;
    return hasContent;
  }

  /** Reports what is neither text nor a control. True if the element's content is still to be walked. */
  private leaf(element: Element, context: Context): boolean {
    const shows = (): boolean => {
      const isSeen = this.options.hidden_text || isBoxVisible(element, context.visibility);
      if (!isSeen) markUncacheable();
      return isSeen;
    };
    if (matches(element, FRAMES)) {
      markUncacheable();
      const inner = windowOf(element);
      const title = normalizeText(
        attr(element, "title") ?? attr(element, "aria-label") ?? attr(element, "name") ?? "",
      ).slice(0, 500);
      if (inner && shows()) this.stream.add({ frame: { node: nodeOf(element), title, index: indexOf(inner, window) } });
      return false;
    }
    if (element instanceof HTMLLabelElement && element.control) {
      markUncacheable();
      const control = element.control;
      const role = declaredRole(control);
      // A styled label often stands in for an input that is not drawn at all.
      const standsIn = role && !isRendered(control) && matches(control, "[type=checkbox],[type=radio],[type=file]");
      if (standsIn) this.control(control, role);
      const isNamedHere =
        !matches(control, "[aria-label],[aria-labelledby]") && visibleText(element, control).length <= 150;
      context.isLabel = Boolean(role && isNamedHere && (standsIn || isRendered(control)));
      return true;
    }
    if (element instanceof HTMLCanvasElement) {
      const name = accessibleName(element, "img");
      const control = { node: nodeOf(element), role: "img", name, states: ["canvas"] };
      if (shows()) this.stream.add({ control: describeCanvas(element, control) });
      return false;
    }
    if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
      if (shows()) this.stream.addText(` ${element.value}/${element.max} `);
      return false;
    }
    const isImage =
      element instanceof HTMLImageElement || element instanceof SVGSVGElement || ariaRole(element) === "img";
    const name = isImage && attr(element, "aria-hidden") !== "true" ? accessibleName(element, "img") : "";
    const alt = context.isInEditor && element instanceof HTMLImageElement ? pictureLabel(element) : name;
    if (alt && !context.isLabel && shows()) this.stream.add({ image: alt });
    if (element instanceof HTMLImageElement && element.useMap) {
      markUncacheable();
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
      if (this.isOverLimit()) return;
      if (child instanceof Element) {
        this.element(child, context);
      } else if (child instanceof Text && isVisible) {
        const { data } = child;
        const isBlank = !/\S/.test(data);
        if (!isBlank) shows ??= this.options.hidden_text || isTextVisible(child, element, style, context.visibility);
        if (data.includes("\n"))
          keepsLines ??= style.whiteSpaceCollapse !== "collapse" && !matches(element, "pre,pre *");
        if (isBlank || shows) this.text(data, keepsLines, context);
        if (isBlank) continue;
        if (!shows) markUncacheable();
        if (!shows && !this.inHiddenText && !context.isLabel) this.hidden++;
        this.inHiddenText = !shows;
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

  private isOverLimit(): boolean {
    if (++this.nodes > MAX_NODES) this.cut = "nodes";
    else if (++this.steps % 512 === 0 && performance.now() > this.deadline) this.cut = "time";
    return this.cut !== null && this.cut !== "depth";
  }
}

function isSameContext(one: Context, other: Context): boolean {
  const [was, now] = [one.visibility, other.visibility];
  return (
    one.cursor === other.cursor &&
    one.isLabel === other.isLabel &&
    one.isItem === other.isItem &&
    one.isInCard === other.isInCard &&
    one.isInEditor === other.isInEditor &&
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

function nextNumber(counter: { last: number; step: number }, item: Element): number {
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
