// Keeps what the browser did, or was kept from doing, until the page script comes for it.
import { PROBE } from "../shared/probe.ts";
import type { EventKind } from "../shared/protocol.gen.ts";
import { listenTo } from "./wrap.ts";

const MAX_OF_A_KIND = 10;

/** `cause` is an error's event, which a later listener may yet handle. */
type Entry = { kind: EventKind; detail: string; cause?: Event };

let entries: Entry[] = [];

export function note(kind: EventKind, detail = "", cause?: Event): void {
  // A frame that is made for printing is removed at once, and what it kept would go with it.
  const handUp = new CustomEvent(PROBE.fromFrame, { detail: [kind, detail], cancelable: true });
  if (frameElement && !cause && !parent.dispatchEvent(handUp)) return;
  if (entries.filter((entry) => entry.kind === kind).length < MAX_OF_A_KIND) entries.push({ kind, detail, cause });
}

export function takeEvents(): [EventKind, string][] {
  const taken = entries.filter(({ cause }) => !cause?.defaultPrevented);
  entries = [];
  return taken.map(({ kind, detail }) => [kind, detail]);
}

export function noteForFrames(): void {
  listenTo(window, PROBE.fromFrame, (event) => {
    event.preventDefault();
    note(...(event as CustomEvent<[EventKind, string]>).detail);
  });
}

export function noteErrors(): void {
  listenTo(window, "error", (event) => {
    // The browser reports a layout that it has put off as an error too.
    if (event instanceof ErrorEvent && !event.message.startsWith("ResizeObserver loop"))
      note("error", event.message.replace(/^Uncaught /, ""), event);
  });
  listenTo(window, "unhandledrejection", (event) =>
    note("error", describe((event as PromiseRejectionEvent).reason), event),
  );
}

function describe(reason: unknown): string {
  try {
    const text = String(reason);
    return text === "[object Object]" ? JSON.stringify(reason) : text;
  } catch {
    return "";
  }
}
