// "Block this site". Only the host can tell which of the user's entries covers a site, so it is asked.
import { t } from "../shared/messages.ts";
import type { SiteBlock } from "../shared/protocol.gen.ts";
import { oversightOf, type SiteState, type View } from "../shared/view.ts";
import { element, onPress, setText } from "./dom.ts";
import { askAboutSite, sendAction } from "./worker.ts";

let current: { tab: number; origin: string } | undefined;
/** The site and the blocked list that the host was last asked about. */
let asked = "";
let known: SiteState | undefined;

/** Draws the buttons, and answers with what blocks the site. */
export function showBlockSite(view: View, tab: number, origin: string | undefined): SiteBlock | null {
  current = origin && view.link === "up" ? { tab, origin } : undefined;
  const question = current ? `${origin} ${oversightOf(view).blocked_hash}` : "";
  if (current && question !== asked) askAboutSite(tab, current.origin);
  asked = question;
  const state = current && known?.origin === origin ? known : undefined;
  const block = state?.block ?? null;
  element("block").ariaDisabled = String(!state || block !== null);
  if (!block?.is_exact && document.activeElement === element("unblock")) element("block").focus();
  element("unblock").hidden = !block?.is_exact;
  return block;
}

export function takeSiteState(state: SiteState): void {
  if (state.origin !== current?.origin) return;
  known = state;
  if (state.problem) setText("refusal", t(state.block ? "unblockFailed" : "blockFailed", { cause: state.problem }));
}

// Two buttons, the second below the first, so that a double click on the first cannot unblock.
onPress(element("block"), () => current && sendAction({ site: { ...current, block: true } }));
onPress(element("unblock"), () => current && sendAction({ site: { ...current, block: false } }));
