import { javascript } from "@codemirror/lang-javascript";
import { EditorState } from "@codemirror/state";
import { basicSetup, EditorView } from "codemirror";
import { fixture, NAME } from "../fixture.js";

const extensions = [
  basicSetup,
  javascript(),
  EditorView.contentAttributes.of({ "aria-label": NAME }),
  EditorView.theme({ "&": { height: "100%" } }),
];

fixture((parent) => {
  const view = new EditorView({ parent });
  return {
    model: () => view.state.doc.toString(),
    load: (doc) => view.setState(EditorState.create({ doc, extensions })),
  };
});
