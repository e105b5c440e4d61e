// The requests that wait for the user. A click must only ever allow the request that the user has read.
import type { UserRequest, Verdict } from "../shared/protocol.gen.ts";
import { isQuestion } from "../shared/view.ts";
import { element, fromTemplate, onPress, passFocusOn, query, setText } from "./dom.ts";
import { sendAction } from "./worker.ts";

/** How long a card that has appeared or moved takes no yes. Chrome's own permission prompts wait as long. */
const ARM_MS = 500;

type Card = { item: HTMLElement; top?: number; timer?: number };

const cards = new Map<string, Card>();
const list = element("requests");
let serial = 0;

function cardFor(request: UserRequest): HTMLElement {
  const { id, agent, site, tool, summary, can_always } = request;
  const item = fromTemplate(isQuestion(request) ? "question" : "approval");
  setText(query(item, ".agent"), agent);
  setText(query(item, ".site"), site);
  setText(query(item, ".summary"), summary);
  query(item, ".where").hidden = !site;
  const words = query(item, ".words");
  words.id = `request-${++serial}`;
  for (const control of item.querySelectorAll("button, textarea")) control.setAttribute("aria-describedby", words.id);

  const box = item.querySelector("textarea");
  for (const button of item.querySelectorAll("button")) {
    const verdict = button.value as Verdict;
    if (verdict === "always") {
      button.hidden = !can_always;
      button.title = `Do not sendAction again when ${agent} uses ${tool} on ${site}`;
    }
    onPress(button, () => {
      const text = (verdict === "once" && box?.value.trim().toWellFormed()) || null;
      sendAction({ answer: { id, verdict, text } });
    });
  }
  box?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    query(item, "[value=once]").click();
  });
  return item;
}

/** Call it last, when everything above the list has its size. */
export function showRequests(requests: UserRequest[]): void {
  for (const [id, { item }] of cards) {
    if (requests.some((request) => request.id === id)) continue;
    cards.delete(id);
    passFocusOn(item);
    item.inert = true;
  }
  // A card keeps its place whatever order the host lists them in.
  for (const request of requests.filter(({ id }) => !cards.has(id))) {
    cards.set(request.id, { item: list.appendChild(cardFor(request)) });
  }
  updateLayout();
}

/** An answered card keeps its room while the pointer is on the list, so that the next one does not slide under it. */
function updateLayout(): void {
  if (!list.matches(":hover")) for (const answered of list.querySelectorAll(":scope > [inert]")) answered.remove();
  for (const card of cards.values()) {
    const top = topOf(card);
    if (top === card.top) continue;
    card.top = top;
    arm(card, false);
    clearTimeout(card.timer);
    card.timer = window.setTimeout(() => arm(card, true), ARM_MS);
  }
}

const topOf = ({ item }: Card): number => query(item, ".buttons").getBoundingClientRect().top;

function arm({ item }: Card, isArmed: boolean): void {
  for (const button of item.querySelectorAll("button:not([value=deny])")) button.ariaDisabled = String(!isArmed);
}

list.addEventListener("pointerleave", updateLayout);
// The user's own scrolling surprises nobody.
addEventListener("scroll", () => {
  for (const card of cards.values()) card.top = topOf(card);
});
