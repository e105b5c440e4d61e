// The worker: it carries out the host's commands, and decides nothing.
import "./cdp/no-debugger.ts";
import { type Handlers, run } from "../shared/commands.ts";
import type { WorkerCommands } from "../shared/protocol.gen.ts";
import { answerDialog, attach, detach, detachAll, onUserCancel } from "./cdp/attachment.ts";
import { connect, notify } from "./host/port.ts";
import { keepRevivable } from "./host/restart.ts";
import { onViewChange, showState } from "./host/state.ts";
import { setTimeouts } from "./host/timeouts.ts";
import { keepExclusions } from "./tabs/exclusions.ts";
import { arrange } from "./tabs/groups.ts";
import { sharesLoaded } from "./tabs/shares.ts";
import { begin } from "./tools/activity.ts";
import { input } from "./tools/input.ts";
import { revisit } from "./tools/inspect-and-walk.ts";
import { capture } from "./tools/screenshot.ts";
import { script } from "./tools/script.ts";
import { settle } from "./tools/settle.ts";
import { create, endIfHung, go, inspect, listAll, remove } from "./tools/tabs.ts";
import { toolbox } from "./tools/toolbox.ts";
import { serveIndicators, withoutIndicator } from "./ui/indicator.ts";
import { announce, serveNotifications } from "./ui/notifications.ts";
import { servePanels } from "./ui/panels.ts";

const storageArea = (durable: boolean): chrome.storage.StorageArea => chrome.storage[durable ? "local" : "session"];

const handlers: Handlers<WorkerCommands> = {
  ...toolbox,
  ShowState: async (shown) => {
    showState(shown);
    if (shown.paused) await detachAll();
  },
  SetTimeouts: setTimeouts,
  Announce: announce,
  Load: async ({ key, durable }) => (await storageArea(durable).get<Record<string, string>>(key))[key] ?? null,
  Store: ({ key, durable, value }) => storageArea(durable).set({ [key]: value }),
  LoadAll: async ({ prefix, durable }) => {
    const entries = Object.entries(await storageArea(durable).get<Record<string, string>>(null));
    return entries.filter(([key]) => key.startsWith(prefix)).map(([, value]) => value);
  },
  Reload: () => chrome.runtime.reload(),
  ListAll: listAll,
  ListIds: async () => (await chrome.tabs.query({})).flatMap(({ id }) => id ?? []),
  Arrange: arrange,
  Inspect: inspect,
  InspectAndWalk: revisit,
  Create: create,
  Remove: remove,
  Attach: ({ tab }) => attach(tab),
  Detach: ({ tab }) => detach(tab),
  Script: ({ tab, document, name, params }) => script(tab, document, name, params),
  Begin: begin,
  Settle: settle,
  EndIfHung: endIfHung,
  Go: go,
  Input: input,
  AnswerDialog: answerDialog,
  Capture: (wish) => withoutIndicator(wish.tab, () => capture(wish)),
};

servePanels();
serveNotifications();
serveIndicators();
keepExclusions();
keepRevivable();
// The calls of a host that has gone have no one to answer to, and its leases are over.
onViewChange(({ link }) => link === "down" && void detachAll());
connect((name, params) => sharesLoaded.then(() => run(handlers, name, params)));

onUserCancel(() => notify({ switch: { name: "paused", on: true } }));
chrome.tabs.onRemoved.addListener((tab) => notify({ tab_closed: { tab } }));
chrome.tabs.onReplaced.addListener((added, removed) => notify({ tab_replaced: { old: removed, new: added } }));
