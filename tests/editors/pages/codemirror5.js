import { fixture, include, NAME } from "../fixture.js";

const FILES = [
  "lib/codemirror.css",
  "lib/codemirror.js",
  "mode/javascript/javascript.js",
  "addon/edit/closebrackets.js",
];

fixture(async (element) => {
  await include(...FILES.map((file) => `codemirror5/${file}`));
  const options = { mode: "javascript", lineNumbers: true, autoCloseBrackets: true, screenReaderLabel: NAME };
  const editor = window.CodeMirror(element, options);
  editor.setSize(null, "100%");
  return {
    model: () => editor.getValue(),
    load(code) {
      editor.setValue(code);
      editor.clearHistory();
    },
  };
});
