// What to tell the user when the host cannot be reached, or cannot use its settings.
import { t } from "../shared/messages.ts";
import { type HostState, isHostMissing } from "../shared/view.ts";

export type Advice = { cause: string; step: string; command?: string };

const REPAIR = { step: t("stepRepair"), command: "tabrein doctor --fix" };

export const problemOf = (host: HostState): string => host.problem ?? (host.unsaved ? t("stopNotSaved") : "");

/** Chrome gives no code, but it does not translate these messages. */
export function adviceFor(reason: string): Advice {
  if (isHostMissing(reason)) return { cause: t("causeNotSetUp"), step: t("stepSetUp"), command: "tabrein install" };
  if (reason.includes("administrator")) return { cause: t("causePolicy"), step: t("stepPolicy") };
  if (reason.includes("forbidden")) {
    const cause = t("causeOtherCopy");
    // A store's build is the one whose version does not end in a hash. The doctor cannot know its id.
    if (chrome.runtime.getManifest().version.split(".").length === 4) return { cause, ...REPAIR };
    return { cause, step: t("stepAllowCopy"), command: `tabrein install --store-id ${chrome.runtime.id}` };
  }
  return { cause: t(reason.includes("Failed to start") ? "causeNotStarted" : "causeStopped"), ...REPAIR };
}
