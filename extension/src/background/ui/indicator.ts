// The outline and label on a tab that an agent uses. They are a style sheet, so the page's DOM does not change.
import type { Driven } from "../../shared/protocol.gen.ts";
import { oversightOf } from "../../shared/view.ts";
import { withPageTimeout } from "../cdp/page-timeout.ts";
import { isAttached } from "../cdp/send.ts";
import { isPaused, onViewChange } from "../host/state.ts";
import { timeouts } from "../host/timeouts.ts";
import { findRecord, onTabEnd, recordOf } from "../tabs/record.ts";
import { onGranted } from "../tabs/site-access.ts";

const BLUE = "#2563eb";
const LONGEST_NAME = 40;
/** More than the back-forward cache holds, from which a document returns with its sheet. */
const DOCUMENTS_PER_TAB = 12;

type Sheet = { tab: number; agent: string };

/** By document. Stored, because a sheet outlives the worker and even a reload of the extension. */
const sheets = new Map<string, Sheet>();
/** By document, the change to its sheet that is under way. */
const changes = new Map<string, Promise<unknown>>();
/** The tabs that agents are using, as the host last listed them. Empty while paused. */
let driven: Driven[] = [];

const agentIn = (tab: number, list = driven): string | undefined => list.findLast((entry) => entry.tab === tab)?.agent;

const loaded = chrome.storage.local.get<{ marks?: [string, Sheet][] }>("marks").then((stored) => {
  for (const [document, sheet] of stored.marks ?? []) sheets.set(document, sheet);
});

function save(): void {
  void chrome.storage.local.set({ marks: [...sheets] });
}

/** Paints with shadows: to page/dom/visibility.ts, a background here would make the page's white text visible. */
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

const documentsOf = (tab: number): string[] => [...sheets].filter(([, sheet]) => sheet.tab === tab).map(([id]) => id);

function forget(documents: string[]): void {
  for (const document of documents) sheets.delete(document);
  if (documents.length > 0) save();
}

/** Makes the tab's document show what it should. Nothing queues here: a page behind a dialog answers nothing. */
async function refresh(tab: number): Promise<void> {
  await loaded;
  const isCaptured = (): boolean => Boolean(findRecord(tab)?.screenshots);
  if ((agentIn(tab) === undefined || isCaptured()) && documentsOf(tab).length === 0 && changes.size === 0) return;
  const [frame, info] = await Promise.all([
    chrome.webNavigation.getFrame({ tabId: tab, frameId: 0 }).catch(() => null),
    chrome.tabs.get(tab).catch(() => null),
  ]);
  if (!frame) return forget(documentsOf(tab));
  const document = frame.documentId;
  // A sheet makes the page restyle itself and draw two more layers, so a tab gets it only once it is in front.
  const wanted = isCaptured() || !info?.active ? undefined : agentIn(tab);
  if (sheets.get(document)?.agent !== wanted) change(tab, document, wanted);
  await changes.get(document);
}

function change(tab: number, document: string, agent: string | undefined): void {
  const old = sheets.get(document);
  const injection = (name: string): chrome.scripting.CSSInjection => ({
    target: { tabId: tab, documentIds: [document] },
    css: sheetFor(name),
    origin: "USER",
  });
  sheets.delete(document);
  if (agent !== undefined) sheets.set(document, { tab, agent });
  for (const oldest of documentsOf(tab).slice(0, -DOCUMENTS_PER_TAB)) sheets.delete(oldest);
  save();
  const keepOld = (): void => {
    // The document has just left, and may come back with the sheet.
    if (old && !sheets.has(document)) sheets.set(document, old);
    save();
  };
  // The user may yet grant the page.
  const tryLater = (): void => forget(sheets.get(document)?.agent === agent && !old ? [document] : []);
  const done: Promise<unknown> = Promise.allSettled([
    old && chrome.scripting.removeCSS(injection(old.agent)).catch(keepOld),
    agent !== undefined && chrome.scripting.insertCSS(injection(agent)).catch(tryLater),
  ]).then(() => changes.get(document) === done && changes.delete(document));
  changes.set(document, done);
}

/** Without the debugger Chrome captures the frame that is on the screen, so one without the sheet must be drawn. */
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
  const record = recordOf(tab);
  record.screenshots = (record.screenshots ?? 0) + 1;
  try {
    await withPageTimeout(tab, timeouts.page_ms, async () => {
      await refresh(tab);
      if (agentIn(tab) !== undefined && !isAttached(tab)) await nextFrame(tab);
    });
    return await work();
  } finally {
    record.screenshots--;
    void refresh(tab);
  }
}

export function serveIndicators(): void {
  onViewChange((view) => {
    const before = driven;
    driven = isPaused() ? [] : oversightOf(view).driven;
    for (const tab of new Set([...before, ...driven].map(({ tab }) => tab))) {
      if (agentIn(tab, before) !== agentIn(tab)) void refresh(tab);
    }
  });
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => frameId === 0 && void refresh(tabId));
  onGranted((tab) => void refresh(tab));
  chrome.tabs.onActivated.addListener(({ tabId }) => void refresh(tabId));
  onTabEnd((tab) => void loaded.then(() => forget(documentsOf(tab))));
  // A stopped worker took its host along, and left its sheets.
  void loaded.then(() => {
    for (const { tab } of sheets.values()) void refresh(tab);
  });
}
