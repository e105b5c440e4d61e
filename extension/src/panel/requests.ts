// The requests that wait for the user. A click must only ever allow the request that the user has read.
import type { UserRequest } from "../shared/protocol.gen.ts";
import { element, passFocusOn, query } from "./dom.ts";
import { cardFor, drawPicture, markLongBoxes } from "./request-card.ts";

/** How long a card that has appeared or moved takes no yes. Chrome's own permission prompts wait as long. */
const ARM_MS = 500;

type Card = { item: HTMLElement; picture?: string; top?: number; timer?: number };

/** By their words: a request whose words have changed counts as a new one. */
const cards = new Map<string, Card>();
const list = element("requests");

const wordsOf = (request: UserRequest): string => JSON.stringify({ ...request, picture: request.picture !== null });

/** Call it last, when everything above the list has its size. */
export function showRequests(requests: UserRequest[]): void {
  const waiting = new Map(requests.map((request) => [wordsOf(request), request]));
  for (const [words, { item }] of cards) {
    if (waiting.has(words)) continue;
    cards.delete(words);
    passFocusOn(item);
    item.inert = true;
  }
  // A card keeps its place whatever order the host lists them in.
  for (const [words, request] of waiting) {
    const card = cards.get(words) ?? { item: list.appendChild(cardFor(request)) };
    cards.set(words, card);
    if (request.picture === null || request.picture === card.picture) continue;
    card.picture = request.picture;
    void drawPicture(card.item, request.picture);
  }
  updateLayout();
}

/** An answered card keeps its room while the pointer is on the list, so that the next one does not slide under it. */
function updateLayout(): void {
  if (!list.matches(":hover")) for (const answered of list.querySelectorAll(":scope > [inert]")) answered.remove();
  for (const card of cards.values()) {
    markLongBoxes(card.item);
    const top = topOf(card);
    if (top === card.top) continue;
    card.top = top;
    arm(card, false);
    clearTimeout(card.timer);
    card.timer = window.setTimeout(() => arm(card, true), ARM_MS);
  }
}

const topOf = ({ item }: Card): number => query(item, ".choices").getBoundingClientRect().top;

function arm({ item }: Card, isArmed: boolean): void {
  for (const button of item.querySelectorAll(".choices button:not([value=deny])"))
    button.ariaDisabled = String(!isArmed);
}

list.addEventListener("pointerleave", updateLayout);
addEventListener("resize", updateLayout);
// The user's own scrolling surprises nobody.
addEventListener("scroll", () => {
  for (const card of cards.values()) card.top = topOf(card);
});
