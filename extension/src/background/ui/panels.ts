// The worker's side of the popup, the panel and the badge.
import { messageOf } from "../../shared/commands.ts";
import { oversightOf, PANEL_PORT, type Report, type Wish } from "../../shared/view.ts";
import { keepTrying, notify } from "../host/port.ts";
import { currentView, onViewChange } from "../host/state.ts";
import { onSharesChange, share, sharedTabs, unshare } from "../tabs/shares.ts";
import { showBadge } from "./badge.ts";

const report = (): Report => ({ scene: { view: currentView(), shared: sharedTabs() } });

async function fulfil(wish: Wish): Promise<void> {
  if ("share" in wish) return share(wish.share.tab, wish.share.origin);
  if ("unshare" in wish) return stopSharing(wish.unshare.tab);
  notify(wish);
  if ("exclude" in wish && wish.exclude.on) await unshare(wish.exclude.tab);
}

async function stopSharing(tab: number): Promise<void> {
  await unshare(tab);
  const { only_shared, driven } = oversightOf(currentView());
  if (!only_shared || !driven.some((entry) => entry.tab === tab)) return;
  // The host would notice only at the next call. An exclusion ends the running work and the lease now.
  for (const on of [true, false]) notify({ exclude: { tab, on } });
}

export function servePanels(): void {
  const panels = new Set<chrome.runtime.Port>();
  const tellAll = (): void => {
    for (const panel of panels) panel.postMessage(report());
  };
  // Chrome keeps the badge that a stopped worker left.
  showBadge(currentView());
  onViewChange(showBadge);
  onViewChange(tellAll);
  onSharesChange(tellAll);
  chrome.runtime.onConnect.addListener((port) => {
    // A content script has this extension's id too, but its page's origin. A page must never approve, share or resume.
    if (port.name !== PANEL_PORT || port.sender?.origin !== location.origin) return port.disconnect();
    panels.add(port);
    port.onDisconnect.addListener(() => panels.delete(port));
    port.onMessage.addListener((wish: Wish) => {
      fulfil(wish).catch(
        (error) => panels.has(port) && port.postMessage({ refusal: messageOf(error) } satisfies Report),
      );
    });
    port.postMessage(report());
    // Whoever opens the popup may be about to mend the host.
    keepTrying();
  });
}
