// The wizard's choice of the narrow build.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startDesktop } from "../../support/app/desktop.mjs";
import { installUsersBrowser } from "../../support/app/users-browser.mjs";
import { until } from "../../support/index.mjs";

test("the wizard sets up the narrow build, which connects and is kept out of a page", async (t) => {
  const desktop = await startDesktop();
  const { rig } = desktop;
  t.after(() => rig.close());
  const browser = await installUsersBrowser(desktop);
  const { window } = await desktop.driveApp();
  await window.unfold("Advanced");
  await window.showsChosen("Full extension");

  await window.click("Narrow extension");
  await window.showsChosen("Narrow extension");
  await window.click("Set up Tabrein");
  await browser.opened();
  const folder = await until(() => desktop.clipboard());
  await browser.loadUnpacked(folder);

  await window.shows("The extension is connected");
  assert.doesNotMatch(readFileSync(join(folder, "manifest.json"), "utf8"), /debugger|<all_urls>/);
  assert.match((await (await rig.agent()).open("<p>Private</p>")).opening, /needs_permission/);
  await window.click("Set its limits");
  await window.click("Try it out");
  await window.shows("Click Tabrein’s toolbar button on a tab");
});
