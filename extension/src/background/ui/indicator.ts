// The outline and the pill on a driven tab. They are a style sheet, so neither the page nor a diff sees the DOM change.
import { oversightOf } from "../../shared/view.ts";
import { bounded, isAttached } from "../cdp/attachment.ts";
import { isPaused, onViewChange } from "../host/state.ts";
import { timeouts } from "../host/timeouts.ts";
import { onReached } from "../tabs/grants.ts";

const BLUE = "#2563eb";
const LONGEST_NAME = 40;
/** More than the back-forward cache holds, from which a document returns with its sheet. */
const DOCUMENTS_PER_TAB = 12;

type Mark = { tab: number; agent: string };

/** By document. Stored, because a sheet outlives the worker and even a reload of the extension. */
const marks = new Map<string, Mark>();
/** By document, the change to its sheet that is under way. */
const changes = new Map<string, Promise<unknown>>();
/** One entry for each screenshot in progress. */
const captures = new Set<{ tab: number }>();
let driven = new Map<number, string>();

const loaded = chrome.storage.local.get<{ marks?: [string, Mark][] }>("marks").then((stored) => {
  for (const [document, mark] of stored.marks ?? []) marks.set(document, mark);
});

function save(): void {
  void chrome.storage.local.set({ marks: [...marks] });
}

/** Paints with shadows: page/sight.ts takes a pseudo-element's background for a backdrop that shows white text. */
function sheetFor(agent: string): string {
  const letters = [...agent];
  const name = letters.length > LONGEST_NAME ? [...letters.slice(0, LONGEST_NAME), "…"] : letters;
  const escaped = name.map((letter) => `\\${letter.codePointAt(0)?.toString(16)} `).join("");
  // Important rules of the user's origin win over every rule of the page.
  const rule = (pseudo: string, ...declarations: string[]): string => {
    const common = ["all: initial", "position: fixed", "z-index: 2147483647", "pointer-events: none"];
    const all = [...common, "forced-color-adjust: none", ...declarations];
    return `:root::${pseudo} { ${all.map((declaration) => `${declaration} !important;`).join(" ")} }`;
  };
  const outline = rule("before", 'content: ""', "inset: 0", `box-shadow: inset 0 0 0 3px ${BLUE}`);
  const pill = rule(
    "after",
    `content: "Tabrein: ${escaped}" / ""`,
    "inset: auto 0 12px",
    "width: fit-content",
    "margin: auto",
    "padding: 4px 14px",
    "border: 1px solid #fff",
    "border-radius: 16px",
    `box-shadow: inset 0 0 0 16px ${BLUE}, 0 1px 6px #0006`,
    "color: #fff",
    "font: 600 13px / 20px system-ui, sans-serif",
    "white-space: nowrap",
  );
  return `@media screen { ${outline} ${pill} }`;
}

const documentsOf = (tab: number): string[] => [...marks].filter(([, mark]) => mark.tab === tab).map(([id]) => id);

function forget(documents: string[]): void {
  for (const document of documents) marks.delete(document);
  if (documents.length > 0) save();
}

/** Makes the tab's document show what it should. Nothing queues here: a page behind a dialog answers nothing. */
async function refresh(tab: number): Promise<void> {
  await loaded;
  const isCaptured = (): boolean => [...captures].some((capture) => capture.tab === tab);
  if ((!driven.has(tab) || isCaptured()) && documentsOf(tab).length === 0 && changes.size === 0) return;
  const [frame, info] = await Promise.all([
    chrome.webNavigation.getFrame({ tabId: tab, frameId: 0 }).catch(() => null),
    chrome.tabs.get(tab).catch(() => null),
  ]);
  if (!frame) return forget(documentsOf(tab));
  const document = frame.documentId;
  // A sheet makes the page restyle itself and draw two more layers, so a tab gets it only once it is in front.
  const wanted = isCaptured() || !info?.active ? undefined : driven.get(tab);
  if (marks.get(document)?.agent !== wanted) change(tab, document, wanted);
  await changes.get(document);
}

function change(tab: number, document: string, agent: string | undefined): void {
  const old = marks.get(document);
  const injection = (name: string): chrome.scripting.CSSInjection => ({
    target: { tabId: tab, documentIds: [document] },
    css: sheetFor(name),
    origin: "USER",
  });
  marks.delete(document);
  if (agent !== undefined) marks.set(document, { tab, agent });
  for (const oldest of documentsOf(tab).slice(0, -DOCUMENTS_PER_TAB)) marks.delete(oldest);
  save();
  const keepOld = (): void => {
    // The document has just left, and may come back with the sheet.
    if (old && !marks.has(document)) marks.set(document, old);
    save();
  };
  // The user may yet grant the page.
  const tryLater = (): void => forget(marks.get(document)?.agent === agent && !old ? [document] : []);
  const done: Promise<unknown> = Promise.allSettled([
    old && chrome.scripting.removeCSS(injection(old.agent)).catch(keepOld),
    agent !== undefined && chrome.scripting.insertCSS(injection(agent)).catch(tryLater),
  ]).then(() => changes.get(document) === done && changes.delete(document));
  changes.set(document, done);
}

/** Without the debugger Chrome pictures the frame that is on the screen, so one without the sheet must be drawn. */
async function nextFrame(tab: number): Promise<void> {
  const drawn = (): Promise<unknown> =>
    new Promise((resolve) => {
      if (document.hidden) return resolve(null);
      requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    });
  await chrome.scripting
    .executeScript({ target: { tabId: tab }, func: drawn, injectImmediately: true })
    .catch(() => {});
}

export async function withoutIndicator<T>(tab: number, work: () => Promise<T>): Promise<T> {
  const capture = { tab };
  captures.add(capture);
  try {
    await bounded(tab, timeouts.page_ms, async () => {
      await refresh(tab);
      if (driven.has(tab) && !isAttached(tab)) await nextFrame(tab);
    });
    return await work();
  } finally {
    captures.delete(capture);
    void refresh(tab);
  }
}

export function serveIndicators(): void {
  onViewChange((view) => {
    const before = driven;
    const now = isPaused() ? [] : oversightOf(view).driven;
    driven = new Map(now.map(({ tab, agent }) => [tab, agent]));
    for (const tab of new Set([...before.keys(), ...driven.keys()])) {
      if (before.get(tab) !== driven.get(tab)) void refresh(tab);
    }
  });
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => frameId === 0 && void refresh(tabId));
  onReached((tab) => void refresh(tab));
  chrome.tabs.onActivated.addListener(({ tabId }) => void refresh(tabId));
  chrome.tabs.onRemoved.addListener((tab) => void loaded.then(() => forget(documentsOf(tab))));
  // A stopped worker took its host along, and left its sheets.
  void loaded.then(() => {
    for (const { tab } of marks.values()) void refresh(tab);
  });
}
