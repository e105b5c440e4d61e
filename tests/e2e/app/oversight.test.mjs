// The user oversees a real agent from the real window: requests, site rules, secrets and the activity log.
import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { startDesktop } from "../../support/app/desktop.mjs";
import { COMPOSER, HOSTILE_WORDS, INVOICES, LETTER, storeRequest } from "../../support/app/requests.mjs";
import { KEYS } from "../../support/app/window.mjs";
import { until } from "../../support/index.mjs";
import { setSecret, startKeyring } from "../../support/keyring.mjs";
import { run } from "../../support/process.mjs";
import { hostsOf, replaceHost } from "../../support/running.mjs";
import { everythingStored, waiting } from "../../support/user.mjs";

const SHOP = `<button onclick="hit('Pay')">Pay</button><button onclick="hit('Wipe')">&lt;i>Wipe&lt;/i></button>`;
const PASSWORD = "plum Kettle/41";

let desktop, rig, agent, window, tray;
before(async () => {
  desktop = await startDesktop();
  ({ rig } = desktop);
  // The host looks for the keyring on the same bus as the app.
  rig.env.DBUS_SESSION_BUS_ADDRESS = desktop.env.DBUS_SESSION_BUS_ADDRESS;
  await rig.startBrowser();
  ({ window, tray } = await desktop.driveApp());
  agent = await rig.agent("scribe");
});
afterEach(async () => {
  if (!existsSync(inHome("bin"))) return;
  for (const { id } of await waiting(rig)) await rig.must("deny", id);
  rmSync(inHome("settings.toml"), { force: true });
  await rig.must("resume");
  rig.site.forget();
  await window.click("Health");
});
after(() => rig?.close());

const inHome = (name) => join(rig.env.TABREIN_HOME, name);
const setting = async (key) => JSON.parse(await rig.must("settings", "get", key));
const settles = (key, value) => until(async () => JSON.stringify(await setting(key)) === JSON.stringify(value));
const pay = (tab) => tab.call("click", { target: "text=Pay" });
const focusIsDescribedBy = () =>
  window.evaluate(() => document.getElementById(document.activeElement.getAttribute("aria-describedby")).textContent);

async function shopThatAsks() {
  await rig.set("guards.ask_before", []);
  const tab = await agent.open(SHOP, { host: "shop.test" });
  await window.click("Actions");
  await window.click("Ask before each write");
  await window.showsChosen("Ask before each write");
  return tab;
}

test("activity starts empty, and then shows each call live, the newest first", async () => {
  await window.click("Activity");
  await window.shows("No agent has done anything yet", "Calls");

  const tab = await agent.open("<p>Dear reader</p>", { host: "log.test" });
  await tab.call("click", { target: "at=99999,1" });

  const shown = await window.shows(/scribe\s+click\s+log\.test\S*\s+no such target.*scribe\s+open_tab.*\sok/s, "Calls");
  assert.doesNotMatch(shown, /Dear reader/);
});

test("a tool that is switched on in the window reaches a connected client, and works in the folder added there", async () => {
  let changes = 0;
  agent.client.setNotificationHandler(ToolListChangedNotificationSchema, () => void changes++);
  const isListed = async () => (await agent.client.listTools()).tools.some(({ name }) => name === "upload_file");
  const tab = await agent.open(`<input type=file aria-label=Attach onchange="files[0].text().then(hit)">`);
  const upload = () => tab.call("upload_file", { target: "text=Attach", paths: ["~/outbox/note.txt"] });
  desktop.write("outbox/note.txt", "Dear reader");
  assert.equal(await isListed(), false);
  assert.equal((await upload()).code, "tool_disabled");
  await window.click("Tools");
  await window.shows(/upload_file\s+Any file in your upload folders/, "Opt-in tools");

  await window.click("upload_file");

  await until(() => changes === 1);
  assert.equal(await isListed(), true);
  for (const [folder, refusal] of [
    ["outbox", "not a whole path"],
    ["~/none", "no such folder"],
    [inHome("state"), "Tabrein's own"],
  ]) {
    await window.type("Folder to upload from", folder + KEYS.enter);
    await window.shows(refusal, "Upload folders");
  }
  await window.type("Folder to upload from", `~/outbox${KEYS.enter}`);
  await settles("files.upload_roots", ["~/outbox"]);
  const uploading = upload();
  await window.click("Requests");
  await window.shows(/upload ".*note\.txt" to the file "Attach"/, "Approval");
  await window.click("Allow once");
  assert.equal((await uploading).failed, false);
  await rig.site.saw("Dear reader");

  await window.click("Tools");
  await window.click("upload_file");
  await until(() => changes === 2);
  assert.equal(await isListed(), false);
});

