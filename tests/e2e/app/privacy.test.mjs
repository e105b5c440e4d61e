// Privacy: what is masked, and secrets.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { useApp } from "../../support/app/use-app.mjs";
import { KEYS } from "../../support/app/window.mjs";
import { until } from "../../support/index.mjs";
import { setSecret, startKeyring } from "../../support/keyring.mjs";
import { run } from "../../support/process.mjs";
import { everythingStored } from "../../support/user.mjs";

const on = useApp();

const PASSWORD = "plum Kettle/41";

test("a redaction toggle changes the agent's next reply, and the preview", async () => {
  const { agent, window } = on;
  const tab = await agent.open("<p>Write to grace@example.com</p>");
  assert.match(await tab.read(), /grace@example\.com/);
  await window.click("Privacy");
  await window.type("Text to try", "ask <i>alan@example.com</i>");
  await window.shows("ask <i>alan@example.com</i>", "What an agent gets");

  await window.click("Mask email addresses");

  await window.showsSwitch("Mask email addresses", true);
  assert.match(await tab.read(), /Write to <redacted:email>/);
  await window.shows("ask <i><redacted:email></i>", "What an agent gets");
});

test("a name and a phone number are masked as they are typed, in any case and spelling", async () => {
  const { agent, window } = on;
  const tab = await agent.open("<p>PROJECT falcon (a.k.a. X), ring 415.555.0100 now</p>");
  await window.click("Privacy");

  for (const entry of ["Project Falcon", "(415) 555-0100"]) {
    await window.type("Word or number to mask", entry + KEYS.enter);
    await window.shows(entry, "Your own words");
  }

  assert.match(await tab.read(), /<redacted:\w+> \(a\.k\.a\. X\), ring <redacted:\w+> now/);
  await window.type("Word or number to mask", `project FALCON${KEYS.enter}`);
  await window.shows("in the list already", "Your own words");
  await window.click("Remove Project Falcon");
  await window.lacks("Falcon", "Your own words");
  assert.match(await tab.read(), /PROJECT falcon/);
});

test("an invalid pattern is refused beside its field, and a valid one is applied until it is removed", async () => {
  const { agent, setting, window } = on;
  const tab = await agent.open("<p>Badge EMP-204817</p>");
  await window.click("Privacy");
  await window.unfold("Advanced");

  await window.type("New pattern", `EMP-(${KEYS.enter}`);

  await window.shows("unclosed group", "Your patterns");
  const description = () =>
    document.getElementById(document.activeElement.getAttribute("aria-describedby")).textContent;
  assert.match(await window.evaluate(description), /not a valid regular expression/);
  assert.deepEqual(await setting("redaction.patterns"), []);

  await window.type("New pattern", `EMP-[0-9]+${KEYS.enter}`);
  await window.shows("EMP-[0-9]+", "Your patterns");
  assert.match(await tab.read(), /Badge <redacted:pattern>/);

  await window.click("Remove EMP-[0-9]+");
  await window.lacks("EMP-[0-9]+", "Your patterns");
  assert.match(await tab.read(), /Badge EMP-204817/);
});

async function fillInSecret() {
  const { window } = on;
  await window.click("Privacy");
  await window.unfold("Add a secret");
  await window.type("Name", "office");
  await window.type("Its sites", "127.0.0.1, *.office.test");
  await window.type("Value", `${PASSWORD}${KEYS.enter}`);
}

/** The entries of the real keyring that have this name, counted by the keyring itself. */
async function inKeyring(name) {
  const { rig } = on;
  const search = "--dest=org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.SearchItems";
  const args = ["--print-reply", ...search.split(" "), `dict:string:string:username,${name}`];
  const { status, stdout } = await run("dbus-send", args, { env: rig.env });
  assert.equal(status, 0);
  return stdout.split("object path").length - 1;
}

test("with no keyring a secret is refused in plain words, and kept nowhere", async () => {
  const { rig, window } = on;
  await fillInSecret();
  await window.shows(/Not stored: the system's keyring cannot be used.*gnome-keyring/s);
  assert.doesNotMatch(everythingStored(rig), /Kettle/);
});

test("a secret added in the window is typed by the agent, shown to nobody, and removed once the user has confirmed that", async () => {
  const { agent, desktop, rig, window } = on;
  await startKeyring(rig, desktop.env.DBUS_SESSION_BUS_ADDRESS);
  await fillInSecret();
  await window.shows(/office\s+127\.0\.0\.1, \*\.office\.test/, "Stored secrets");
  await until(() => window.evaluate(() => named("Value").value === ""));

  const tab = await agent.open(`<input type=password aria-label=Key oninput="hit(value)">`);
  await tab.must("type_text", { target: "text=Key", secret: "office" });

  await rig.site.saw(PASSWORD);
  assert.doesNotMatch((await window.text()) + agent.replies.join("\n") + everythingStored(rig), /Kettle/);
  assert.equal(await inKeyring("office"), 1);
  await window.click("History");
  assert.doesNotMatch(await window.shows(/Typed into the field "Key".*Used the secret office/s), /Kettle/);

  await window.click("Privacy");
  await window.click("Remove office");
  await window.shows("Remove office?");
  await window.click("Cancel");
  assert.equal(await inKeyring("office"), 1);
  await window.click("Remove office");
  await window.click("Remove");
  await window.lacks("office");
  assert.equal(await inKeyring("office"), 0);
});

test("a purge names the secrets that it cannot reach, and a second one deletes them from the keyring", async () => {
  const { rig, window } = on;
  await window.click("Privacy");
  assert.equal((await setSecret(rig, "mail", "mail.test", PASSWORD)).status, 0);
  await window.shows("mail.test", "Stored secrets");
  const env = { ...rig.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${encodeURIComponent(join(rig.home, "no-bus"))}` };

  const { status, stderr } = await run(rig.binary, ["uninstall", "--purge"], { env });

  assert.equal(status, 1);
  assert.match(stderr, /Cannot delete `mail` from the keyring/);
  assert.equal(await inKeyring("mail"), 1);

  await rig.must("uninstall", "--purge");

  assert.equal(await inKeyring("mail"), 0);
  await window.lacks("mail.test");
});
