// Asks a well-known editor's own API for its whole text, or for a selection. Nothing here changes a text.
import { type LineAndColumn, UNIVER_GRID } from "../shared/probe.ts";

/** An object of a library whose shape varies with its version. */
// biome-ignore lint/suspicious/noExplicitAny: each use is guarded, and a failure only makes the read partial
type Foreign = any;

const MAX_SHEET_CELLS = 200_000;
/** Univer's number for a workbook, among its kinds of document. */
const UNIVER_SHEET = 2;

/** `root` is the editor's outermost element. Undefined if its API is out of reach. */
export function editorText(root: Element): string | undefined {
  const read = READERS.find(([selector]) => root.matches(selector))?.[1];
  try {
    const text = read?.(root);
    return typeof text === "string" ? text : undefined;
  } catch {
    return undefined;
  }
}

const READERS: [selector: string, read: (root: Foreign) => unknown][] = [
  [".CodeMirror", (root) => root.CodeMirror.getValue()],
  [".cm-editor", (root) => codeMirror6(root).state.doc.toString()],
  [".ace_editor", (root) => root.env.editor.getValue()],
  [".monaco-editor", monaco],
  [".xterm", xterm],
  [UNIVER_GRID, univer],
];

/** Only for the editors whose arrow keys take seconds to cross a long file. False if it could not be made. */
export function selectInEditor(root: Foreign, ends: LineAndColumn[]): boolean {
  try {
    if (root.matches(".CodeMirror")) root.CodeMirror.setSelection(...ends.map(([line, ch]) => ({ line, ch })));
    else if (root.matches(".cm-editor")) {
      const view = codeMirror6(root);
      const [anchor, head] = ends.map(([line, column]) => view.state.doc.line(line + 1).from + column);
      view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    } else if (root.matches(".monaco-editor")) {
      const [startLineNumber, startColumn, endLineNumber, endColumn] = ends.flat().map((count) => count + 1);
      monacoEditor(root).setSelection({ startLineNumber, startColumn, endLineNumber, endColumn });
    } else return false;
    return true;
  } catch {
    return false;
  }
}

function codeMirror6(root: Foreign): Foreign {
  const content = root.querySelector(".cm-content");
  const tile = content.cmTile ?? content.cmView;
  return tile.view ?? tile.root?.view ?? tile.rootView.view;
}

function monacoEditor(root: Element): Foreign {
  const isIt = (editor: Foreign): boolean => editor.getDomNode?.() === root;
  return (window as Foreign).monaco?.editor.getEditors?.().find(isIt) ?? globalThat(isIt);
}

function monaco(root: Foreign): string {
  const api = (window as Foreign).monaco?.editor;
  const model = api?.getModels().find((model: Foreign) => model.uri.toString() === root.dataset.uri);
  return (model ?? monacoEditor(root)).getValue();
}

function xterm(root: Foreign): string {
  const buffer = globalThat((value) => value.element === root).buffer.active;
  let text = "";
  for (let row = 0; row < buffer.length; row++) {
    const goesOn = buffer.getLine(row + 1)?.isWrapped;
    text += buffer.getLine(row).translateToString(!goesOn) + (goesOn ? "" : "\n");
  }
  return text.trimEnd();
}

/** The used range, as tab-separated rows. */
function univer(canvas: Foreign): string | undefined {
  const services = reactContext(canvas.parentElement, "injector");
  const registered = [...services.resolvedDependencyCollection.resolvedDependencies.keys()];
  const units = services.get(registered.find((service) => String(service) === "univer.current"));
  const sheet = units.getCurrentUnitForType?.(UNIVER_SHEET) ?? units.getCurrentUnitOfType(UNIVER_SHEET);
  const cells = sheet.getActiveSheet();
  const [rows, columns] = [cells.getLastRowWithContent() + 1, cells.getLastColumnWithContent() + 1];
  if (rows * columns > MAX_SHEET_CELLS) return undefined;
  const textOf = (cell: Foreign): string =>
    String(cell?.p?.body.dataStream.trim() ?? cell?.v ?? "").replace(/[\t\r\n]/g, " ");
  const row = (_: unknown, row: number): string =>
    Array.from({ length: columns }, (_, column) => textOf(cells.getCell(row, column))).join("\t");
  return Array.from({ length: rows }, row).join("\n");
}

/** A property of the nearest React context that has it. */
function reactContext(element: Foreign, name: string): Foreign {
  let fiber = element[Object.keys(element).find((key) => key.startsWith("__reactFiber")) ?? ""];
  while (!fiber.memoizedProps?.value?.[name]) fiber = fiber.return;
  return fiber.memoizedProps.value[name];
}

/** Some libraries give no way from an element to its editor, but a page often keeps that in a variable or a list. */
function globalThat(isWanted: (value: Foreign) => unknown): Foreign {
  const values = Object.values(Object.getOwnPropertyDescriptors(window)).flatMap(({ value }) =>
    Array.isArray(value) ? value.slice(0, 50) : [value],
  );
  return values.find((value) => {
    try {
      return typeof value === "object" && isWanted(value);
    } catch {
      return false;
    }
  });
}
