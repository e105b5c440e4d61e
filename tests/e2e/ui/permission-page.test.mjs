// The page that asks for one optional permission, which the app brings up when the user switches a tool on.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { answerPermission, offerPermission, permissionPage } from "../../support/permission.mjs";
import { switchOn } from "../../support/toolbox.mjs";

// Without it Chromium quits with its last window.
const on = useRig({ headed: true, guards: false, flags: ["--keep-alive-for-test"] });

const offers = async () => (await on.rig.browser.pages()).filter(({ url }) => url.includes("permission.html"));

test("the page comes to the front once, says what Downloads is for, and takes a no and then a yes", async () => {
  const { rig, site, agent } = on;
  const { inbox } = await switchOn(rig, "download_file");
  const url = site.route("/report", (_, response) =>
    response.writeHead(200, { "content-disposition": "attachment; filename=report.txt" }).end("Figures"),
  );
  const tab = await agent.open("<p>Reports</p>");

  await offerPermission(rig, "downloads");
  await permissionPage(rig.browser, "downloads").then((page) => page.shows("save files from sites"));
  await rig.browser.openAsUser(site.page("In between"));
  await offerPermission(rig, "downloads");
  assert.deepEqual(
    (await offers()).map(({ url }) => url),
    [await rig.browser.activeUrl()],
  );

  const page = await answerPermission(rig, "downloads", { allow: false });
  await page.shows("Not allowed");
  assert.equal((await tab.call("download_file", { url })).code, "needs_permission");

  await answerPermission(rig, "downloads");
  await page.shows("Allowed. You can close this tab and go back to the Tabrein app");
  assert.equal(await page.control("Allow"), undefined);
  await page.close();
  await tab.must("download_file", { url });
  assert.equal(readFileSync(join(inbox, "report.txt"), "utf8"), "Figures");
});

test("a browser without a window opens one for the page", async () => {
  const { rig } = on;
  for (const { targetId } of await rig.browser.pages()) await rig.browser.closePage(targetId);
  await until(async () => (await rig.browser.inWorker("chrome.windows.getAll()")).length === 0);

  await offerPermission(rig, "bookmarks");

  const page = await permissionPage(rig.browser, "bookmarks");
  await page.shows("use your bookmarks?");
  await until(() => page.evaluate("document.hasFocus()"));
  assert.equal((await offers()).length, 1);
});
