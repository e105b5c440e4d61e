// Other extensions. The API exists only once the user has granted its permission in the panel.
import { t } from "../../shared/messages.ts";
import type { Installed, WorkerCommands } from "../../shared/protocol.gen.ts";
import { REMOVAL, type Removal } from "../../shared/view.ts";
import { announce } from "../ui/notifications.ts";

export async function findExtensions({ name }: WorkerCommands["FindExtensions"]["params"]): Promise<Installed[]> {
  return (await chrome.management.getAll())
    .filter((found) => found.name === name)
    .map(({ id, version, enabled, mayDisable, installType }) => ({
      id,
      version,
      enabled,
      managed: !mayDisable || installType === "admin",
      own: id === chrome.runtime.id,
    }));
}

/** Chrome shows its confirmation only in answer to a click, so the panel offers a button for it. */
export async function offerRemoval(removal: WorkerCommands["OfferRemoval"]["params"]): Promise<void> {
  await chrome.storage.session.set({ [REMOVAL + removal.id]: removal satisfies Removal });
  await announce({ text: t("suggestsRemovingNotice", { agent: removal.agent }) }).catch(() => {});
}
