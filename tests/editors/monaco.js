// Monaco from its AMD build, which by itself defines the globals `monaco` and `require`.
import { include, NAME } from "./fixture.js";

export async function createMonaco(element, packageName) {
  await include(`${packageName}/min/vs/loader.js`);
  window.require.config({ paths: { vs: `${location.origin}/node_modules/${packageName}/min/vs` } });
  await new Promise((resolve, reject) => window.require(["vs/editor/editor.main"], resolve, reject));
  const editor = window.monaco.editor.create(element, { language: "javascript", ariaLabel: NAME });
  return { model: () => editor.getValue(), load: (code) => editor.setValue(code) };
}
