// The tools that reach into the browser's profile, with Chrome's own prompts on a real display.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { openPanel } from "../../support/extension-page.mjs";
import { until, useRig } from "../../support/index.mjs";
import { run } from "../../support/process.mjs";
import { allow, confirmInChrome, grant, refuses, switchOn } from "../../support/toolbox.mjs";

const folder = mkdtempSync(join(tmpdir(), "coupons-"));
writeFileSync(
  join(folder, "manifest.json"),
  JSON.stringify({ manifest_version: 3, name: "Coupon <b>Helper", version: "1.2" }),
);
const shared = useRig({ headed: true, extensions: [folder] });
after(() => rmSync(folder, { recursive: true }));

const inChrome = (expression) => shared.rig.browser.inWorker(expression);
const bar = () =>
  inChrome("chrome.bookmarks.getChildren('1').then((all) => all.map(({ title, url }) => [title, url]))");

test("the browser shows its list of saved logins, and the agent never sees a password", async () => {
  const { rig, site, agent } = shared;
  await switchOn(rig, "password_manager");
  const url = site.page(
    `<form><input aria-label=User autocomplete=username><input type=password aria-label=Password
    oninput="hit(value)"><button>Sign in</button></form>`,
    { host: "localhost" },
  );
  const manager = await rig.browser.openAsUser("chrome://password-manager/");
  const login = { url, username: "ada", password: "plum kettle", note: "", useAccountStore: false };
  await manager.evaluate(`chrome.passwordsPrivate.addPassword(${JSON.stringify(login)})`);
  await until(() => manager.evaluate("chrome.passwordsPrivate.getSavedPasswordList().then((all) => all.length)"));
  const first = agent.replies.length;
  const tab = await agent.open(url);
  await refuses(tab.call("password_manager", { target: "text=Sign in" }), "not_actionable");
  assert.notEqual(await rig.browser.activeUrl(), url);
  // The list is a window of its own.
  const windows = async () =>
    (await run("xdotool", ["search", "--onlyvisible", "--name", ""], { env: rig.env })).stdout.split("\n");
  const before = await windows();

  assert.match(
    await tab.must("password_manager", { target: "text=Password" }),
    /^brought the tab to the front and clicked \[e\d+ password/,
  );

  assert.equal(await rig.browser.activeUrl(), url);
  await until(async () => (await windows()).some((id) => !before.includes(id)));
  await site.saw("plum kettle");
  assert.match(await tab.read(), /password "Password" filled/);
  assert.doesNotMatch(agent.replies.slice(first).join("\n"), /plum/);
});

test("bookmarks and extensions need the permission that the user grants in the panel, and can take back", async () => {
  const { rig, agent } = shared;
  await switchOn(rig, "bookmarks", "extensions");
  const find = () => agent.call("bookmarks", { action: "find", url: "https://a.test/" });
  await refuses(find(), "needs_permission", /Allow beside "Bookmarks"/);
  await refuses(agent.call("extensions", { action: "find", name: "Tabrein" }), "needs_permission");

  const panel = await grant(rig, "bookmarks", "management");
  assert.match((await find()).text, /^no bookmark/);

  await panel.click("Take back: Bookmarks");
  await panel.usable("Allow: Bookmarks");
  await refuses(find(), "needs_permission");
  await allow(rig, panel, "bookmarks");
});

test("a bookmark is saved once on the bar, updated in place and read back", async () => {
  const { rig, agent } = shared;
  await switchOn(rig, "bookmarks");
  const url = "https://docs.test/guide?page=2";
  const call = (action, more) => agent.call("bookmarks", { action, url, ...more });
  await inChrome(`chrome.bookmarks.create({ parentId: "2", title: "Not on the bar", url: "${url}" })`);

  const both = await Promise.all([call("save", { title: "Guide" }), call("save", { title: "Guide" })]);
  assert.deepEqual(both.map(({ text }) => text.split(" ")[0]).sort(), ["saved", "updated"]);
  assert.match(both[0].text, /\nbookmark \d+ "Guide" https:\/\/docs\.test\/guide\?…$/);
  await call("save");
  assert.deepEqual(await bar(), [["Guide", url]]);
  await call("save", { title: "" });
  assert.deepEqual(await bar(), [["", url]]);
  assert.match((await call("find", { url: "https://docs.test/guide" })).text, /^no bookmark/);

  await inChrome(`chrome.bookmarks.create({ parentId: "1", title: "Work" })
    .then(({ id }) => chrome.bookmarks.create({ parentId: id, title: "Twin", url: "${url}" }))`);
  assert.match(
    (await call("save", { title: "One" })).text,
    /^updated the first of 2 duplicates.*"One".*"Twin" \S+ in_folder$/s,
  );
  await refuses(call("save", { url: "https://ada:pw@docs.test/" }), "bad_request", /credentials/);
  await refuses(call("save", { url: "javascript:alert(1)" }), "unsupported_url");
  await rig.set("writes", false);
  assert.match((await call("find")).text, /^2 bookmarks/);
  await refuses(call("save"), "writes_off");
  await rig.set("sites.blocked", ["docs.test"]);
  await refuses(call("find"), "site_blocked");
  assert.equal((await bar()).length, 2);
});

test("an extension is removed only by its id and name, and only through the user's own clicks", async () => {
  const { rig, agent } = shared;
  await switchOn(rig, "extensions");
  const name = "Coupon <b>Helper";
  const call = (action, more) => agent.call("extensions", { action, name, ...more });
  const isGone = async () => (await call("find")).text.startsWith("0 extensions");
  assert.match((await call("find", { name: "Coupon" })).text, /^0 extensions/);
  const [, id] = /^extension ([a-p]{32}) .* version=1\.2 enabled$/m.exec((await call("find")).text);
  const own = rig.browser.extensionId;
  for (const args of [{}, { id: own }, { id, name: "Tabrein" }]) await refuses(call("remove", args), "bad_request");
  await refuses(call("remove", { id: own, name: "Tabrein" }), "denied", /own extension/);

  assert.match((await call("remove", { id })).text, /^pending: /);
  const panel = await openPanel(rig.browser);
  await panel.shows(`agent suggests removing this extension\n\n${name}`);
  await panel.click("Keep it");
  await until(async () => !(await panel.control("Keep it")));
  assert.equal(await isGone(), false);

  await call("remove", { id });
  assert.equal(await isGone(), false);
  await confirmInChrome(rig, panel, "Remove…", [], isGone);
  await until(async () => !(await panel.control("Keep it")));
});
