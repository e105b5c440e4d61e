// One request in the panel: who asks for what and why, what the page shows, and the buttons.
import { t } from "../shared/messages.ts";
import type { UserRequest } from "../shared/protocol.gen.ts";
import { isQuestion } from "../shared/view.ts";
import { fromTemplate, onPress, query, setText } from "./dom.ts";
import { goToTab } from "./tabs.ts";
import { setSentence } from "./translate.ts";
import { sendAction } from "./worker.ts";

/** Honest prices in Arabic and Hebrew are full of these, so they are left out and not marked. */
const DIRECTION_MARKS = /[\u061c\u200e\u200f\r]/g;
/** What can reorder the text around it, or carry text that nobody sees. */
const STEERING = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

let serial = 0;

const tamed = (text: string): string => text.replace(DIRECTION_MARKS, "").replace(STEERING, "\ufffd");

function setForeign(within: HTMLElement, selector: string, text: string): void {
  setText(query(within, selector), tamed(text));
}

export function cardFor(request: UserRequest): HTMLElement {
  const { agent, site, summary, reasons, page, picture, tab } = request;
  const item = fromTemplate("request");
  const asks = isQuestion(request) ? "needsYou" : "asksApproval";
  if (site) setSentence(query(item, ".who"), `${asks}On`, { agent: tamed(agent), site: tamed(site) });
  else setSentence(query(item, ".who"), asks, { agent: tamed(agent) });
  setForeign(item, ".summary", summary);
  for (const reason of reasons) {
    setForeign(query(item, ".reasons").appendChild(fromTemplate("reason")), "span", reason);
  }
  for (const { label, text } of page) {
    const quote = query(item, ".quotes").appendChild(fromTemplate("quote"));
    setForeign(quote, ".hint", label);
    setForeign(quote, ".text", text);
  }
  query(item, ".from-page").hidden = page.length === 0 && !picture;
  query(item, "canvas").hidden = !picture;

  const words = query(item, ".words");
  words.id = `request-${++serial}`;
  const showTab = query(item, ".show-tab");
  showTab.hidden = tab === null;
  showTab.setAttribute("aria-describedby", words.id);
  if (tab !== null) onPress(showTab, () => goToTab(tab).catch(() => setText(showTab, t("tabClosed"))));
  addChoices(item, request, words.id);
  return item;
}

function addChoices(item: HTMLElement, request: UserRequest, wordsId: string): void {
  const box = query<HTMLTextAreaElement>(item, "textarea");
  box.setAttribute("aria-describedby", wordsId);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    query(item, "[value=once]").click();
  });
  if (!isQuestion(request)) box.remove();

  for (const { verdict, label, meaning } of request.choices) {
    const row = query(item, ".choices").appendChild(fromTemplate("choice"));
    const button = query<HTMLButtonElement>(row, "button");
    button.value = verdict;
    button.classList.toggle("main", verdict === "once");
    button.classList.toggle("stop", verdict === "deny");
    setText(button, label);
    setForeign(row, "p", meaning);
    query(row, "p").id = `${wordsId}-${verdict}`;
    button.setAttribute("aria-describedby", `${wordsId}-${verdict} ${wordsId}`);
    onPress(button, () => {
      const text = (verdict === "once" && box.value.trim().toWellFormed()) || null;
      sendAction({ answer: { id: request.id, verdict, text } });
    });
  }
}

/** Its box has one size whatever is drawn in it, so nothing moves when the picture has been decoded. */
export async function drawPicture(item: HTMLElement, jpeg: string): Promise<void> {
  const bytes = Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
  const canvas = query<HTMLCanvasElement>(item, "canvas");
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
}

/** A system may hide scroll bars, so a box that holds more than it shows says so in words. */
export function markLongBoxes(item: HTMLElement): void {
  for (const note of item.querySelectorAll<HTMLElement>(".more")) {
    const box = note.previousElementSibling;
    note.hidden = !box || box.scrollHeight <= box.clientHeight;
  }
}
