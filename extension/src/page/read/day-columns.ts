// A calendar tells an event's day only by drawing it under that day's heading. This gives each event its day in words.
import { markUncacheable } from "../dom/cacheability.ts";
import { boxOf, matches, queryAll } from "../dom/dom.ts";
import { visibleText } from "../dom/names.ts";
import { selfAndAncestors } from "../dom/tree.ts";

const WEEKS = [
  "monday tuesday wednesday thursday friday saturday sunday",
  "montag dienstag mittwoch donnerstag freitag samstag sonntag",
  "lundi mardi mercredi jeudi vendredi samedi dimanche",
  "lunes martes miércoles jueves viernes sábado domingo",
  "segunda terça quarta quinta sexta sábado domingo",
  "lunedì martedì mercoledì giovedì venerdì sabato domenica",
  "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
  "周一 周二 周三 周四 周五 周六 周日",
  "星期一 星期二 星期三 星期四 星期五 星期六 星期日",
  "月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日",
];
const MIN_DAYS = 3;
const MAX_HEADING_CHARS = 40;
const TABLES = "table,[role=grid],[role=table]";
const SLACK_PX = 12;

/** For each way to write or shorten a day, a bit for each day that it may mean. */
const DAYS = new Map<string, number>();
for (const [day, name] of WEEKS.flatMap((week) => [...week.split(" ").entries()])) {
  for (let length = name.includes("曜") ? 1 : 2; length <= name.length; length++)
    DAYS.set(name.slice(0, length), (DAYS.get(name.slice(0, length)) ?? 0) | (1 << day));
}

const nextDays = (days: number): number => ((days << 1) | (days >> 6)) & 0x7f;

type Column = { name: string; box: DOMRect };
type Calendar = { area: Element; bottom: number; table: Element | null; columns: Column[] };

/** A walk tells it of each text, and asks it about each block. */
export class DayColumns {
  private run: Element[] = [];
  private lastDays = 0;
  private calendar: Calendar | undefined;

  get hasCalendar(): boolean {
    return this.run.length >= MIN_DAYS;
  }

  addText(text: string, parent: Element): void {
    const word = text.length > 4 * MAX_HEADING_CHARS ? undefined : /\p{L}+/u.exec(text)?.[0];
    const days = word && DAYS.get(word.toLowerCase());
    if (!days || text.trim().length > MAX_HEADING_CHARS) return;
    markUncacheable();
    const [last, box] = [this.run.at(-1), boxOf(parent)];
    const isBeside = last && last !== parent && Math.abs(boxOf(last).top - box.top) < box.height;
    // An event's own text may begin with a day.
    if (!isBeside && this.hasCalendar && this.dayOf(parent, true)) return;
    this.run = isBeside && days & nextDays(this.lastDays) ? [...this.run, parent] : [parent];
    [this.lastDays, this.calendar] = [days, undefined];
  }

  /** The days that a block lies under. One that `isPlaced` by its style may span several, and lie in a table's cell. */
  dayOf(block: Element, isPlaced: boolean): string | undefined {
    this.calendar ??= calendarOf(this.run);
    const { area, bottom, table, columns } = this.calendar;
    if (!Node.prototype.contains.call(area, block)) return undefined;
    markUncacheable();
    const { left, right, top, width } = boxOf(block);
    const under = columns.filter(({ box }) => box.left + SLACK_PX < right && box.right - SLACK_PX > left);
    const [first, last] = [under[0], under.at(-1)];
    if (!first || !last || top < first.box.bottom - SLACK_PX || top >= bottom) return undefined;
    const room = Math.abs(last.box.x - first.box.x) + first.box.width + 2 * SLACK_PX;
    if (width > room || under.length === columns.length || !/\p{L}/u.test(block.textContent)) return undefined;
    if (
      !isPlaced &&
      (first !== last ||
        width < first.box.width * 0.8 ||
        (table && Element.prototype.closest.call(block, TABLES) === table))
    )
      return undefined;
    return first === last ? first.name : `${first.name} – ${last.name}`;
  }
}

function calendarOf(run: Element[]): Calendar {
  const [first, second] = run as [Element, Element];
  const isShared = (outer: Element, day: Element): boolean => outer.contains(day === first ? second : first);
  const headings = run.map((day) => selfAndAncestors(day).findLast((outer) => !isShared(outer, day)) ?? day);
  // Where each day is a column of its own, its events follow its heading as they are.
  const isHeading = (heading: Element): boolean =>
    visibleText(heading).length <= MAX_HEADING_CHARS && boxOf(heading).height < 150;
  const columns = headings.every(isHeading)
    ? headings.map((heading) => ({ name: visibleText(heading), box: boxOf(heading) }))
    : [];
  const height = boxOf(headings[0] ?? first).height;
  const isArea = (outer: Element): boolean => boxOf(outer).height > 2 * height || matches(outer, "body");
  const area = selfAndAncestors(first).find((outer) => outer.contains(second) && isArea(outer)) ?? first;
  return { area, bottom: bottomOf(area, first, height), table: first.closest(TABLES), columns };
}

/** Where the days' headings stand among other content, the calendar ends with the first tall block after them. */
function bottomOf(area: Element, heading: Element, height: number): number {
  const blocks = queryAll(area, ":scope > *");
  const after = blocks.slice(blocks.findIndex((block) => block.contains(heading)) + 1).slice(0, 4);
  const isBody = (block: Element): boolean =>
    getComputedStyle(block).position !== "absolute" && boxOf(block).height > 4 * height;
  const last = after.find(isBody) ?? (matches(area, "body,main,body > *") ? after[0] : undefined);
  const isOwnArea =
    getComputedStyle(area).display.endsWith("grid") || (last && getComputedStyle(last).position === "absolute");
  return last && !isOwnArea ? boxOf(last).bottom : Number.POSITIVE_INFINITY;
}
