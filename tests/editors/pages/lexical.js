import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { $generateHtmlFromNodes, $generateNodesFromDOM } from "@lexical/html";
import { LinkNode } from "@lexical/link";
import { ListItemNode, ListNode, registerList } from "@lexical/list";
import { HeadingNode, QuoteNode, registerRichText } from "@lexical/rich-text";
import {
  $createParagraphNode,
  $getRoot,
  $insertNodes,
  $setSelection,
  createEditor,
  FORMAT_TEXT_COMMAND,
  SKIP_DOM_SELECTION_TAG,
} from "lexical";
import { parse, toBlocks } from "../blocks.js";
import { add, addBoldButton, addStyle, fixture, NAME } from "../fixture.js";

fixture((element) => {
  addStyle(`[data-lexical-editor] { height: 370px; overflow: auto; border: 1px solid }
    .italic { font-style: italic } .struck { text-decoration: line-through } .nested { list-style: none }`);
  const editor = createEditor({
    namespace: "document",
    nodes: [HeadingNode, QuoteNode, ListNode, ListItemNode, LinkNode],
    theme: { text: { italic: "italic", strikethrough: "struck" }, list: { nested: { listitem: "nested" } } },
  });
  addBoldButton(element, () => editor.dispatchCommand(FORMAT_TEXT_COMMAND, "bold"));
  editor.setRootElement(add(element, "div", { contentEditable: "true", role: "textbox", ariaLabel: NAME }));
  registerRichText(editor);
  registerList(editor);
  const history = createEmptyHistoryState();
  registerHistory(editor, history, 300);

  return {
    model() {
      const { body } = parse(editor.read(() => $generateHtmlFromNodes(editor)));
      // An empty block is exported with a line break in it.
      for (const br of body.querySelectorAll("br")) if (br.parentNode.childNodes.length === 1) br.remove();
      return toBlocks(body);
    },
    load(html) {
      const replace = () => {
        const paragraph = $createParagraphNode();
        $getRoot().clear().append(paragraph);
        paragraph.select();
        $insertNodes($generateNodesFromDOM(editor, parse(html)));
        $setSelection(null);
      };
      editor.update(replace, { discrete: true, tag: SKIP_DOM_SELECTION_TAG });
      Object.assign(history, { undoStack: [], redoStack: [] });
    },
  };
});
