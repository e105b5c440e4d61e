// Rules: where agents may go, when they ask, and the extra abilities.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { SHOP } from "../../support/app/requests.mjs";
import { useApp } from "../../support/app/use-app.mjs";
import { KEYS } from "../../support/app/window.mjs";
import { until } from "../../support/index.mjs";
import { answerPermission } from "../../support/permission.mjs";

const on = useApp();

const pay = (tab) => tab.call("click", { target: "text=Pay" });

const focusIsDescribedBy = () =>
  on.window.evaluate(
    () => document.getElementById(document.activeElement.getAttribute("aria-describedby")).textContent,
  );

test("switching uploads on leads through the folder picker, and Health notices when the folder goes", async () => {
  const { agent, desktop, inHome, rig, setting, window } = on;
  let changes = 0;
  agent.client.setNotificationHandler(ToolListChangedNotificationSchema, () => void changes++);
  const tab = await agent.open(`<input type=file aria-label=Attach onchange="files[0].text().then(hit)">`);
  const outbox = join(desktop.write("outbox/note.txt", "Dear reader"), "..");
  const upload = () => tab.call("upload_file", { target: "text=Attach", paths: ["~/outbox/note.txt"] });
  await window.click("Rules");
  await window.shows(/Upload files\s+Attaches files from .*\sRisk: Any file/, "Extra abilities");

  await window.click("Upload files");
  await desktop.answerDialog("may upload from");
  await window.click("Upload files");
  await desktop.answerDialog("may upload from", inHome("state"));
  await window.shows("Tabrein's own", "Extra abilities");
  assert.equal((await upload()).code, "tool_disabled");

  await window.click("Upload files");
  await desktop.answerDialog("may upload from", outbox);

  await window.showsSwitch("Upload files", true);
  await until(() => changes === 1);
  assert.deepEqual(await setting("files.upload_roots"), [outbox]);
  const uploading = upload();
  await window.click("Review 1 request");
  await window.shows(/upload ".*note\.txt" to the .* "Attach"/, "Approval");
  await window.click("Allow once");
  assert.equal((await uploading).failed, false);
  await rig.site.saw("Dear reader");

  await window.click("Health");
  await window.shows("Everything is working.");
  rmSync(outbox, { recursive: true });
  await window.shows(/Upload files.* no folder/, "Problem: Extra abilities");
  await window.click("Go to Rules");
  await window.shows("It cannot work until you choose a folder");
  await window.click("Upload files");
  await until(() => changes === 2);
});

test("switching downloads on leads through the folder picker and the browser's permission, which Health watches", async () => {
  const { agent, desktop, rig, window } = on;
  const inbox = join(desktop.write("inbox/old.txt", ""), "..");
  rig.site.route("/bill", (_, response) =>
    response.writeHead(200, { "content-disposition": "attachment; filename=bill.txt" }).end("Due"),
  );
  const tab = await agent.open("<title>Bills</title><a href=/bill>Bill</a>");
  await window.click("Rules");

  await window.click("Download files");
  await desktop.answerDialog("folder for agents' downloads", inbox);
  await (await answerPermission(rig, "downloads", { allow: false })).close();

  await window.click("Health");
  await window.shows("has not given its permission", "Problem: Extra abilities");
  await window.click("Go to Rules");
  await window.click("Allow in the browser: Download files");
  await answerPermission(rig, "downloads");

  await window.lacks("It cannot work");
  await tab.must("download_file", { target: "text=Bill" });
  assert.equal(readFileSync(join(inbox, "bill.txt"), "utf8"), "Due");
  await window.click("History");
  await window.shows(/Clicked the link "Bill", and saved a file.*Saved as .*bill\.txt/s);
  await window.click("Health");
  await window.shows("Everything is working.");
});

