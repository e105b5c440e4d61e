// Redaction both ways: what its context marks as a secret is masked, and what only looks like one stays.
// The guard crate's tests/corpus has the many forms of each.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { seeded } from "../../support/random.mjs";
import { switchOn } from "../../support/toolbox.mjs";

const MANUAL = "/usr/share/doc/python3.11/html";
const shared = useRig();
const random = seeded("redaction");
const made = (alphabet) => (length) => Array.from({ length }, () => alphabet[random(alphabet.length)]).join("");
const hex = made("0123456789abcdef");
const mixed = made("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
const pieces = (text, size) => text.match(new RegExp(`.{1,${size}}`, "g"));

async function readEveryWay(tab) {
  const replies = [tab.opening];
  for (const mode of ["outline", "text", "markdown", "html", "links"]) replies.push(await tab.read({ mode }));
  return replies.join("\n");
}

function assertAbsent(text, secrets) {
  for (const secret of secrets) assert.ok(!text.includes(secret), `${secret} is in:\n${text}`);
}

test("a secret is masked by the sentence, heading, column or name that goes with it, and wherever it is repeated", async () => {
  const [token, inField, inColumn, temporary, commit] = [hex(40), hex(32), hex(40), `${mixed(10)}7`, hex(40)];
  const codes = [1, 2, 3].map(() => `${hex(5)}-${hex(4)}1`);
  const tab = await shared.agent.open(`
    <p>Your new token has been generated.
       Copy it now as it will not be shown again.</p><p><code>${token}</code> <button title="${token}">Copy</button></p>
    <h2>Usage</h2><p>tool sync ${token}</p><a href="/feeds/${token}">Feed</a>
    <pre>DB_HOST=db1\nDB_PASS=sunflowerfield\nDB_PORT=5432</pre>
    <p>Your temporary
       password is <b>${temporary}</b>.</p>
    <h2>Your API key</h2><p>Keep it somewhere that nobody else can read, since it gives full access.</p><input readonly value=${inField}>
    <table><tr><th>Name<th>Token<th>Commit<tr><td>ci<td>${inColumn}<td>${commit}</table>
    <h2>Recovery codes</h2><ul>${codes.map((code) => `<li>${code}`).join("")}</ul>`);

  assertAbsent(await readEveryWay(tab), [token, inField, inColumn, temporary, "sunflower", ...codes]);
  const text = await tab.read({ mode: "text" });
  assert.match(text, /^<redacted:api_key> Copy$/m);
  assert.match(text, /^DB_HOST=db1\nDB_PASS=<redacted:password>\nDB_PORT=5432$/m);
  assert.match(text, /^Your temporary password is <redacted:password>\.$/m);
  assert.ok(text.includes(commit), text);
  assert.match(await tab.must("find", { query: token.slice(0, 12) }), /^no match/);
});

test("a token in an address is masked in text, in links, in the tab's line and in the log of requests", async () => {
  const { rig, site, agent } = shared;
  await switchOn(rig, "read_network");
  const [sid, code, reset, invite, session, hook] = [hex(16), mixed(20), hex(40), mixed(24), hex(32), mixed(26)];
  site.route(`/invite/${invite}`, (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<title>Welcome</title>
      <p>GET /api/login?sid=${sid}</p><p>localhost:3000/cb?code=${code}</p><p>PHPSESSID=${session}</p>
      <a href="/reset-password/${reset}">Reset</a> <a href="/cart;jsessionid=${session}">Cart</a>
      <button onclick="fetch('/hooks/${hook}')">Ping</button>`),
  );
  site.route(`/reset-password/${reset}`, (_, response) =>
    response.writeHead(302, { location: site.page("<script>hit('arrived')</script>") }).end(),
  );
  const first = agent.replies.length;
  const tab = await agent.open(site.url(`/invite/${invite}`));

  assert.match(await readEveryWay(tab), /^GET \/api\/login\?sid=<redacted:\w+>\nlocalhost:3000\/cb\?…$/m);
  assert.match(await agent.must("list_tabs", { full_urls: true }), /\/invite\/<redacted:token>/);
  await tab.must("click", { target: "text=Ping" });
  assert.match(await tab.must("read_network"), /^GET \S+\/hooks\/<redacted:token> /m);
  await tab.must("navigate", { url: await tab.ref("link", "Reset") });
  await site.saw("arrived");
  assertAbsent(agent.replies.slice(first).join("\n"), [sid, code, reset, invite, session, hook]);
});

test("a session is masked in a cookie that scripts can read, and in storage, whatever it is called", async () => {
  const { rig, agent } = shared;
  await switchOn(rig, "read_storage");
  await rig.set("protected", []);
  const tab = await agent.open(
    `<script>document.cookie = "PHPSESSID=${hex(26)}"; document.cookie = "shop=${mixed(24)}"; document.cookie = "lang=en";
      localStorage.me = "${mixed(24)}"; localStorage.theme = "dark"</script>`,
    { host: "sessions.test" },
  );
  const values = async (kind) => (await tab.must("read_storage", { kind, values: true })).match(/".*"/g);
  assert.deepEqual(await values("cookies"), [
    '"PHPSESSID" value="<redacted:cookie>"',
    '"lang" value="en"',
    '"shop" value="<redacted:cookie>"',
  ]);
  assert.deepEqual(await values("local"), ['"me" value="<redacted:token>"', '"theme" value="dark"']);
});

test("a key is masked when it is split within a name, over cells, over lines or over boxes", async () => {
  const keys = [1, 2, 3, 4].map(() => pieces(`ghp_${mixed(36)}`, 10));
  const each = (key, start) => key.map((piece) => start + piece);
  const tab = await shared.agent.open(`
    <button>${each(keys[0], "<span style=display:inline-block>").join("</span>")}</span></button>
    <table><tr>${each(keys[1], "<td>").join("")}<td>Active</table>
    <p>${keys[2].join("<br>")}<br>Expires soon</p>
    <div style=display:flex>${each(keys[3], "<div>").join("</div>")}</div></div><p>Done</p>`);

  assertAbsent(await readEveryWay(tab), keys.flat());
  assert.match(await tab.read({ mode: "text" }), /Active.*Expires soon.*Done/s);
});

test("source code, barcodes and IBANs stay whole, and a card does not", async () => {
  const code = [
    "token = process.env.GITHUB_TOKEN",
    `if (pem.startsWith("-----BEGIN ${"PRIVATE"} KEY-----")) parse(pem)`,
    "password = form.get('password1')",
  ].join("\n");
  // Each holds a number that has a card's prefix and length, and passes Luhn's check.
  const numbers = ["4006381333023", "4901234567092", "DE65 4242 4242 4242 4242 00", "AT34 4012 8888 8888 1881"];
  const tab = await shared.agent.open(
    `<pre>${code}</pre>${numbers.map((number) => `<p>${number}</p>`).join("")}<p>Paid with 4012 8888 8888 1881</p>`,
  );
  const text = await tab.read({ mode: "text" });
  assert.ok(text.includes([code, ...numbers, "Paid with <redacted:card>"].join("\n")), text);
});

test("Python's manual has no mask, also where it speaks of secrets and passwords", async (context) => {
  const { rig, site, agent } = shared;
  site.serveFolder("/manual", MANUAL);
  await rig.set("limits.reply_tokens", 100000);
  // docs/redaction.md has the figure for all of it.
  const pages = process.env.WHOLE_MANUAL
    ? readdirSync(MANUAL, { recursive: true }).filter((path) => /^\w[\w-]*\/.*\.html$/.test(path))
    : ["secrets", "getpass", "netrc"].map((name) => `library/${name}.html`);
  const [tab, masked] = [await agent.open("Empty"), []];
  for (const page of pages) {
    await tab.must("navigate", { url: site.url(`/manual/${page}`) });
    const text = String(await tab.readAll({ mode: "text" }));
    assert.match(text, /Python Software Foundation/);
    masked.push(...(text.match(/.*\n.*<redacted:.*/g) ?? []).map((lines) => `${page}: ${lines}`));
  }
  context.diagnostic(`${pages.length} pages`);
  assert.deepEqual(masked, []);
});

test("a postal PIN code and a pass mark take typing, and a card's PIN does not", async () => {
  const tab = await shared.agent.open(`<form onsubmit="hit([...new FormData(this).values()]); return false">
    <label>PIN code <input name=pin autocomplete=postal-code></label><label>Pass mark <input name=pass></label>
    <label>Card PIN <input></label><button>Save</button></form>`);
  const fields = [
    { target: "text=PIN code", value: "560001" },
    { target: "text=Pass mark", value: "40" },
  ];
  await tab.must("fill_form", { fields, submit: "text=Save" });
  await shared.site.saw(["560001", "40"]);
  assert.match(await tab.read(), /"PIN code" value="560001"/);
  assert.equal((await tab.call("type_text", { target: "text=Card PIN", text: "1234" })).code, "protected_field");
});
