// Whether the page is known to stand still. Then a target need not be watched for a frame before it is pressed.
import { knownRoots, observeAll } from "../dom/dom.ts";

/** Without a frame to prove it, this long with no change does. */
const PROOF_MS = 100;

let calm: { since: number; stop: () => void; observer: MutationObserver } | undefined;

/** Listens until the first change or scroll, and no longer. `isProven`: the last frame brought neither. */
export function listenForStir(isProven: boolean): void {
  if (!calm) {
    const stop = (): void => {
      observer.disconnect();
      removeEventListener("scroll", stop, true);
      calm = undefined;
    };
    const observer = observeAll((records) => records.some(stirs) && stop());
    addEventListener("scroll", stop, true);
    calm = { since: performance.now(), stop, observer };
  }
  if (isProven) calm.since = -Infinity;
}

/** A framework may copy what is typed into the field's attribute. */
const stirs = ({ attributeName, target }: MutationRecord): boolean =>
  attributeName !== "value" || !(target instanceof HTMLInputElement && target.matches(":focus:read-write"));

export function isCalm(): boolean {
  if (calm?.observer.takeRecords().some(stirs)) calm.stop();
  if (!calm || performance.now() - calm.since < PROOF_MS || document.readyState !== "complete") return false;
  return knownRoots().every((root) => root.getAnimations().every(({ playState }) => playState !== "running"));
}