test("each guard has a switch, and so has asking in the agent's own app", async () => {
  const { setting, settles, window } = on;
  const { exempt_sites } = await setting("guards");
  await window.click("Rules");
  await window.unfold("Advanced");
  for (const [name, on] of [
    ["Ask before carrying things between sites", false],
    ["Ask before paying", false],
    ["Ask before sending", false],
    ["Ask before deleting", false],
    ["Ask before giving access", false],
    ["Ask before deleting", true],
    ["Also ask in the agent's own app", true],
  ]) {
    await window.click(name);
    await window.showsSwitch(name, on);
  }
  await window.type("Site that does not ask", `staging.test${KEYS.enter}`);
  await window.shows("staging.test", "Sites where paying, sending, deleting and giving access do not ask");
  await window.click(`Remove ${exempt_sites[0]}`);
  await settles("guards", {
    cross_site: false,
    ask_before: ["delete"],
    exempt_sites: [...exempt_sites.slice(1), "staging.test"],
  });
  assert.equal(await setting("elicitation"), true);
});

test("a site blocked in the window refuses the next call, and an invalid one is refused beside its field", async () => {
  const { agent, rig, setting, settles, window } = on;
  const tab = await agent.open(SHOP, { host: "bank.test" });
  await window.click("Rules");
  await window.type("Site to block", `ftp://bank.test/${KEYS.enter}`);
  await window.shows("Not added", "Blocked");
  assert.match(await focusIsDescribedBy(), /only http and https/);
  assert.deepEqual(await setting("sites.blocked"), []);

  await window.type("Site to block", `https://www.Bank.test/login${KEYS.enter}`);
  await until(() => window.evaluate(() => named("Remove bank.test") !== null));
  assert.equal((await pay(tab)).code, "site_blocked");

  await window.click("Remove bank.test");
  await settles("sites.blocked", []);
  assert.match(await tab.read(), /Pay/);
  assert.deepEqual(rig.site.hits, []);
});

test("the wizard's deny-all preset empties the lists, and a site listed afterwards can only be read", async () => {
  const { agent, rig, window } = on;
  const tab = await agent.open(SHOP, { host: "shop.test" });
  await rig.set("sites", { mode: "all", write: ["shop.test"] });
  await window.click("Settings");
  await window.click("Set-up");
  await window.click("Set its limits");
  await window.showsChosen("Every site");

  await window.click("No site yet");

  await window.showsChosen("No site yet");
  assert.equal((await tab.call("read_page")).code, "site_blocked");
  await window.click("Rules");
  await window.showsChosen("Only listed sites");
  await window.type("Site to read", `shop.test${KEYS.enter}`);
  await window.shows("shop.test", "May read");
  assert.match(await tab.read(), /Pay/);
  assert.equal((await pay(tab)).failed, true);
  assert.deepEqual(rig.site.hits, []);
});

test("each other control changes its own setting, and protected names that are not offered stay", async () => {
  const { setting, settles, window } = on;
  const defaults = await setting("protected");
  await window.click("Rules");
  await window.unfold("Advanced");
  await window.click("Ask me first");
  await window.type("Site to act on", `shop.test${KEYS.enter}`);
  await settles("sites.write", ["shop.test"]);
  await window.type("Site for passwords", `localhost${KEYS.enter}`);
  await settles("sites.passwords", ["localhost"]);
  await window.click("Only tabs I share");
  await settles("sites.mode", "shared");

  await window.click("Click");
  await window.click("Type a secret");
  await settles("protected", [...defaults, "click", "secret"]);
  await until(() => window.evaluate(() => named("Click").checked && named("Type a secret").checked));
  await window.click("Click");
  await settles("protected", [...defaults, "secret"]);
  await window.click("Browse even where it may only read");
  await settles("browse_without_writes", true);
  await window.click("Real clicks and keys");
  await settles("input", "dom");
  await window.type("Steps a second", `5${KEYS.enter}`);
  await window.type("Size of a reply", `12${KEYS.enter}`);
  await window.shows("Not saved: write a number from 200 to 100000", "How agents act");
  await window.type("Size of a reply", `1200${KEYS.enter}`);
  await settles("limits", { reply_tokens: 1200, calls_per_second: 5 });
});
