import type { Handlers } from "../../shared/commands.ts";
import type { ScriptCommands } from "../../shared/protocol.gen.ts";
import { takeCopied, watchClipboard } from "../act/edit/clipboard.ts";
import { nextChange, waitForIdle } from "../settle/idle.ts";
import { isUserTyping } from "../settle/user.ts";
import { unwatch, watch } from "../settle/watch.ts";

export const settleCommands = {
  Watch: (params) => {
    const hasProbe = watch(params);
    watchClipboard();
    return hasProbe;
  },
  Unwatch: unwatch,
  WaitForIdle: async () => ({ ...(await waitForIdle()), copied: takeCopied() }),
  NextChange: nextChange,
  IsUserTyping: isUserTyping,
} satisfies Partial<Handlers<ScriptCommands>>;
