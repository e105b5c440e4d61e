// The user's side of the opt-in tools: their switches, their folders and Chrome's own prompts.
import assert from "node:assert/strict";
import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openPanel } from "./extension-page.mjs";
import { run } from "./process.mjs";
import { until } from "./until.mjs";

const TITLES = { downloads: "Downloads", bookmarks: "Bookmarks", management: "Other extensions" };

/** As the settings name them when one is misspelt, so that a new tool is covered unasked. */
export async function optInTools(rig) {
  const { stderr } = await rig.cli("settings", "set", "tools", '["?"]');
  return /the opt-in tools are: ([\w, ]+)/.exec(stderr)[1].split(", ");
}

/** Switches tools on so that they do not ask, and gives each of the two folders, empty. */
export async function switchOn(rig, ...tools) {
  const [outbox, inbox] = ["outbox", "inbox"].map((name) => join(realpathSync(rig.home), name));
  for (const folder of [outbox, inbox]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
  }
  await rig.set("tools", tools);
  await rig.set("protected", []);
  await rig.set("files", { upload_roots: [outbox], download_roots: [inbox] });
  return { outbox, inbox };
}

/** Presses a button of a dialog of Chrome's own until `isDone`. The dialog ignores input for its first moments. */
export function confirmInChrome(rig, keys, isDone) {
  return until(async () => {
    if (await isDone()) return true;
    const { stdout } = await run("xdotool", ["search", "--onlyvisible", "--name", '"Tabrein"|^Remove '], {
      env: rig.env,
    });
    const [dialog] = stdout.split("\n");
    if (dialog)
      await run("xdotool", ["windowactivate", "--sync", dialog, "key", ...keys, "sleep", "0.7"], { env: rig.env });
    return false;
  });
}

/** By the panel's buttons and Chrome's prompt, in a headed rig. Resolves to the panel. */
export async function grant(rig, ...permissions) {
  const panel = await openPanel(rig.browser);
  for (const name of permissions) {
    await panel.click(`Allow: ${TITLES[name]}`);
    await confirmInChrome(rig, ["Tab", "space"], () => panel.control(`Take back: ${TITLES[name]}`));
  }
  return panel;
}

export async function refuses(call, code, words = /./) {
  const { code: given, text } = await call;
  assert.equal(given, code, text);
  assert.match(text, words);
  return text;
}
