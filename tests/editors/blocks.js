// One normal form for what every rich editor serialises: a string for each block, like Markdown with no escaping.
//
//   "# Title"   "- item"   "  - nested"   "2. second"   "- [x] done"   "> quote"   "| a | b |"   "---"   "```\ncode\n```"
//   "**bold** *italic* ~~struck~~ `code` [link](href) ![alt](src)"
//
// An empty paragraph is "" and a soft line break is "\n". White space is kept as it is.
const BLOCKS = "p, h1, h2, h3, h4, h5, h6, ul, ol, li, blockquote, pre, hr, table, div, figure, figcaption";
// Outermost first, however the editor nests them.
const MARKS = [
  ["a[href]", (element) => ["[", `](${element.getAttribute("href")})`]],
  ["b, strong", () => ["**", "**"]],
  ["i, em", () => ["*", "*"]],
  ["s, del, strike", () => ["~~", "~~"]],
  ["code", () => ["`", "`"]],
];

export function parse(html) {
  return new DOMParser().parseFromString(`<body>${html}`, "text/html");
}

/** Stands for nothing in an empty paragraph, as BlockNote has it. */
export const FILLER = "\ufffc";

/** For an editor whose import drops empty paragraphs. */
export function fillEmptyParagraphs(body) {
  for (const paragraph of body.querySelectorAll("p:empty")) paragraph.append(FILLER);
  return body;
}

/** Drops one empty paragraph at the end, since some editors always add it. An empty document is []. */
export function toBlocks(htmlOrBody) {
  const blocks = blocksIn(typeof htmlOrBody === "string" ? parse(htmlOrBody).body : htmlOrBody);
  return blocks.at(-1) === "" ? blocks.slice(0, -1) : blocks;
}

function blocksIn(parent) {
  const blocks = [];
  let loose = [];
  const flush = () => {
    const text = inline(loose);
    if (text) blocks.push(text);
    loose = [];
  };
  for (const node of parent.childNodes) {
    if (node.matches?.(BLOCKS)) {
      flush();
      blocks.push(...blocksOf(node));
    } else loose.push(node);
  }
  flush();
  return blocks;
}

function blocksOf(element) {
  const tag = element.localName;
  if (tag === "hr") return ["---"];
  if (tag === "ul" || tag === "ol") return listBlocks(element);
  if (tag === "pre") return [["```", runsOf(element).map(textOf).join(""), "```"].join("\n")];
  if (tag === "table") {
    return [...element.rows].map((row) => `| ${[...row.cells].map((cell) => blocksIn(cell).join("\n")).join(" | ")} |`);
  }
  const prefix = tag === "blockquote" ? "> " : /^h\d$/.test(tag) ? `${"#".repeat(Number(tag[1]))} ` : "";
  const blocks = blocksIn(element);
  return (blocks.length > 0 ? blocks : [""]).map((block) => prefix + block);
}

function listBlocks(list) {
  const indent = (blocks) => blocks.map((block) => `  ${block}`);
  let number = list.start ?? 1;
  return [...list.children].flatMap((item) => {
    // Some editors put a nested list beside its item, or in an item of its own.
    if (item.matches("ul, ol")) return indent(listBlocks(item));
    if (item.firstChild?.matches?.("ul, ol")) return indent(blocksIn(item));
    const [first = "", ...rest] = blocksIn(item);
    return [`${list.localName === "ol" ? `${number++}.` : "-"} ${checkboxOf(item)}${first}`, ...indent(rest)];
  });
}

function checkboxOf(item) {
  const state =
    item.dataset.checked ??
    item.ariaChecked ??
    { checked: true, unchecked: false }[item.dataset.list] ??
    item.querySelector(":scope > input[type=checkbox]")?.checked;
  return { true: "[x] ", false: "[ ] " }[state] ?? "";
}

function inline(nodes) {
  return marked(nodes.flatMap(runsOf), MARKS);
}

/** The nodes that stand for text. */
function runsOf(node) {
  if (node.nodeType === Node.TEXT_NODE || node.matches?.("br, img")) return textOf(node) ? [node] : [];
  // The label of a task's checkbox is no part of the document.
  return node.matches?.("label") ? [] : [...node.childNodes].flatMap(runsOf);
}

function textOf(run) {
  if (run.localName === "img") return `![${run.alt}](${run.getAttribute("src")})`;
  return run.localName === "br" ? "\n" : run.data;
}

/** Neighbours that have the same mark share one pair of delimiters. */
function marked(runs, [mark, ...inner]) {
  if (!mark) return runs.map(textOf).join("");
  const [selector, delimitersOf] = mark;
  const groups = [];
  for (const run of runs) {
    const element = run.parentElement.closest(selector);
    const [open, close] = element ? delimitersOf(element) : ["", ""];
    if (groups.at(-1)?.close !== close) groups.push({ open, close, runs: [] });
    groups.at(-1).runs.push(run);
  }
  return groups.map((group) => group.open + marked(group.runs, inner) + group.close).join("");
}
