// What the peers share: a home of their own, and the Chromium and flags that Tabrein's rig uses.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { FLAGS } from "../../support/browser.mjs";
import { isBrowser, withDescendants } from "../processes.mjs";

export const installed = (path) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));
export const versionOf = (name) => JSON.parse(readFileSync(installed(`${name}/package.json`), "utf8")).version;
export const withoutBrowser = (pid) => withDescendants(pid).filter((own) => !isBrowser(own));

export function homeFor(rig, name) {
  const home = join(rig.home, name);
  mkdirSync(home);
  const chromium = join(home, "browser");
  const flags = FLAGS.filter((flag) => !flag.startsWith("--remote-debugging")).map((flag) => `'${flag}'`);
  writeFileSync(chromium, `#!/bin/sh\nexec chromium ${flags.join(" ")} "$@"\n`, { mode: 0o755 });
  return { home, chromium, env: { ...rig.env, HOME: home, NO_UPDATE_NOTIFIER: "1" } };
}

/** The controls of a tree in which a line reads `- role "name" [ref=e1]`. */
export function controlsOfTree(text) {
  const lines = text.matchAll(/- '?(\w+)(?: "((?:\\.|[^"\\])*)")?[^\n]*?\bref=(\w+)/g);
  return [...lines].map(([, role, name = "", ref]) => ({ role, name, ref }));
}
