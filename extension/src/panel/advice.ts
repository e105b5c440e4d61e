// What to tell the user when the host cannot be reached, or cannot use its settings.
import { type HostState, isHostMissing } from "../shared/view.ts";

export type Advice = { cause: string; step: string; command?: string };

const REPAIR = {
  step: "Press Fix under Health in the app, or run:",
  command: "tabrein doctor --fix",
};

const UNSAVED = "Not saved: this holds only until the browser quits. Check that Tabrein may write its settings file.";

export const problemOf = (host: HostState): string => host.problem ?? (host.unsaved ? UNSAVED : "");

/** Chrome gives no code, but it does not translate these messages. */
export function adviceFor(reason: string): Advice {
  if (isHostMissing(reason)) {
    return {
      cause: "This browser is not set up yet.",
      step: "Follow the set-up in the Tabrein app, or run:",
      command: "tabrein install",
    };
  }
  if (reason.includes("administrator")) {
    return {
      cause: "A policy keeps this browser from starting Tabrein.",
      step: "Ask your administrator to add app.tabrein.host to NativeMessagingAllowlist.",
    };
  }
  if (reason.includes("forbidden")) {
    const cause = "Tabrein is registered for another extension id.";
    // A store's build is the one whose version does not end in a hash. The doctor cannot know its id.
    if (chrome.runtime.getManifest().version.split(".").length === 4) return { cause, ...REPAIR };
    return { cause, step: "To allow this one too, run:", command: `tabrein install --store-id ${chrome.runtime.id}` };
  }
  if (reason.includes("Failed to start")) return { cause: "The browser could not start Tabrein.", ...REPAIR };
  return { cause: "Tabrein’s program has stopped.", ...REPAIR };
}
