// The optional permissions, and the extensions that an agent suggests removing. Chrome allows both only on a click.
import { messageOf } from "../shared/commands.ts";
import type { Permission } from "../shared/protocol.gen.ts";
import { REMOVAL, type Removal } from "../shared/view.ts";
import { element, fromTemplate, onPress, passFocusOn, query, setText } from "./dom.ts";

const PERMISSIONS: Record<Permission, { title: string; tool: string }> = {
  downloads: { title: "Downloads", tool: "download_file" },
  bookmarks: { title: "Bookmarks", tool: "bookmarks" },
  management: { title: "Other extensions", tool: "extensions" },
};

function permissionRow(name: Permission): HTMLElement {
  const { title, tool } = PERMISSIONS[name];
  const row = fromTemplate("permission");
  const [button, wanted] = [query(row, "button"), { permissions: [name] }];
  let isGranted = false;
  const show = async (): Promise<void> => {
    isGranted = await chrome.permissions.contains(wanted);
    setText(query(row, ".hint"), `${isGranted ? "Allowed" : "Not allowed"}. Needed by ${tool}.`);
    setText(button, isGranted ? "Take back" : "Allow");
    button.ariaLabel = `${button.textContent}: ${title}`;
  };
  setText(query(row, ".name"), title);
  onPress(button, () => {
    setText("permission-problem", "");
    chrome.permissions[isGranted ? "remove" : "request"](wanted).catch((error) =>
      setText("permission-problem", messageOf(error)),
    );
  });
  chrome.permissions.onAdded.addListener(show);
  chrome.permissions.onRemoved.addListener(show);
  void show();
  return row;
}

function removalCard({ id, name, agent }: Removal): HTMLElement {
  const card = fromTemplate("removal");
  card.dataset.id = id;
  setText(query(card, ".agent"), agent);
  setText(query(card, ".summary"), `${name}\n${id}`);
  const forget = (): Promise<void> => chrome.storage.session.remove(REMOVAL + id);
  const remove = async (): Promise<void> => chrome.management.uninstall(id, { showConfirmDialog: true });
  // It also fails when the user says no in Chrome's dialog. Either way the question is settled.
  onPress(query(card, "[value=remove]"), () => remove().then(forget, forget));
  onPress(query(card, "[value=deny]"), forget);
  return card;
}

async function showRemovals(): Promise<void> {
  const stored = Object.entries(await chrome.storage.session.get<Record<string, Removal>>(null));
  const removals = stored.flatMap(([key, removal]) => (key.startsWith(REMOVAL) ? [removal] : []));
  const cards = [...element("removals").querySelectorAll("li")];
  for (const card of cards.filter((card) => removals.every(({ id }) => id !== card.dataset.id))) {
    passFocusOn(card);
    card.remove();
  }
  element("removals").append(
    ...removals.filter(({ id }) => cards.every((card) => card.dataset.id !== id)).map(removalCard),
  );
  element("removals-section").hidden = removals.length === 0;
}

export function showPermissions(): void {
  element("permissions").append(...(Object.keys(PERMISSIONS) as Permission[]).map(permissionRow));
  chrome.storage.session.onChanged.addListener((changes) => {
    if (Object.keys(changes).some((key) => key.startsWith(REMOVAL))) void showRemovals();
  });
  void showRemovals();
}
