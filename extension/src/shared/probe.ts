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
};

/** Content in each of its MIME types. */
export type Formats = [type: string, content: string][];

/** The canvas on which Univer draws its cells. */
export const UNIVER_GRID = "canvas[id^=univer-sheet-main],section[data-range-selector]>canvas.univer-render-canvas";

/** Both count from 0. */
export type LineAndColumn = [line: number, column: number];
