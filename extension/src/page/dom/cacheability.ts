// Lets any code that a walk calls say that the current block must not be cached.

let marks = 0;

/** What is being read depends on something whose change `read/block-cache.ts` would not notice. */
export function markUncacheable(): void {
  marks++;
}

/** A block can be cached if this count is the same before and after it is walked. */
export const uncacheableCount = (): number => marks;
