import { CompositeDecorator, ContentState, convertFromHTML, Editor, EditorState, RichUtils } from "draft-js";
import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { FILLER, fillEmptyParagraphs, parse, toBlocks } from "../blocks.js";
import { add, addBoldButton, addStyle, fixture, NAME } from "../fixture.js";
import "draft-js/dist/Draft.css";

const LISTS = { "unordered-list-item": "ul", "ordered-list-item": "ol" };
const STYLES = { BOLD: "b", ITALIC: "i", STRIKETHROUGH: "s", CODE: "code" };
const TAGS = {
  "header-one": "h1",
  "header-two": "h2",
  "header-three": "h3",
  "header-four": "h4",
  "header-five": "h5",
  "header-six": "h6",
  blockquote: "blockquote",
  "code-block": "pre",
};

const linkOf = (content, key) => key && content.getEntity(key).getType() === "LINK" && content.getEntity(key).getData();
const links = new CompositeDecorator([
  {
    strategy: (block, found, content) => block.findEntityRanges((char) => linkOf(content, char.getEntity()), found),
    component: ({ contentState, entityKey, children }) =>
      createElement("a", { href: linkOf(contentState, entityKey).url }, children),
  },
]);

function fromHTML(html) {
  const body = fillEmptyParagraphs(parse(html).body);
  // Draft.js would run a list that is inside an item into that item's text.
  for (const list of body.querySelectorAll("li > ul, li > ol")) list.parentNode.after(list);
  const { contentBlocks, entityMap } = convertFromHTML(body.innerHTML);
  const unfilled = (block) => (block.getText() === FILLER ? block.delete("text").delete("characterList") : block);
  return ContentState.createFromBlockArray(contentBlocks.map(unfilled), entityMap);
}

/** Draft.js has no HTML export. */
function toBody(content) {
  const { body } = parse("");
  for (const block of content.getBlocksAsArray()) {
    const list = LISTS[block.getType()];
    let parent = body;
    for (let depth = 0; list && depth <= block.getDepth(); depth++) {
      const continues = parent.lastChild?.matches(depth < block.getDepth() ? "ul, ol" : list);
      parent = continues ? parent.lastChild : add(parent, list);
    }
    const element = add(parent, list ? "li" : (TAGS[block.getType()] ?? "p"));
    block
      .getText()
      .split("")
      .forEach((char, offset) => {
        const link = linkOf(content, block.getEntityAt(offset));
        const tags = block
          .getInlineStyleAt(offset)
          .toArray()
          .map((style) => STYLES[style] ?? "span");
        tags
          .reduce((outer, tag) => add(outer, tag), link ? add(element, "a", { href: link.url }) : element)
          .append(char);
      });
  }
  return body;
}

fixture((element) => {
  addStyle(".DraftEditor-root { height: 370px; overflow: auto; border: 1px solid }");
  addBoldButton(element, () => onChange(RichUtils.toggleInlineStyle(state, "BOLD")));
  const root = createRoot(add(element, "div"));
  let state;
  function onChange(editorState) {
    state = editorState;
    root.render(createElement(Editor, { editorState, onChange, handleKeyCommand, ariaLabel: NAME }));
  }
  function handleKeyCommand(command, editorState) {
    const next = RichUtils.handleKeyCommand(editorState, command);
    if (next) onChange(next);
    return next ? "handled" : "not-handled";
  }
  return {
    model: () => toBlocks(toBody(state.getCurrentContent())),
    load(html) {
      const next = EditorState.createWithContent(fromHTML(html), links);
      // A new state takes itself to be out of focus, and would then ignore the caret.
      const hasFocus = state?.getSelection().getHasFocus();
      flushSync(() => onChange(hasFocus ? EditorState.forceSelection(next, next.getSelection()) : next));
    },
  };
});
