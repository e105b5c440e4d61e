// "This tab", in the popup and in the panel: share it, or hide it from agents.
import { oversightOf, type ViewModel, webOriginOf } from "../shared/view.ts";
import { element, onPress, setText } from "./dom.ts";
import { showSiteAccess } from "./site-access.ts";
import { siteOf, titleOf } from "./tabs.ts";
import { sendAction } from "./worker.ts";

let shown = { tab: -1, origin: undefined as string | undefined, isShared: false, isHidden: false };

export function showThisTab(
  { view, shared }: ViewModel,
  current: chrome.tabs.Tab | undefined,
  hideLabel: string,
): void {
  const tab = current?.id ?? -1;
  const { excluded, only_shared } = oversightOf(view);
  if (tab !== shown.tab) setText("refusal", "");
  shown = { tab, origin: webOriginOf(current?.url), isShared: shared.includes(tab), isHidden: excluded.includes(tab) };
  const { origin, isShared, isHidden } = shown;
  setText("tab-title", current ? titleOf(current) : "");
  setText("tab-status", statusText(current ? siteOf(current) : "", only_shared));
  setText("share", isShared ? "Stop sharing" : "Share this tab");
  setText("hide", isHidden ? "Stop hiding" : hideLabel);
  element("share").ariaDisabled = String(!isShared && (isHidden || !origin));
  element("hide").ariaDisabled = String(!current);
  showSiteAccess(current);
}

function statusText(site: string, onlyShared: boolean): string {
  if (shown.isHidden) return "Hidden from agents.";
  if (!shown.origin) return "Only a web page can be shared.";
  if (shown.isShared) return `Shared while it stays on ${site}.`;
  return onlyShared ? "Not shared, so no agent can reach it." : "Your site rules decide what agents may do here.";
}

onPress(element("share"), () => {
  const { tab, origin, isShared } = shown;
  sendAction(isShared ? { unshare: { tab } } : { share: { tab, origin } });
});
onPress(element("hide"), () => sendAction({ exclude: { tab: shown.tab, on: !shown.isHidden } }));
