// The narrow build in a real window. Every grant is the user's own: a key or a click that the browser itself receives.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { attach } from "../../support/extension-page.mjs";
import { startRig, until } from "../../support/index.mjs";

const FORM = `<title>Order</title>
  <form onsubmit="event.preventDefault(); hit(Object.fromEntries(new FormData(this))); this.outerHTML = '<p>Thank you</p>'">
    <label>Name <input name="name"></label>
    <label>Size <select name="size"><option>Small<option>Large</select></label>
    <label><input type="checkbox" name="gift"> Gift wrap</label>
    <button>Order</button>
  </form>`;

let rig, site, agent;
before(async () => {
  rig = await startRig({ headed: true, browser: false });
  ({ site } = rig);
  await rig.must("install", "--narrow", "--user-data-dir", `${rig.home}/profile`);
  // This installs again, without the flag.
  await rig.startBrowser();
  await rig.switchGuardsOff();
  agent = await rig.agent();
});
afterEach(() => site.forget());
after(() => rig?.close());

const isPopup = ({ url }) => url.endsWith("/popup.html");
const popups = async () => (await rig.browser.cdp("Target.getTargets")).targetInfos.filter(isPopup);

/** The toolbar button's shortcut, which the browser takes for a click on it. */
async function pressToolbarButton(page) {
  await until(() => page.evaluate("document.hasFocus()"));
  await rig.xdotool("key", "alt+shift+g");
  return attach(rig.browser, "popup.html");
}

async function closePopup() {
  for (const { targetId } of await popups()) await rig.browser.cdp("Target.closeTarget", { targetId }).catch(() => {});
  await until(async () => (await popups()).length === 0);
}

/** Resolves to whether a site is now allowed. If the keys came too early for the browser's dialog, they denied it. */
async function allowSite(page) {
  const popup = await pressToolbarButton(page);
  await popup.usable("Always allow this site");
  // The dialog closes the popup, which then may never acknowledge the click.
  popup.click("Always allow this site").catch(() => {});
  await until(async () => (await popups()).length === 0);
  // The dialog opens on Deny, and takes no Allow until the user has had time to read it. Nothing shows that from outside.
  await rig.xdotool("sleep", "1", "key", "Tab");
  await until(() => rig.xdotool("key", "space").then(() => page.evaluate("document.hasFocus()")));
  return (await rig.browser.inWorker("chrome.permissions.getAll()")).origins.length > 0;
}

async function usersTab(html, host) {
  const url = site.page(html, { host });
  const page = await rig.browser.openAsUser(url);
  return { page, tab: await agent.userTab(url) };
}

const isKeptOut = async (tab) => assert.equal((await tab.call("read_page")).code, "needs_permission");

test("the browser has given it no debugger and no site, and the doctor is content", async () => {
  const { permissions, origins } = await rig.browser.inWorker("chrome.permissions.getAll()");

  assert.deepEqual({ debugger: permissions.includes("debugger"), origins }, { debugger: false, origins: [] });
  assert.match(await rig.must("doctor"), /the narrow build/);
});

test("a form is out of reach until the user grants its tab, and is then filled in and sent", async () => {
  const other = await usersTab("<p>Same site, other tab</p>", "shop.test");
  const { page, tab } = await usersTab(FORM, "shop.test");
  const order = {
    fields: [
      { target: "text=Name", value: "Zoë" },
      { target: "text=Size", value: "Large" },
      { target: "text=Gift wrap", value: "true" },
    ],
    submit: "css=button",
  };
  assert.match((await tab.call("fill_form", order)).text, /^needs_permission: .*toolbar button/);
  assert.equal((await tab.call("screenshot")).images.length, 0);

  const popup = await pressToolbarButton(page);
  await popup.shows("Your click lets Tabrein into this tab");
  await closePopup();
  const reply = await tab.must("fill_form", order);

  await site.saw({ name: "Zoë", size: "Large", gift: "on" });
  assert.equal(site.hits.length, 1);
  assert.match(reply, /sent as DOM events[\s\S]*Thank you/);
  assert.equal((await tab.call("screenshot")).images.length, 1);
  await until(async () =>
    (await page.evaluate(`getComputedStyle(document.documentElement, "::after").content`)).includes("agent"),
  );
  assert.equal((await tab.call("handle_dialog", { accept: true })).code, "debugger_unavailable");
  await isKeptOut(other.tab);
});

test("a tab's grant lasts through its site, and does not come back with the Back button", async () => {
  const away = site.page("<p>Elsewhere</p>", { host: "away.test" });
  const next = site.page(`<p>Second</p><a href="${away}">Leave</a>`, { host: "trail.test" });
  const { page, tab } = await usersTab(`<a href="${next}">Next</a>`, "trail.test");
  await pressToolbarButton(page);
  await closePopup();

  assert.match(await tab.must("click", { target: "text=Next" }), /Second/);
  assert.match(await tab.must("click", { target: "text=Leave" }), /needs_permission/);
  await page.leaveBy("history.back()");
  await until(() => page.evaluate(`location.href === "${next}"`).catch(() => false));

  await isKeptOut(tab);
});

test("a tab that the agent opens on a site without a grant stays, for the user to grant", async () => {
  const tab = await agent.open("<p>Not yet</p>", { host: "new.test" });

  assert.match(tab.opening, /was not read \(needs_permission: /);
  assert.doesNotMatch(tab.opening, /Not yet/);
  await isKeptOut(tab);
});

test("a site that the user allows is open in every tab, until the user takes that back", async () => {
  const { page } = await usersTab("<p>Inbox</p>", "mail.test");
  await until(() => allowSite(page));

  const tab = await agent.open(`<button onclick="hit('sent')">Send</button>`, { host: "mail.test" });
  await tab.must("click", { target: "text=Send" });
  await site.saw("sent");
  await isKeptOut(await agent.open("<p>Bank</p>", { host: "bank.test" }));

  const again = await pressToolbarButton(page);
  await again.click("Stop allowing this site");
  await again.shows("Always allow this site");
  await closePopup();

  assert.equal((await tab.call("click", { target: "text=Send" })).code, "needs_permission");
  assert.deepEqual(site.hits, ["sent"]);
});

test("--full brings the debugger and every site back", async () => {
  assert.match(await rig.must("install", "--full", "--user-data-dir", rig.browser.profile), /Reload/);
  await rig.browser.stop();
  const browser = await rig.startBrowser();

  assert.ok((await browser.inWorker("chrome.permissions.getAll()")).permissions.includes("debugger"));
  assert.match((await agent.open("<p>Open to all</p>", { host: "bank.test" })).opening, /Open to all/);
});
