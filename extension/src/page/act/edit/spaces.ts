// An edit beside a link or a bold word makes Chrome turn the space between them into a no-break space, which a
// document would then keep. That is put right before the editor looks.
import { textNodesIn } from "../../dom/tree.ts";
import { currentWatch } from "../../settle/watch.ts";

const NO_BREAK = "\u00a0";
const LINES = "p,div,li,td,th,h1,h2,h3,h4,h5,h6,blockquote,[contenteditable]";

let stop: AbortController | undefined;

function lineOfCaret(): Element | undefined {
  const node = getSelection()?.anchorNode;
  return (node instanceof Element ? node : node?.parentElement)?.closest(LINES) ?? undefined;
}

/** Until the next selection, or the end of the action. A line that has such a space of its own is left alone. */
export function keepPlainSpaces(host: Element): void {
  stop?.abort();
  stop = new AbortController();
  const watch = currentWatch();
  if (!watch || getComputedStyle(host).whiteSpaceCollapse !== "collapse") return;
  if (/\S\u00a0\S/.test(lineOfCaret()?.textContent ?? "")) return;
  const onInput = (event: Event): void => {
    if (!(event as InputEvent).data?.includes(NO_BREAK)) mendLine();
  };
  addEventListener("input", onInput, { capture: true, signal: AbortSignal.any([stop.signal, watch.stop.signal]) });
}

function mendLine(): void {
  const [line, selection] = [lineOfCaret(), getSelection()];
  if (!line || !selection?.isCollapsed) return;
  const { anchorNode, anchorOffset } = selection;
  const nodes = [...textNodesIn(line)];
  const text = nodes.map(({ data }) => data).join("");
  let start = 0;
  for (const node of nodes) {
    for (const { index } of node.data.matchAll(/\u00a0/g)) {
      if (/^\S\u00a0\S$/.test(text.slice(start + index - 1, start + index + 2))) node.replaceData(index, 1, " ");
    }
    start += node.length;
  }
  if (selection.anchorOffset !== anchorOffset) selection.collapse(anchorNode, anchorOffset);
}
