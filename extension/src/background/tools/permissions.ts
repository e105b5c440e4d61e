// The optional permissions, which only a click in one of the extension's own pages can ask for.
import { openPanel } from "../../shared/open-panel.ts";
import type { Permission } from "../../shared/protocol.gen.ts";
import { notify } from "../host/port.ts";

const OPTIONAL: Permission[] = ["downloads", "bookmarks", "management"];

for (const change of [chrome.permissions.onAdded, chrome.permissions.onRemoved])
  change.addListener(() => notify({ permissions_changed: {} }));

export async function listPermissions(): Promise<Permission[]> {
  const { permissions = [] } = await chrome.permissions.getAll();
  return OPTIONAL.filter((name) => permissions.includes(name));
}

export async function offerPermission(): Promise<void> {
  await openPanel((await chrome.windows.getLastFocused()).id);
}
