// Takes an editor's caret to an offset: by pages, lines, words and then characters. Lines may wrap or be folded, so
// the reach of each key is measured and not assumed.
import { BY_WORD, type KeyName, press } from "./keys.ts";

const MAX_ROUNDS = 12;
/** Under this many lines, a page would overshoot. */
const LINES_FOR_PAGES = 80;
const CHARACTERS_FOR_WORDS = 100;
const MAX_PRESSES = 20_000;

type Search = {
  text: string;
  from: number;
  goal: number;
  modifiers: number;
  /** Where the caret is now. */
  measure: () => number;
  /** The side of the goal to stop on, if the caret cannot stop at it. */
  orElse: "before" | "after";
};

/** Returns where the caret got to. */
export function seek({ text, from, goal, modifiers, measure, orElse }: Search): number {
  let at = from;
  const move = ([back, forth]: [KeyName, KeyName], count: number, held = 0): void => {
    for (let done = 0; done < Math.min(Math.abs(count), MAX_PRESSES); done++)
      press(count < 0 ? back : forth, modifiers | held);
    at = measure();
  };
  const approach = (keys: [KeyName, KeyName], position: (offset: number) => number, least: number, held = 0): void => {
    let reach: number | undefined;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const [start, left] = [at, position(goal) - position(at)];
      const count = reach === undefined ? Math.sign(left) : Math.trunc(left / reach);
      if (Math.abs(left) < least || count === 0) return;
      move(keys, count, held);
      if (at === start) return;
      reach = Math.max(Math.abs((position(at) - position(start)) / count), 1);
    }
  };
  const lineOf = (offset: number): number => text.slice(0, offset).split("\n").length;
  const sideways: [KeyName, KeyName] = ["ArrowLeft", "ArrowRight"];
  approach(["PageUp", "PageDown"], lineOf, LINES_FOR_PAGES);
  approach(["ArrowUp", "ArrowDown"], lineOf, 1);
  approach(sideways, (offset) => offset, CHARACTERS_FOR_WORDS, BY_WORD);
  approach(sideways, (offset) => offset, 1);
  const isWrongSide = (): boolean => (orElse === "before" ? at > goal : at < goal);
  const step = orElse === "before" ? -1 : 1;
  for (let round = 0; round < MAX_ROUNDS && at !== goal && !isWrongSide(); round++) move(sideways, -step);
  for (let round = 0; round < MAX_ROUNDS && isWrongSide(); round++) move(sideways, step);
  return at;
}
