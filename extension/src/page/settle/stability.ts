// Whether the page is known to be stable. If so, a target need not be watched for a frame before it is clicked.
import { knownRoots, observeAll } from "../dom/tree.ts";

/** Without a stable frame to go by, the page counts as stable after this long with no change. */
const STABLE_AFTER_MS = 100;

let stable: { since: number; stop: () => void; observer: MutationObserver } | undefined;

/** Listens until the first change or scroll, and no longer. `sawStableFrame`: the last frame brought neither. */
export function trackStability(sawStableFrame: boolean): void {
  if (!stable) {
    const stop = (): void => {
      observer.disconnect();
      removeEventListener("scroll", stop, true);
      stable = undefined;
    };
    const observer = observeAll((records) => records.some(isRelevant) && stop());
    addEventListener("scroll", stop, true);
    stable = { since: performance.now(), stop, observer };
  }
  if (sawStableFrame) stable.since = -Infinity;
}

/** A framework may copy what is typed into the field's attribute. */
const isRelevant = ({ attributeName, target }: MutationRecord): boolean =>
  attributeName !== "value" || !(target instanceof HTMLInputElement && target.matches(":focus:read-write"));

export function isStable(): boolean {
  if (stable?.observer.takeRecords().some(isRelevant)) stable.stop();
  if (!stable || performance.now() - stable.since < STABLE_AFTER_MS || document.readyState !== "complete") return false;
  return knownRoots().every((root) => root.getAnimations().every(({ playState }) => playState !== "running"));
}