test("a request shows on any page and in the tray; Allow once lets the click through, and Deny does not", async () => {
  const tab = await shopThatAsks();
  const allowed = pay(tab);

  await window.shows(/scribe asks for approval on shop\.test.*click the button "Pay"/s, "Waiting for you");
  await tray.shows("Waiting for you");
  await tray.showsIcon("waiting");
  await tray.click("Answer 1 request");
  await window.shows('click the button "Pay"', "Approval");
  assert.deepEqual(rig.site.hits, []);
  await window.click("Allow once");

  assert.equal((await allowed).failed, false);
  await rig.site.saw("Pay");
  await tray.shows("No requests");

  const denied = tab.call("click", { target: "text=Wipe" });
  await window.shows('click the button "<i>Wipe</i>"');
  await window.click("Deny");

  assert.equal((await denied).code, "denied");
  assert.deepEqual(rig.site.hits, ["Pay"]);
});

test("when a request goes, no other's Allow moves into its place", async () => {
  const tab = await shopThatAsks();
  const guest = await rig.agent("guest");
  await window.click("Requests");
  const first = pay(tab);
  await window.shows("1 request waiting");
  const second = guest.call("open_tab", { url: rig.site.page("Other") });
  await window.shows("2 requests waiting");
  const places = () =>
    window.evaluate(() =>
      [...document.querySelectorAll(".request .primary")].map((it) => it.getBoundingClientRect().y),
    );
  const before = await places();

  await rig.must("deny", (await waiting(rig))[0].id);

  await window.shows("No longer waiting");
  assert.equal(before.length, 2);
  assert.deepEqual(await places(), before);
  await window.evaluate(() => document.querySelector(".request .primary").click());
  await window.click("Clear answered");
  await until(async () => (await places()).length === 1);
  await window.click("Deny");
  assert.deepEqual([(await first).code, (await second).code], ["denied", "denied"]);
  await guest.close();
});

test("after Always the agent is not asked, until the grant is revoked", async () => {
  const tab = await shopThatAsks();
  const first = pay(tab);
  await window.click("Review 1 request");
  await window.click("Always allow");
  assert.equal((await first).failed, false);
  assert.equal((await pay(tab)).failed, false);

  await window.click("Sites");
  const [grant] = /scribe may .* on shop\.test\S*, until you revoke it/.exec(
    await window.shows("scribe may", "Grants"),
  );
  await window.click(`Revoke: ${grant}`);
  await window.shows("Nothing yet", "Grants");

  const third = pay(tab);
  await window.click("Review 1 request");
  await window.click("Deny");
  assert.equal((await third).code, "denied");
  assert.deepEqual(rig.site.hits, ["Pay", "Pay"]);
});

test("a payment has its reason, the page's words, a picture, its tab, and what each button grants", async () => {
  const url = rig.site.page(INVOICES, { host: "shop.test" });
  const tab = await agent.open(url);
  const paying = tab.call("click", { target: "css=#pay1042" });
  await window.click("Requests");

  await window.shows(/Open invoices.*Harbour Supplies.*120\.00 EUR/s, "The page's own words");
  const [{ reasons, choices }] = await waiting(rig);
  await window.shows(`Why you are asked: ${reasons[0]}`);
  assert.deepEqual(
    await window.evaluate(() => [...document.querySelectorAll(".choice > *")].map((it) => it.textContent)),
    choices.flatMap(({ label, meaning }) => [label, meaning]),
  );
  const isDrawn = () => document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1).data[3];
  await until(() => window.evaluate(isDrawn));
  assert.notEqual(await rig.browser.activeUrl(), url);
  await window.click("Show tab");
  await until(async () => (await rig.browser.activeUrl()) === url);
  await window.click("Deny");
  assert.equal((await paying).code, "denied");
});

