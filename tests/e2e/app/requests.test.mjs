// The user answers a real agent from the real window.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { COMPOSER, HOSTILE_WORDS, INVOICES, LETTER, SHOP, storeRequest } from "../../support/app/requests.mjs";
import { useApp } from "../../support/app/use-app.mjs";
import { KEYS } from "../../support/app/window.mjs";
import { until } from "../../support/index.mjs";
import { hostsOf, replaceHost } from "../../support/running.mjs";
import { everythingStored, waiting } from "../../support/user.mjs";

const on = useApp();

const pay = (tab) => tab.call("click", { target: "text=Pay" });

async function shopThatAsks() {
  const { agent, rig, window } = on;
  await rig.set("guards.ask_before", []);
  const tab = await agent.open(SHOP, { host: "shop.test" });
  await window.click("Rules");
  await window.click("Before every change");
  await window.showsChosen("Before every change");
  return tab;
}

test("a request shows on any page and in the tray; Allow once lets the click through, and Deny does not", async () => {
  const { rig, tray, window } = on;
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
  const { rig, window } = on;
  const tab = await shopThatAsks();
  const guest = await rig.agent("guest");
  const first = pay(tab);
  await window.click("Review 1 request");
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
  const { rig, window } = on;
  const tab = await shopThatAsks();
  const first = pay(tab);
  await window.click("Review 1 request");
  await window.click("Always allow");
  assert.equal((await first).failed, false);
  assert.equal((await pay(tab)).failed, false);

  await window.click("Agents");
  await window.click("scribe");
  const [grant] = /On shop\.test\S*, it may .*, until you revoke it/.exec(
    await window.shows("it may", "What you have allowed it"),
  );
  await window.click(`Revoke: ${grant}`);
  await window.shows("Nothing yet", "What you have allowed it");

  const third = pay(tab);
  await window.click("Review 1 request");
  await window.click("Deny");
  assert.equal((await third).code, "denied");
  assert.deepEqual(rig.site.hits, ["Pay", "Pay"]);
});

test("a payment has its reason, the page's words, a picture, its tab, and what each button grants", async () => {
  const { agent, rig, window } = on;
  const url = rig.site.page(INVOICES, { host: "shop.test" });
  const tab = await agent.open(url);
  const paying = tab.call("click", { target: "css=#pay1042" });
  await window.click("Review 1 request");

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
  const { agent, desktop, rig, window } = on;
  const tab = await agent.open(COMPOSER, { host: "shop.test" });
  const sending = tab.call("click", { target: "text=Send" });
  await window.click("Review 1 request");
  assert.match(await window.shows(LETTER, "Approval"), /Scroll in the box/);

  await window.click("Health");
  await window.click("Copy a report");
  const report = await until(() => desktop.clipboard());
  assert.match(report, /state: Waiting for you/);
  assert.doesNotMatch(report + everythingStored(rig), /Dear Bo|bo@harbour|New message/);
  await rig.must("deny", (await waiting(rig))[0].id);
  assert.equal((await sending).code, "denied");
});

test("a page's words stay text and reorder nothing, and new words get a new place", async () => {
  const { rig, window } = on;
  storeRequest(rig, HOSTILE_WORDS);
  await window.click("Review 1 request");
  await window.shows('click "<i>Pay</i>��"');
  await window.shows(/<i>To<\/i>�\W*<img src=x>�evil�/, "The page's own words");

  storeRequest(rig, { summary: 'click "Erase"' });

  await window.shows(/No longer waiting.*Pay.*Erase/s);
  await window.evaluate(() => document.querySelector(".request .primary").click());
  await window.click("Deny");
  await window.shows("You chose: Deny");
});

test("a host that hangs holds up neither the window nor the tray, and a request goes and returns with its host", async (t) => {
  const { agent, inHome, rig, tray, window } = on;
  const ask = () => agent.call("ask_user", { message: "Ready?" });
  const first = ask();
  await window.click("Review 1 request");
  await window.shows("1 request waiting");
  const [host] = hostsOf(rig);
  process.kill(host, "SIGSTOP");
  t.after(() => hostsOf(rig).includes(host) && process.kill(host, "SIGKILL"));

  // By the file, as the command would wait for the host. An app that asked the host would lose the request.
  writeFileSync(inHome("settings.toml"), "writes = false\n");
  await window.showsSwitch("Allow changes", false);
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
  const { agent, rig, window } = on;
  const tab = await agent.open(SHOP, { host: "desk.test" });
  await rig.set("sites.mode", "ask");
  const reading = tab.call("read_page");
  await window.click("Review 1 request");
  await window.click("Allow for now");
  assert.equal((await reading).failed, false);
  assert.match(await rig.must("grants"), /^scribe\tdesk\.test\S*\tread pages\tuntil it disconnects$/);

  await window.click("Agents");
  await window.click("scribe");
  const [grant] = /On desk.*, until it disconnects/.exec(await window.shows("it may", "What you have allowed it"));
  await window.click(`Revoke: ${grant}`);
  await window.shows("Nothing yet", "What you have allowed it");

  const again = tab.call("read_page");
  await window.click("Review 1 request");
  await window.click("Deny");
  assert.equal((await again).code, "denied");
});

test("a question is answered by the keyboard alone, or declined", async () => {
  const { agent, window } = on;
  const question = agent.call("ask_user", { message: "Which card?" });
  await window.click("Review 1 request");
  assert.doesNotMatch(await window.shows("Which card?", "Question"), /Always/);
  await window.type("Your answer", "The blue one");
  await window.press(KEYS.tab, KEYS.tab, KEYS.enter);
  assert.equal((await question).text, 'the user answered "The blue one"');

  const declined = agent.call("ask_user", { message: "Sign in, please" });
  await window.shows("Sign in, please");
  await window.click("Decline");
  assert.equal((await declined).code, "denied");
});
