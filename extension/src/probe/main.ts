// The probe. It runs in the page's own world, where alone the page's timers, its calls to the clipboard and its
// editors can be seen. It is trusted no more than the page is.
import { PROBE } from "../shared/probe.ts";
import { divertClipboard } from "./clipboard.ts";
import { editorText, selectInEditor } from "./editors.ts";
import { trackWork } from "./timers.ts";
import { unwrapAll } from "./wrap.ts";

function onCommand(event: Event): void {
  event.preventDefault();
  unwrapAll();
  const wanted = (event as CustomEvent<string>).detail;
  if (wanted) divertClipboard(trackWork(wanted !== "timers"));
}

function onClick(event: Event): void {
  const link = event.composedPath()[0];
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  link.click();
}

function onReadEditor(event: Event): void {
  event.stopImmediatePropagation();
  const editor = event.composedPath()[0];
  const text = editor instanceof Element ? editorText(editor) : undefined;
  if (text !== undefined) dispatchEvent(new CustomEvent(PROBE.editorText, { detail: text }));
}

function onSelect(event: Event): void {
  event.stopImmediatePropagation();
  if (selectInEditor(event.composedPath()[0], JSON.parse((event as CustomEvent<string>).detail)))
    event.preventDefault();
}

// Two calls may inject at once.
if (dispatchEvent(new Event(PROBE.ping, { cancelable: true }))) {
  addEventListener(PROBE.ping, (event) => event.preventDefault());
  addEventListener(PROBE.command, onCommand);
  addEventListener(PROBE.click, onClick, true);
  addEventListener(PROBE.readEditor, onReadEditor, true);
  addEventListener(PROBE.select, onSelect, true);
}