test("a long message is there whole, and none of it is in the diagnostics or on the disk", async () => {
  const tab = await agent.open(COMPOSER, { host: "shop.test" });
  const sending = tab.call("click", { target: "text=Send" });
  await window.click("Requests");
  assert.match(await window.shows(LETTER, "Approval"), /Scroll in the box/);

  await window.click("Health");
  await window.click("Copy diagnostics");
  const report = await until(() => desktop.clipboard());
  assert.match(report, /state: Waiting for you/);
  assert.doesNotMatch(report + everythingStored(rig), /Dear Bo|bo@harbour|New message/);
  await rig.must("deny", (await waiting(rig))[0].id);
  assert.equal((await sending).code, "denied");
});

test("a page's words stay text and reorder nothing, and new words get a new place", async () => {
  await window.click("Requests");
  storeRequest(rig, HOSTILE_WORDS);
  await window.shows('click "<i>Pay</i>��"');
  await window.shows(/<i>To<\/i>�\W*<img src=x>�evil�/, "The page's own words");

  storeRequest(rig, { summary: 'click "Erase"' });

  await window.shows(/No longer waiting.*Pay.*Erase/s);
  await window.evaluate(() => document.querySelector(".request .primary").click());
  await window.click("Deny");
  await window.shows("You chose: Deny");
});

test("a host that hangs holds up neither the window nor the tray, and a request goes and returns with its host", async (t) => {
  const ask = () => agent.call("ask_user", { message: "Ready?" });
  const first = ask();
  await window.click("Requests");
  await window.shows("1 request waiting");
  const [host] = hostsOf(rig);
  process.kill(host, "SIGSTOP");
  t.after(() => hostsOf(rig).includes(host) && process.kill(host, "SIGKILL"));

  // By the file, as the command would wait for the host. An app that asked the host would lose the request.
  writeFileSync(inHome("settings.toml"), "writes = false\n");
  await window.showsSwitch("Allow writes", false);
  assert.match(await window.text(), /1 request waiting/);
  await tray.shows("Answer 1 request");

  await replaceHost(rig);
  await window.shows("No longer waiting");
  assert.equal((await first).failed, true);
  const again = ask();
  await window.click("Done");
  assert.equal((await again).failed, false);
});

test("a grant for now is listed with how long it lasts, and can be revoked", async () => {
  const tab = await agent.open(SHOP, { host: "desk.test" });
  await rig.set("sites.mode", "ask");
  const reading = tab.call("read_page");
  await window.click("Review 1 request");
  await window.click("Allow for now");
  assert.equal((await reading).failed, false);
  assert.match(await rig.must("grants"), /^scribe\tdesk\.test\S*\tread pages\tuntil it disconnects$/);

  await window.click("Sites");
  const [grant] = /scribe may .*, until it disconnects/.exec(await window.shows("scribe may", "Grants"));
  await window.click(`Revoke: ${grant}`);
  await window.shows("Nothing yet", "Grants");

  const again = tab.call("read_page");
  await window.click("Review 1 request");
  await window.click("Deny");
  assert.equal((await again).code, "denied");
});

test("each guard has a switch, and so has asking in the agent's own app", async () => {
  const { exempt_sites } = await setting("guards");
  await window.click("Actions");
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
  await window.shows("staging.test", "Sites where these four do not ask");
  await window.click(`Remove ${exempt_sites[0]}`);
  await settles("guards", {
    cross_site: false,
    ask_before: ["delete"],
    exempt_sites: [...exempt_sites.slice(1), "staging.test"],
  });
  assert.equal(await setting("elicitation"), true);
});

test("a question is answered by the keyboard alone, or declined", async () => {
  await window.click("Requests");
  const question = agent.call("ask_user", { message: "Which card?" });
  assert.doesNotMatch(await window.shows("Which card?", "Question"), /Always/);
  await window.type("Your answer", "The blue one");
  await window.press(KEYS.tab, KEYS.tab, KEYS.enter);
  assert.equal((await question).text, 'the user answered "The blue one"');

  const declined = agent.call("ask_user", { message: "Sign in, please" });
  await window.shows("Sign in, please");
  await window.click("Decline");
  assert.equal((await declined).code, "denied");
});

test("a site blocked in the window refuses the next call, and an invalid one is refused beside its field", async () => {
  const tab = await agent.open(SHOP, { host: "bank.test" });
  await window.click("Sites");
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
  const tab = await agent.open(SHOP, { host: "shop.test" });
  await rig.set("sites", { mode: "all", write: ["shop.test"] });
  await window.click("Set-up");
  await window.click("Choose its sites");
  await window.showsChosen("Every site");

  await window.click("No site yet");

  await window.showsChosen("No site yet");
  assert.equal((await tab.call("read_page")).code, "site_blocked");
  await window.click("Sites");
  await window.showsChosen("Only listed sites");
  await window.type("Site to read", `shop.test${KEYS.enter}`);
  await window.shows("shop.test", "May read");
  assert.match(await tab.read(), /Pay/);
  assert.equal((await pay(tab)).failed, true);
  assert.deepEqual(rig.site.hits, []);
});

