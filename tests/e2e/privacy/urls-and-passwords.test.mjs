// What is kept from an agent: the query of a URL, and what a password, code or card field holds.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { controlsOf, useRig } from "../../support/index.mjs";

const shared = useRig({ guards: false });
const MODES = ["outline", "controls", "text", "markdown", "html", "links", "frames", "changes"];

/** No reply since `first` and no log file holds any of `secrets`. */
function assertNeverShown(secrets, first) {
  const folder = join(shared.rig.env.TABREIN_HOME, "logs");
  const logs = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  assert.match(logs.join(""), /read_page/, "the calls are logged");
  for (const text of [...shared.agent.replies.slice(first), ...logs]) {
    for (const secret of secrets) assert.ok(!text.includes(secret), `${secret} is in:\n${text}`);
  }
}

test("URLs lose their query and fragment, and a link's ref still leads to the whole address", async () => {
  const { rig, site, agent } = shared;
  const first = agent.replies.length;
  const next = site.page("<script>hit(location.search)</script>");
  // With no title, Chrome titles the tab with its address.
  const url = site.page(
    `<a href="${next}?key=link-secret">Next</a><iframe src="${site.page("In")}?key=frame-secret"></iframe>`,
  );
  await rig.browser.openAsUser(`${url}?session=query-secret#fragment-secret`);
  const tab = await agent.userTab(url);

  assert.ok((await agent.must("list_tabs")).includes(`${url}?…`));
  assert.equal(await agent.must("list_tabs", { query: "query-secret" }), "no tabs");
  for (const mode of MODES) await tab.read({ mode });
  assert.ok((await tab.read({ mode: "links" })).includes(`${next}?…`));
  await tab.must("navigate", { url: await tab.ref("link", "Next") });

  await site.saw("?key=link-secret");
  assertNeverShown(["query-secret", "fragment-secret", "link-secret", "frame-secret"], first);
});

test("full_urls shows the query, unless the user forbids it", async () => {
  const { rig, site, agent } = shared;
  const url = `${site.page(`<title>Search</title><a href="/results?page=2">Next</a>`)}?q=kettles`;
  const tab = await agent.open(url);

  assert.ok((await agent.must("list_tabs", { full_urls: true })).includes(url));
  assert.match(await tab.read({ mode: "links", full_urls: true }), /\/results\?page=2/);

  await rig.set("redaction.allow_full_urls", false);
  assert.equal((await agent.call("list_tabs", { full_urls: true })).code, "denied");
  assert.equal((await tab.call("read_page", { full_urls: true })).code, "denied");

  await rig.set("redaction.urls", false);
  assert.ok((await agent.must("list_tabs")).includes(url));
});

// None of them looks like a secret, so only the kind of field can hide it.
const PROTECTED = { Password: "correct-horse", Code: "493817205", Card: "1234567890123456", CVC: "cvc-731" };
const CHECKOUT = `
  <label>Name <input value="Ada Lovelace"></label>
  <label>Password <input id="password" type="password" value="${PROTECTED.Password}"></label>
  <label>Code <input autocomplete="one-time-code" value="${PROTECTED.Code}"></label>
  <label>Card <input autocomplete="cc-number" value="${PROTECTED.Card}"></label>
  <label>CVC <input autocomplete="billing cc-csc" value="${PROTECTED.CVC}"></label>
  <button onclick="password.type = 'text'; hit(password.type)">Reveal</button>
  <button onclick="hit([...document.querySelectorAll('input')].slice(1).map((input) => input.value))">Send</button>`;

test("password, one-time-code and card values are in no reply and no log, even once revealed", async () => {
  const { site, agent } = shared;
  const first = agent.replies.length;
  const tab = await agent.open(CHECKOUT);
  assert.match(tab.opening, /Ada Lovelace/);
  const readEveryWay = async () => {
    for (const mode of MODES) await tab.read({ mode });
    for (const [name, value] of Object.entries(PROTECTED)) {
      await tab.read({ target: controlsOf(tab.opening).find((control) => control.name === name).ref });
      await tab.must("find", { query: name });
      assert.match(await tab.must("find", { query: value }), /^no match/);
    }
  };

  await readEveryWay();
  await tab.must("click", { target: "text=Reveal" });
  await site.saw("text");
  await readEveryWay();

  assertNeverShown(Object.values(PROTECTED), first);
});

test("such fields take typing only on a site that the user has listed, and never echo it", async () => {
  const { rig, site, agent } = shared;
  const first = agent.replies.length;
  await rig.set("sites.passwords", ["listed.test"]);
  const typed = Object.keys(PROTECTED).map((name) => ({ target: `text=${name}`, value: `typed-into-${name}` }));

  const unlisted = await agent.open(CHECKOUT, { host: "other.test" });
  for (const { target, value } of typed) {
    assert.equal((await unlisted.call("type_text", { target, text: value })).code, "protected_field");
    assert.equal((await unlisted.call("fill_form", { fields: [{ target, value }] })).code, "protected_field");
    assert.equal((await unlisted.call("press_key", { target, key: "7" })).code, "protected_field");
  }
  await unlisted.must("click", { target: "text=Send" });
  await site.saw(Object.values(PROTECTED));

  const listed = await agent.open(CHECKOUT, { host: "listed.test" });
  await listed.must("fill_form", {
    fields: typed.map((field) => ({ ...field, overwrite: true })),
    submit: "text=Send",
  });
  await site.saw(typed.map((field) => field.value));
  await listed.read();

  assertNeverShown(["typed-into-", ...Object.values(PROTECTED)], first);
});
