// The page script. It is injected only into documents that an agent looks at or loads, and runs in an isolated world.
import { type Handlers, run } from "../shared/commands.ts";
import type { ScriptCommands } from "../shared/protocol.gen.ts";
import { aim, lift } from "./act/aim.ts";
import { choose } from "./act/choose.ts";
import { blur, describe, describeAll, focus } from "./act/fields.ts";
import { endGuard, guard, hovered } from "./act/guard.ts";
import { reveal, scrollBy } from "./act/scroll.ts";
import { synthesize } from "./act/synthesize.ts";
import { catchChooser, dropFiles, filePart, fileTaker, giveFiles, offerFiles, withdrawFiles } from "./act/upload.ts";
import { holder, introduceFrames } from "./dom/frames.ts";
import { measure, under } from "./dom/geometry.ts";
import { forgetLabels } from "./dom/labels.ts";
import { element } from "./dom/nodes.ts";
import { hrefOf } from "./dom/roles.ts";
import { cover, uncover } from "./privacy/cover.ts";
import { protect } from "./privacy/protected-fields.ts";
import { select } from "./read/select.ts";
import { secrecy, timings, webStorage } from "./read/timings.ts";
import { afterWalk, walk } from "./read/walk.ts";
import { isKeyless, nextChange, quiet, unwatch, watch } from "./settle/idle.ts";

const handlers: Handlers<ScriptCommands> = {
  Walk: walk,
  Ping: () => {},
  IntroduceFrames: introduceFrames,
  Holder: holder,
  Select: select,
  Reveal: reveal,
  Under: under,
  Aim: aim,
  AimThroughFrame: lift,
  Guard: guard,
  Hovered: hovered,
  EndGuard: endGuard,
  Watch: watch,
  SawNoKey: isKeyless,
  Unwatch: unwatch,
  WaitForIdle: quiet,
  NextChange: nextChange,
  Describe: describe,
  DescribeAll: describeAll,
  Focus: focus,
  Href: ({ node }) => hrefOf(element(node)) ?? "",
  Protect: ({ node }) => protect(element(node)),
  Blur: blur,
  Choose: choose,
  Synthesize: synthesize,
  ScrollBy: scrollBy,
  Measure: measure,
  Cover: cover,
  Uncover: uncover,
  PrivateValues: secrecy,
  WebStorage: webStorage,
  Time: timings,
  DescribeFileTarget: fileTaker,
  OfferFiles: offerFiles,
  FilePart: filePart,
  CatchChooser: catchChooser,
  GiveFiles: giveFiles,
  DropFiles: dropFiles,
  WithdrawFiles: withdrawFiles,
};

// Two calls may inject at once. A copy left by an earlier load of the extension is no longer alive.
const ALIVE = Symbol.for("tabrein.alive");
const world = globalThis as { [ALIVE]?: () => boolean };
if (!world[ALIVE]?.()) {
  const runtime = chrome.runtime;
  world[ALIVE] = () => Boolean(runtime?.id);
  runtime.onConnect.addListener(serve);
}

function serve(port: chrome.runtime.Port): void {
  let isOpen = true;
  port.onDisconnect.addListener(() => {
    // Read, so that Chrome does not report it in the page's console.
    void chrome.runtime.lastError;
    isOpen = false;
  });
  port.onMessage.addListener(
    async ({ id, name, params }: { id: number; name: keyof ScriptCommands; params: unknown }) => {
      forgetLabels();
      const answer = await run(handlers, name, params);
      try {
        if (isOpen) port.postMessage({ id, ...answer });
      } catch {
        port.postMessage({ id, failure: { other: "an answer of over 64 MiB" } });
      }
      if (name === "Walk") afterWalk();
    },
  );
}
