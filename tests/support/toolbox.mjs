// The user's side of the opt-in tools: their switches, their folders and Chrome's own prompts.
import assert from "node:assert/strict";
import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openPanel } from "./extension-page.mjs";
import { hostsOf } from "./running.mjs";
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

/** Loading an extension by a flag lets it read file URLs, which users' extensions may not. */
export async function denyFileUrls({ rig, agent }) {
  const page = await rig.browser.openAsUser("chrome://extensions/");
  const [oldHost] = hostsOf(rig);
  const change = { extensionId: rig.browser.extensionId, fileAccess: false };
  await page.evaluate("chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })");
  await page.evaluate(`chrome.developerPrivate.updateExtensionConfiguration(${JSON.stringify(change)})`);
  // The extension restarts. A question to the worker that is ending would get no answer, so the new host comes first.
  await until(() => hostsOf(rig).some((pid) => pid !== oldHost));
  await until(async () => !(await agent.call("list_tabs")).failed);
  assert.equal(await rig.browser.inWorker("chrome.extension.isAllowedFileSchemeAccess()"), false);
  await page.close();
}

/**
 * Presses a button of an extension page, and then the one in Chrome's dialog that `keys` lead to. The dialog shows only in that
 * it takes the focus, and it takes no yes until the user has had time to read it.
 */
export async function confirmInChrome(rig, panel, button, keys, isDone) {
  const isAsking = () => panel.evaluate("!document.hasFocus()");
  await until(async () => {
    await panel.send("Page.bringToFront");
    return !(await isAsking());
  });
  await panel.click(button);
  await until(async () => (await isAsking()) || isDone());
  if (await isDone()) return;
  await rig.xdotool("sleep", "0.7", ...keys.flatMap((key) => ["key", key]));
  await until(async () => {
    if (await isAsking()) await rig.xdotool("key", "space", "sleep", "0.6");
    return isDone();
  });
}

export function allow(rig, panel, permission) {
  const title = TITLES[permission];
  return confirmInChrome(rig, panel, `Allow: ${title}`, ["Tab"], () => panel.control(`Take back: ${title}`));
}

/** By the panel's buttons and Chrome's prompt, in a headed rig. Resolves to the panel. */
export async function grant(rig, ...permissions) {
  const panel = await openPanel(rig.browser);
  for (const permission of permissions) await allow(rig, panel, permission);
  return panel;
}

export async function refuses(call, code, words = /./) {
  const { code: given, text } = await call;
  assert.equal(given, code, text);
  assert.match(text, words);
  return text;
}
