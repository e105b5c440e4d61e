import { Editor } from "@tiptap/core";
import { Image } from "@tiptap/extension-image";
import { TaskItem, TaskList } from "@tiptap/extension-list";
import { TableKit } from "@tiptap/extension-table";
import { EditorState } from "@tiptap/pm/state";
import { StarterKit } from "@tiptap/starter-kit";
import { toBlocks } from "../blocks.js";
import { add, addBoldButton, addStyle, fixture, NAME } from "../fixture.js";

fixture((element) => {
  addStyle(".tiptap { height: 370px; overflow: auto; border: 1px solid } [data-checked] { display: flex }");
  addBoldButton(element, () => editor.chain().focus().toggleBold().run());
  const editor = new Editor({
    element: add(element, "div"),
    // StarterKit has links.
    extensions: [StarterKit, Image, TableKit, TaskList, TaskItem],
    editorProps: { attributes: { "aria-label": NAME } },
  });
  return {
    model: () => toBlocks(editor.getHTML()),
    load(html) {
      editor.commands.setContent(html);
      // Only a new state has no history.
      editor.view.updateState(EditorState.create({ doc: editor.state.doc, plugins: editor.state.plugins }));
    },
  };
});
