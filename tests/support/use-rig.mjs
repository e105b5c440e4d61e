import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { startRig } from "./rig.mjs";

/**
 * One rig for the tests of a file or suite. `rig`, `site` and `agent` are filled in before they run. Tests of other
 * things that cross sites or press Pay pass `guards: false`.
 */
export function useRig({ guards = true, ...options } = {}) {
  const shared = { rig: undefined, site: undefined, agent: undefined };
  const openTabs = async () => {
    const { browser } = shared.rig;
    return browser?.isRunning ? (await browser.pages()).map((page) => page.targetId) : [];
  };
  let tabsBefore = [];

  before(async () => {
    shared.rig = await startRig(options);
    shared.site = shared.rig.site;
    shared.agent = await shared.rig.agent();
  });
  beforeEach(async () => {
    tabsBefore = await openTabs();
    if (!guards) await shared.rig.switchGuardsOff();
  });
  afterEach(async () => {
    const { rig, site } = shared;
    const opened = (await openTabs()).filter((id) => !tabsBefore.includes(id));
    await Promise.all(opened.map((id) => rig.browser.closePage(id)));
    rmSync(join(rig.env.TABREIN_HOME, "settings.toml"), { recursive: true, force: true });
    rmSync(join(rig.env.TABREIN_HOME, "state/sessions.json"), { force: true });
    // It returns only when every host has taken in the new file.
    await rig.must("resume");
    site.forget();
  });
  after(() => shared.rig?.close());
  return shared;
}
