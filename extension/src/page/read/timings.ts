// The document's load timings, layout shifts, long tasks and resources, from the Performance API.
import type { Timings } from "../../shared/protocol.gen.ts";
import { truncate } from "../../shared/truncate.ts";

const MAX_RESOURCES = 2000;
const MAX_URL_CHARS = 8000;
/** Shifts count together while they come within a second of each other, for five seconds at most. */
const SHIFT_GAP_MS = 1000;
const SHIFT_WINDOW_MS = 5000;

function bufferedEntries<Entry = PerformanceEntry>(type: string): Entry[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries as Entry[];
}

function cumulativeLayoutShift(): number {
  let [worst, sum, first, last] = [0, 0, 0, Number.NEGATIVE_INFINITY];
  for (const shift of bufferedEntries<{ startTime: number; value: number; hadRecentInput: boolean }>("layout-shift")) {
    if (shift.hadRecentInput) continue;
    if (shift.startTime - last > SHIFT_GAP_MS || shift.startTime - first > SHIFT_WINDOW_MS)
      [sum, first] = [0, shift.startTime];
    sum += shift.value;
    last = shift.startTime;
    worst = Math.max(worst, sum);
  }
  return worst;
}

export function timings(): Timings {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const resources = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return {
    first_byte: load?.responseStart || null,
    dom_content_loaded: load?.domContentLoadedEventEnd || null,
    load: load?.loadEventEnd || null,
    first_contentful_paint: performance.getEntriesByName("first-contentful-paint", "paint")[0]?.startTime ?? null,
    largest_contentful_paint: bufferedEntries("largest-contentful-paint").at(-1)?.startTime ?? null,
    layout_shift: cumulativeLayoutShift(),
    long_tasks: bufferedEntries("longtask").map((task) => task.duration),
    resources: resources.slice(0, MAX_RESOURCES).map((entry) => ({
      url: truncate(entry.name, MAX_URL_CHARS),
      kind: entry.initiatorType,
      bytes: entry.encodedBodySize,
      ms: entry.duration,
    })),
  };
}
