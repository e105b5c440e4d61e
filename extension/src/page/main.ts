// The page script. It is injected only into documents that an agent looks at or loads, and runs in an isolated world.
import { type Handlers, run } from "../commands.ts";
import type { ScriptCommands } from "../protocol.gen.ts";
import { aim, lift } from "./aim.ts";
import { choose } from "./choose.ts";
import { cover, uncover } from "./cover.ts";
import { blur, describe, describeAll, focus } from "./fields.ts";
import { holder, introduceFrames } from "./frames.ts";
import { measure, under } from "./geometry.ts";
import { endGuard, guard, hovered } from "./guard.ts";
import { secrecy, timings, webStorage } from "./inspect.ts";
import { forgetLabels } from "./labels.ts";
import { element } from "./nodes.ts";
import { protect } from "./protect.ts";
import { isKeyless, nextChange, quiet, unwatch, watch } from "./quiet.ts";
import { hrefOf } from "./roles.ts";
import { reveal, scrollBy } from "./scroll.ts";
import { select } from "./select.ts";
import { synthesize } from "./synthesize.ts";
import { catchChooser, dropFiles, filePart, fileTaker, giveFiles, offerFiles, withdrawFiles } from "./upload.ts";
import { afterWalk, walk } from "./walk.ts";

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
