// The narrow build's part of "This tab": what the browser has granted here, and the button that grants the whole site.
import { IS_NARROW, tryAccess } from "../shared/access.ts";
import { t } from "../shared/messages.ts";
import { webOriginOf } from "../shared/view.ts";
import { element, onPress, setText } from "./dom.ts";
import { siteOf } from "./tabs.ts";

let current: chrome.tabs.Tab | undefined;
let shown: { origins: string[]; isAllowed: boolean } | undefined;

export function showSiteAccess(tab: chrome.tabs.Tab | undefined): void {
  current = tab;
  if (IS_NARROW) void refresh();
}

async function refresh(): Promise<void> {
  const tab = current;
  const origin = webOriginOf(tab?.url);
  if (tab?.id === undefined || !origin) {
    element("access").hidden = true;
    return;
  }
  const origins = [`${origin}/*`];
  const isAllowed = await chrome.permissions.contains({ origins });
  const isLetIn =
    isAllowed ||
    (await tryAccess({ tabId: tab.id }).then(
      () => true,
      () => false,
    ));
  if (tab !== current) return;
  shown = { origins, isAllowed };
  setText("access-status", statusText(siteOf(tab), isAllowed, isLetIn));
  setText("allow-site", t(isAllowed ? "stopAllowingSite" : "allowSite"));
  element("access").hidden = false;
}

function statusText(site: string, isAllowed: boolean, isLetIn: boolean): string {
  if (isAllowed) return t("accessSite", { site });
  return isLetIn ? t("accessTab", { site }) : t("accessNone");
}

if (IS_NARROW) {
  onPress(element("allow-site"), () => {
    if (!shown) return;
    const { origins, isAllowed } = shown;
    // Chrome shows its question only if it is asked before anything is awaited.
    const change = isAllowed ? chrome.permissions.remove({ origins }) : chrome.permissions.request({ origins });
    change.catch((error: Error) => setText("refusal", t("browserRefused", { cause: error.message })));
  });
  chrome.permissions.onAdded.addListener(() => void refresh());
  chrome.permissions.onRemoved.addListener(() => void refresh());
  // The popup, whose opening is the grant, takes the focus from the panel.
  addEventListener("focus", () => void refresh());
}
