import { BlockNoteEditor } from "@blocknote/core";
import { BlockNoteView } from "@blocknote/mantine";
import { FormattingToolbar } from "@blocknote/react";
import { EditorState } from "@tiptap/pm/state";
import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { FILLER, fillEmptyParagraphs, parse, toBlocks } from "../blocks.js";
import { addStyle, fixture, NAME } from "../fixture.js";
import "@blocknote/mantine/style.css";

fixture((element) => {
  addStyle(`.bn-container { display: flex; flex-direction: column-reverse; height: 100% }
    .bn-editor { flex: 1; overflow: auto } .bn-formatting-toolbar { flex: none }`);
  const editor = BlockNoteEditor.create({ domAttributes: { editor: { "aria-label": NAME } } });
  // Its own toolbar, always there and not only over a selection.
  const view = createElement(BlockNoteView, { editor, formattingToolbar: false }, createElement(FormattingToolbar));
  flushSync(() => createRoot(element).render(view));
  return {
    model: () => toBlocks(editor.blocksToHTMLLossy().replaceAll(FILLER, "")),
    load(html) {
      editor.replaceBlocks(
        editor.document,
        editor.tryParseHTMLToBlocks(fillEmptyParagraphs(parse(html).body).innerHTML),
      );
      // Only a new state has no history.
      const { doc, plugins } = editor.prosemirrorState;
      editor.prosemirrorView.updateState(EditorState.create({ doc, plugins }));
    },
  };
});
