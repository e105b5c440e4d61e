// The events by which the page script talks to the probe, the one piece of Tabrein that runs in the page's own world.
export const PROBE = {
  /** The probe cancels it to say that it is there. */
  ping: "tabrein-ping",
  command: "tabrein-track",
  report: "tabrein-pending",
  click: "tabrein-link",
  /** Asks for the text of the editor that it is sent to. */
  readEditor: "tabrein-read-editor",
  editorText: "tabrein-editor-text",
  /** Asks the editor that it is sent to for a selection. The probe cancels it if that was made. */
  select: "tabrein-select",
  /** The page has written these formats to what it takes for the clipboard. */
  copied: "tabrein-copied",
  /** The page has asked the browser to copy or cut the selection. */
  copySelection: "tabrein-copy-selection",
  /** What the page gets if it reads the clipboard, during a paste. */
  offer: "tabrein-offer",
  /** Asks what the browser has done, or was kept from doing. */
  takeEvents: "tabrein-take-events",
  events: "tabrein-events",
  /** One such event, from the probe of a frame to that of its parent. */
  fromFrame: "tabrein-frame-event",
  /** The page is about to step through the history, or to close. Cancelling it holds that. */
  traverse: "tabrein-traverse",
  /** The page is about to open a tab that it has no tie to. Cancelling it says that the worker will. */
  newTab: "tabrein-new-tab",
  /** Has the probe keep the page from objecting to its next navigation. */
  mute: "tabrein-mute",
};

/** What `PROBE.command` asks for, joined by spaces. `contain_behind` is for a window that does not have the focus. */
export type ProbeTask = "contain" | "contain_behind" | "errors" | "timers" | "requests";

/** The features for a popup in a window of its own. As a tab, it would raise its opener's window for good. */
export const ownWindow = (features = ""): string => `width=${innerWidth},height=${innerHeight},${features},popup`;

/** The address without its query, if it is one that the browser hands to another program. */
export function externalLink(url: string): string | undefined {
  const isOwn = /^(https?|about|blob|data|file|filesystem|javascript|view-source|chrome[\w-]*):|^$/.test(url);
  return isOwn || !URL.canParse(url) ? undefined : url.replace(/[?#].*/s, "");
}

/** Content in each of its MIME types. */
export type Formats = [type: string, content: string][];

/** The canvas on which Univer draws its cells. */
export const UNIVER_GRID = "canvas[id^=univer-sheet-main],section[data-range-selector]>canvas.univer-render-canvas";

/** Both count from 0. */
export type LineAndColumn = [line: number, column: number];
