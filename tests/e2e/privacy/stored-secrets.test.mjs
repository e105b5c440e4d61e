// Against a real gnome-keyring.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startDjango } from "../../support/django.mjs";
import { startRig } from "../../support/index.mjs";
import { setSecret, startKeyring } from "../../support/keyring.mjs";
import { replaceHost } from "../../support/running.mjs";
import { answer, everythingStored } from "../../support/user.mjs";

const PASSWORD = "plum Kettle/41+rivé";
let rig, agent, keyring;

before(async () => {
  rig = await startRig({ browser: false });
  await rig.switchGuardsOff();
  keyring = await startKeyring(rig);
  await rig.startBrowser();
  agent = await rig.agent();
  assert.deepEqual(await setSecret(rig, "office", "127.0.0.1", PASSWORD), { status: 0, stderr: "" });
});
after(() => rig.close());
const FIELD = `<input aria-label=Key oninput="hit(value); echo.textContent = 'Got ' + value"><textarea aria-label=Post></textarea><p id=echo></p>`;
const typeSecret = (tab, secret = "office", target = "text=Key") => tab.call("type_text", { target, secret });

test("an agent signs in to Django's admin with a stored secret, which is in no reply and no file", async () => {
  const django = await startDjango(
    rig,
    `from django.contrib.auth.models import User\nUser.objects.create_superuser("admin", password="${PASSWORD}")`,
  );
  assert.match(await agent.must("status"), /^secret "office" for 127\.0\.0\.1$/m);
  const tab = await agent.open(`${django.origin}/admin/`);
  const fields = [
    { target: "text=Username", value: "admin" },
    { target: "text=Password", secret: "office" },
  ];
  assert.match(await tab.must("fill_form", { fields, submit: "text=Log in" }), /Site administration/);
  assert.deepEqual(await django.query("select last_login is not null from auth_user"), [[1]]);
  assert.doesNotMatch(agent.replies.join("\n") + everythingStored(rig), /Kettle/);
});

test("a secret goes only into a one-line field of its own site, over HTTPS or loopback", async () => {
  await setSecret(rig, "plain", "plain.test", "never sent");
  const frame = rig.site.page(FIELD, { host: "localhost" });
  assert.equal((await typeSecret(await agent.open(`<iframe src="${frame}"></iframe>`))).code, "protected_field");
  assert.match(
    (await typeSecret(await agent.open(FIELD, { host: "plain.test" }), "plain")).text,
    /^protected_field: .*HTTPS/,
  );
  const own = await agent.open(FIELD);
  assert.equal((await typeSecret(own, "office", "text=Post")).code, "protected_field");
  assert.equal((await typeSecret(own, "absent")).code, "bad_request");
  assert.deepEqual(rig.site.hits, []);
});

test("once typed, it is masked where the page echoes it, also by the next host, and its field shows nothing", async () => {
  const tab = await agent.open(FIELD);
  assert.match((await typeSecret(tab)).text, /^\+ Got <redacted:secret>$/m);
  await rig.site.saw(PASSWORD);
  await replaceHost(rig);
  assert.match(await tab.read(), /"Key" filled protected.*Got <redacted:secret>/s);
  assert.equal((await tab.call("wait_for", { text: "Kettle", timeout_ms: 1 })).code, "timeout");
});

test("in manual mode a secret always asks, by its name", async () => {
  const tab = await agent.open(FIELD);
  await rig.set("approvals", "manual");
  await answer(rig, tab.call("hover", { target: "text=Key" }), "approve", "--always");
  await tab.must("hover", { target: "text=Post" });
  assert.equal(
    (await answer(rig, typeSecret(tab), "deny")).request.summary,
    'type the secret "office" into the field "Key"',
  );
  await rig.set("approvals", "auto");
});

test("secrets are listed and removed; with no keyring nothing is stored, and the message says what to do", async () => {
  await rig.must("secret", "remove", "plain");
  assert.equal(await rig.must("secret", "list"), "office\t127.0.0.1");
  await keyring.stop("SIGTERM");
  const { status, stderr } = await setSecret(rig, "late", "a.test", "not kept anywhere");
  assert.equal(status, 1);
  assert.match(stderr, /keyring cannot be used.*gnome-keyring/s);
  assert.doesNotMatch(everythingStored(rig), /not kept anywhere|"late"/);
  assert.equal((await typeSecret(await agent.open(FIELD))).code, "needs_permission");
});
