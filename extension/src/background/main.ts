// The worker: it carries out the host's commands, and decides nothing.
import "./no-debugger.ts";
import { type Handlers, run } from "../commands.ts";
import { servePanels } from "../panel/serve.ts";
import type { WorkerCommands } from "../protocol.gen.ts";
import { begin } from "./activity.ts";
import { capture } from "./capture.ts";
import { answerDialog, attach, detach, detachAll, onUserCancel } from "./debugger.ts";
import { keepExclusions } from "./exclusions.ts";
import { arrange } from "./groups.ts";
import { serveIndicators, withoutIndicator } from "./indicator.ts";
import { input } from "./input.ts";
import { announce, serveNotifications } from "./notifications.ts";
import { connect, notify } from "./port.ts";
import { revisit } from "./revisit.ts";
import { keepRevivable } from "./revival.ts";
import { script } from "./script.ts";
import { settle } from "./settle.ts";
import { sharesLoaded } from "./shares.ts";
import { onViewChange, showState } from "./state.ts";
import { create, endIfHung, go, inspect, listAll, remove } from "./tabs.ts";
import { setTimeouts } from "./timeouts.ts";
import { toolbox } from "./toolbox.ts";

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