test("each other control changes its own setting, and protected names that are not offered stay", async () => {
  const defaults = await setting("protected");
  await window.click("Sites");
  await window.type("Site to act on", `shop.test${KEYS.enter}`);
  await settles("sites.write", ["shop.test"]);
  await window.type("Site for passwords", `localhost${KEYS.enter}`);
  await settles("sites.passwords", ["localhost"]);
  await window.click("Only tabs I share");
  await settles("sites.mode", "shared");

  await window.click("Actions");
  await window.click("click");
  await window.click("Typing a secret");
  await settles("protected", [...defaults, "click", "secret"]);
  await until(() => window.evaluate(() => named("click").checked && named("Typing a secret").checked));
  await window.click("click");
  await settles("protected", [...defaults, "secret"]);
  await window.click("Browse without writes");
  await settles("browse_without_writes", true);
  await window.click("Real input events");
  await settles("input", "dom");
  await window.type("Calls a second", `5${KEYS.enter}`);
  await window.type("Tokens in a reply", `12${KEYS.enter}`);
  await window.shows("from 200 to 100000, not 12", "How agents act");
  await window.type("Tokens in a reply", `1200${KEYS.enter}`);
  await settles("limits", { reply_tokens: 1200, calls_per_second: 5 });
});

async function fillInSecret() {
  await window.click("Secrets");
  await window.type("Name", "office");
  await window.type("Its sites", "127.0.0.1, *.office.test");
  await window.type("Value", `${PASSWORD}${KEYS.enter}`);
}

/** The entries of the real keyring that have this name, counted by the keyring itself. */
async function inKeyring(name) {
  const search = "--dest=org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.SearchItems";
  const args = ["--print-reply", ...search.split(" "), `dict:string:string:username,${name}`];
  const { status, stdout } = await run("dbus-send", args, { env: rig.env });
  assert.equal(status, 0);
  return stdout.split("object path").length - 1;
}

test("with no keyring a secret is refused in plain words, and kept nowhere", async () => {
  await fillInSecret();
  await window.shows(/Not stored: the system's keyring cannot be used.*gnome-keyring/s, "Add a secret");
  await window.shows("No secret is stored yet");
  assert.doesNotMatch(everythingStored(rig), /Kettle/);
});

test("a secret added in the window is typed by the agent, shown to nobody, and removed from the keyring", async () => {
  await startKeyring(rig, desktop.env.DBUS_SESSION_BUS_ADDRESS);
  await fillInSecret();
  await window.shows(/office\s+127\.0\.0\.1, \*\.office\.test/, "Stored secrets");
  await until(() => window.evaluate(() => named("Value").value === ""));

  const tab = await agent.open(`<input type=password aria-label=Key oninput="hit(value)">`);
  await tab.must("type_text", { target: "text=Key", secret: "office" });

  await rig.site.saw(PASSWORD);
  assert.doesNotMatch((await window.text()) + agent.replies.join("\n") + everythingStored(rig), /Kettle/);
  assert.equal(await inKeyring("office"), 1);
  await window.click("Remove office");
  await window.shows("No secret is stored yet");
  assert.equal(await inKeyring("office"), 0);
});

test("a purge names the secrets that it cannot reach, and a second one deletes them from the keyring", async () => {
  await window.click("Secrets");
  assert.equal((await setSecret(rig, "mail", "mail.test", PASSWORD)).status, 0);
  await window.shows("mail.test", "Stored secrets");
  const env = { ...rig.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${encodeURIComponent(join(rig.home, "no-bus"))}` };

  const { status, stderr } = await run(rig.binary, ["uninstall", "--purge"], { env });

  assert.equal(status, 1);
  assert.match(stderr, /Cannot delete `mail` from the keyring/);
  assert.equal(await inKeyring("mail"), 1);

  await rig.must("uninstall", "--purge");

  assert.equal(await inKeyring("mail"), 0);
  await window.shows("No secret is stored yet");
});
