// What a page shows of its own progress since an action began, which tells whether a timer is worth waiting for.
import { isRendered, matches, observeAll, parentOf } from "../dom/dom.ts";

const AT_WORK = /(\.\.\.|…)\s*$|^\W*\p{L}+ing\b|please wait/iu;
const WORK_MARKS =
  "[aria-busy=true],[role=progressbar],progress,[class*=spinner i],[class*=loading i],[class*=skeleton i]";
export const NOTICES = "[role=status],[role=alert],[aria-live],[class*=toast i],[class*=snackbar i],[id*=toast i]";
const MAX_KEPT = 50;
const MAX_SIGN_CHARS = 200;

/** `working`: a spinner or "Saving…". `notice`: a toast, which the next timer may well take away. */
export type Sign = "nothing" | "working" | "notice" | "changed";

export function watchSigns(signal: AbortSignal): () => Sign {
  const touched = new Set<Element>();
  const note = (records: MutationRecord[]): void => {
    for (const node of records.flatMap((record) => [record.target, ...record.addedNodes])) {
      const element = node instanceof Element ? node : parentOf(node);
      if (element && touched.size < MAX_KEPT) touched.add(element);
    }
  };
  const observer = observeAll(note, signal);
  return () => {
    note(observer.takeRecords());
    if (touched.size === 0) return "nothing";
    const shown = [...touched].filter((element) => !matches(element, "html,body,form") && isRendered(element));
    const says = (element: Element): string => (element.childElementCount < 4 ? element.textContent.trim() : "");
    const works = (element: Element): boolean =>
      matches(element, WORK_MARKS) || (says(element).length < MAX_SIGN_CHARS && AT_WORK.test(says(element)));
    if (shown.some(works)) return "working";
    return shown.some((element) => matches(element, NOTICES) && says(element)) ? "notice" : "changed";
  };
}
