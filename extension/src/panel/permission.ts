// The page that asks for one optional permission, after the user has switched its tool on in the app.
import { OPTIONAL_PERMISSIONS } from "../shared/access.ts";
import { messageOf } from "../shared/commands.ts";
import { t } from "../shared/messages.ts";
import type { Permission } from "../shared/protocol.gen.ts";
import { element, onPress, setText } from "./dom.ts";
import { translatePage } from "./translate.ts";

function offer(name: Permission): void {
  const wanted = { permissions: [name] };
  const show = async (refusal = ""): Promise<void> => {
    const isGranted = await chrome.permissions.contains(wanted);
    if (isGranted && document.activeElement === element("allow")) element("outcome").focus();
    element("ask").hidden = isGranted;
    setText("outcome", isGranted ? t("offerAllowed") : refusal);
  };
  document.title = t("labelled", { label: "Tabrein", name: t(`permission_${name}`) });
  setText("offer", t(`offer_${name}`));
  setText("purpose", t(`purpose_${name}`));
  onPress(element("allow"), () => {
    setText("outcome", "");
    chrome.permissions.request(wanted).then(
      () => show(t("offerRefused")),
      (error) => show(t("browserRefused", { cause: messageOf(error) })),
    );
  });
  chrome.permissions.onAdded.addListener(() => void show());
  chrome.permissions.onRemoved.addListener(() => void show());
  void show();
}

translatePage();
const name = OPTIONAL_PERMISSIONS.find((known) => known === new URLSearchParams(location.search).get("name"));
if (name) offer(name);
else window.close();
