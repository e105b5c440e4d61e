// The worker's side of the popup and the badge.
import { keepTrying, notify } from "../background/port.ts";
import { currentView, onViewChange } from "../background/state.ts";
import { showBadge } from "./badge.ts";
import { type Flip, PANEL_PORT } from "./view.ts";

export function servePanels(): void {
  const panels = new Set<chrome.runtime.Port>();
  // Chrome keeps the badge that a stopped worker left.
  showBadge(currentView());
  onViewChange((view) => {
    showBadge(view);
    for (const panel of panels) panel.postMessage(view);
  });
  chrome.runtime.onConnect.addListener((port) => {
    // A content script has this extension's id too, but its page's origin. A page must never lift a pause.
    if (port.name !== PANEL_PORT || port.sender?.origin !== location.origin) return port.disconnect();
    panels.add(port);
    port.onDisconnect.addListener(() => panels.delete(port));
    port.onMessage.addListener(({ name, on }: Flip) => notify({ switch: { name, on } }));
    port.postMessage(currentView());
    // Whoever opens the popup may be about to mend the host.
    keepTrying();
  });
}
