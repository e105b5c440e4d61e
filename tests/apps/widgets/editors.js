import { javascript } from "@codemirror/lang-javascript";
import { registerRichText } from "@lexical/rich-text";
import { basicSetup, EditorView as CodeMirror } from "codemirror";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView as ProseMirror } from "prosemirror-view";
import Quill from "quill";
import "prosemirror-view/style/prosemirror.css";
import "quill/dist/quill.snow.css";

const root = document.getElementById("root");
const box = () => root.appendChild(document.createElement("div"));
const OLD = "old text";

const doc = schema.node("doc", null, [schema.node("paragraph", null, [schema.text(OLD)])]);
const prose = new ProseMirror(box(), {
  state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }),
  attributes: { "aria-label": "ProseMirror" },
});

const lexical = createEditor({ namespace: "test" });
lexical.setRootElement(Object.assign(box(), { contentEditable: "true", role: "textbox", ariaLabel: "Lexical" }));
registerRichText(lexical);
lexical.update(() => $getRoot().append($createParagraphNode().append($createTextNode(OLD))));

const code = new CodeMirror({
  parent: box(),
  doc: OLD,
  extensions: [basicSetup, javascript(), CodeMirror.contentAttributes.of({ "aria-label": "CodeMirror" })],
});

const quill = new Quill(box(), { theme: "snow" });
quill.root.ariaLabel = "Quill";
quill.setText(OLD);

// Each editor's own model, and never what the DOM holds.
const report = Object.assign(root.appendChild(document.createElement("button")), { textContent: "Report" });
report.onclick = () =>
  window.hit({
    ProseMirror: prose.state.doc.textBetween(0, prose.state.doc.content.size, "\n", "\n"),
    Lexical: lexical.getEditorState().read(() =>
      $getRoot()
        .getChildren()
        .map((node) => node.getTextContent())
        .join("\n"),
    ),
    CodeMirror: code.state.doc.toString(),
    Quill: quill.getText().replace(/\n$/, ""),
  });
