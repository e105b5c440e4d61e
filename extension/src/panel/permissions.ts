// The optional permissions, and the extensions that an agent suggests removing. Chrome allows both only on a click.
import { OPTIONAL_PERMISSIONS } from "../shared/access.ts";
import { messageOf } from "../shared/commands.ts";
import { t } from "../shared/messages.ts";
import type { Permission } from "../shared/protocol.gen.ts";
import { REMOVAL, type Removal } from "../shared/view.ts";
import { element, fromTemplate, onPress, passFocusOn, query, setText } from "./dom.ts";
import { setSentence } from "./translate.ts";

function permissionRow(name: Permission): HTMLElement {
  const title = t(`permission_${name}`);
  const row = fromTemplate("permission");
  const [button, wanted] = [query(row, "button"), { permissions: [name] }];
  let isGranted = false;
  const show = async (): Promise<void> => {
    isGranted = await chrome.permissions.contains(wanted);
    const label = t(isGranted ? "takeBack" : "allow");
    setText(query(row, ".name"), t("labelled", { label: title, name: t(isGranted ? "allowed" : "notAllowed") }));
    setText(button, label);
    button.ariaLabel = t("labelled", { label, name: title });
  };
  setText(query(row, ".hint"), t(`purpose_${name}`));
  onPress(button, () => {
    setText("permission-problem", "");
    chrome.permissions[isGranted ? "remove" : "request"](wanted).catch((error) =>
      setText("permission-problem", t("browserRefused", { cause: messageOf(error) })),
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
  setSentence(query(card, ".who"), "suggestsRemoving", { agent });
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
  element("permissions").append(...OPTIONAL_PERMISSIONS.map(permissionRow));
  chrome.storage.session.onChanged.addListener((changes) => {
    if (Object.keys(changes).some((key) => key.startsWith(REMOVAL))) void showRemovals();
  });
  void showRemovals();
}
