// The probe. It runs in the page's own world, where alone the page's timers, its calls to the browser and its
// editors can be seen. It is trusted no more than the page is.
import { PROBE, type ProbeTask } from "../shared/probe.ts";
import { divertClipboard } from "./clipboard.ts";
import { editorText, selectInEditor } from "./editors.ts";
import { noteErrors, noteForFrames, takeEvents } from "./events.ts";
import { askBeforeTraversing, muteObjections } from "./leaving.ts";
import { notePermissions, skipPrinting, watchDestinations, watchPopups } from "./prompts.ts";
import { trackWork } from "./timers.ts";
import { listenTo, onUnwrap, unwrapAll } from "./wrap.ts";

/** If the worker never ends the action, the page must not stay as it is during one. */
const EXPIRY_MS = 60_000;

function onCommand(event: Event): void {
  event.preventDefault();
  unwrapAll();
  const tasks = (event as CustomEvent<string>).detail.split(" ") as ProbeTask[];
  if (!tasks[0]) {
    takeEvents();
    return;
  }
  // Set before timers are counted.
  const expiry = setTimeout(unwrapAll, EXPIRY_MS);
  onUnwrap(() => clearTimeout(expiry));
  listenTo(window, "pagehide", unwrapAll);
  divertClipboard(tasks.includes("timers") ? trackWork(tasks.includes("requests")) : () => () => {});
  if (tasks.includes("errors")) noteErrors();
  noteForFrames();
  notePermissions();
  skipPrinting();
  watchDestinations();
  watchPopups(tasks.includes("contain_behind"));
  askBeforeTraversing();
}

function onTakeEvents(): void {
  dispatchEvent(new CustomEvent(PROBE.events, { detail: JSON.stringify(takeEvents()) }));
}

function onMute(event: Event): void {
  event.preventDefault();
  muteObjections();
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
  addEventListener(PROBE.takeEvents, onTakeEvents);
  addEventListener(PROBE.mute, onMute);
  addEventListener(PROBE.click, onClick, true);
  addEventListener(PROBE.readEditor, onReadEditor, true);
  addEventListener(PROBE.select, onSelect, true);
}
