// The optional permissions, which only a click in one of the extension's own pages can ask for.
import { OPTIONAL_PERMISSIONS } from "../../shared/access.ts";
import { openAsTab } from "../../shared/open-panel.ts";
import type { Permission, WorkerCommands } from "../../shared/protocol.gen.ts";
import { notify } from "../host/port.ts";

for (const change of [chrome.permissions.onAdded, chrome.permissions.onRemoved])
  change.addListener(() => notify({ permissions_changed: {} }));

export async function listPermissions(): Promise<Permission[]> {
  const { permissions = [] } = await chrome.permissions.getAll();
  return OPTIONAL_PERMISSIONS.filter((name) => permissions.includes(name));
}

export async function offerPermission({ name }: WorkerCommands["OfferPermission"]["params"]): Promise<void> {
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => undefined);
  await openAsTab(`permission.html?name=${name}`, window?.id);
}
