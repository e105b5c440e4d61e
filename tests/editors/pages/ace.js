import { fixture, include, NAME } from "../fixture.js";

fixture(async (element) => {
  await include("ace-builds/src-min-noconflict/ace.js", "ace-builds/src-min-noconflict/mode-javascript.js");
  const editor = window.ace.edit(element, { mode: "ace/mode/javascript", textInputAriaLabel: NAME });
  // Unlike the editor's setValue, the session's clears the undo history.
  return { model: () => editor.getValue(), load: (code) => editor.session.setValue(code) };
});
