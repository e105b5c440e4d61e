// History: what agents did, in sentences.
import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { INVOICES, SHOP } from "../../support/app/requests.mjs";
import { useApp } from "../../support/app/use-app.mjs";
import { KEYS } from "../../support/app/window.mjs";
import { until } from "../../support/index.mjs";
import { run } from "../../support/process.mjs";
import { replaceHost } from "../../support/running.mjs";
import { answer, everythingStored } from "../../support/user.mjs";

const on = useApp();

const keptFiles = () =>
  existsSync(on.inHome("state/history")) ? readdirSync(on.inHome("state/history"), { recursive: true }) : [];
const sentences = () =>
  on.window.evaluate(() => [...document.querySelectorAll(".step > div > p:first-child")].map((it) => it.textContent));
const listed = (...patterns) =>
  until(async () => {
    const all = await sentences();
    return all.length === patterns.length && patterns.every((pattern, index) => pattern.test(all[index]));
  });

async function clear() {
  const { window } = on;
  await window.click("History");
  await window.click("Clear…");
  await window.click("Clear");
  await window.shows("No agent has done anything yet", "Steps");
}

test("a job reads as sentences, live, with the row that was paid and the user's yes, and none of it is on disk", async () => {
  const { agent, rig, window } = on;
  await window.click("History");
  await window.shows("No agent has done anything yet", "Steps");
  const tab = await agent.open(
    `${INVOICES}<label>Note <input></label> <p>Card 4242 4242 4242 4242 <button>Keep</button>`,
    { host: "billing.test" },
  );
  await tab.read();
  await tab.must("type_text", { target: "text=Note", text: "for Grace" });
  await answer(rig, tab.call("click", { target: "css=#pay1042" }));

  await listed(
    /^Clicked the button "Pay" in the row "Invoice 1042 · Harbour Supplies · 120\.00 EUR"$/,
    /^Typed into the field "Note"$/,
    /^Read "Open invoices"$/,
    /^Opened http:\/\/billing\.test\S+ in a new tab$/,
  );
  assert.match(
    await window.text("scribe"),
    /4 steps.*billing\.test\S* · Open invoices\s+Amount on the page: 120\.00 EUR\s+You allowed it/s,
  );
  assert.doesNotMatch(await window.text(), /Grace/);
  assert.doesNotMatch(everythingStored(rig), /Harbour|Open invoices|Grace/);
  assert.deepEqual(keptFiles(), []);
});

test("what replies mask is masked here too, and nothing that an agent tried to type or run is shown", async () => {
  const { agent, rig, window } = on;
  await clear();
  await rig.set("tools", ["run_javascript"]);
  await rig.set("protected", []);
  const card = "4242 4242 4242 4242";
  const row = (name) => `<tr><td>${name}<td>${card}<td><button id=${name}>Keep</button>`;
  const url = rig.site.page(
    `<title>Card ${card}</title><table>${row("ada")}${row("bo")}</table><input type=password aria-label=Key>`,
  );
  const tab = await agent.open(`${url}?token=hunter2`);

  await tab.must("click", { target: "css=#bo" });
  await tab.call("type_text", { target: "text=Key", text: "hunter2" });
  await tab.call("press_key", { target: "text=Key", key: "Shift+z" });
  await tab.call("run_javascript", { code: "throw 'hunter2'" });

  await listed(
    /^Tried to run code in a page$/,
    /^Tried to press a key on/,
    /^Tried to type some text into the field "Key"$/,
    /row "bo · <redacted:card>"$/,
    /^Opened/,
  );
  assert.doesNotMatch(await window.shows("Refused: a password or card field"), /hunter2|4242/);
});

test("refused calls are there with their site, and the filters and the search find them", async (t) => {
  const { agent, rig, window } = on;
  await clear();
  const guest = await rig.agent("guest");
  t.after(() => guest.close());
  await rig.switchGuardsOff();
  const tab = await agent.open(`<title>Shop</title>${SHOP}`, { host: "shop.test" });
  await guest.must("list_tabs");
  await rig.set("sites.blocked", ["bank.test"]);
  await guest.call("open_tab", { url: rig.site.page("", { host: "bank.test" }) });
  await rig.set("writes", false);
  await tab.call("click", { target: "text=Pay" });
  await rig.must("pause");
  await tab.call("read_page");

  await window.shows(
    /Tried to read a page\s+shop\.test\S* · Shop\s+Refused: paused.*Tried to click "Pay"\s+shop\.test.*Refused: changes are not allowed/s,
    "scribe",
  );
  await window.shows(/Tried to open \S+ in a new tab\s+bank\.test\S*\s+Refused: site not allowed/, "guest");
  assert.match(await rig.must("activity"), /click\sshop\.test\S*\swrites_off/);

  await window.choose("Which steps", "Refused");
  await listed(/read/, /click/, /open/);
  await window.choose("Which agent", "scribe");
  await listed(/read/, /click/);
  await window.choose("Which steps", "Changes");
  await listed(/click/, /Opened/);
  await window.type("Search the history", "PAY shop.test");
  await listed(/click/);
  await window.type("Search the history", "nowhere");
  await window.shows("Nothing matches");
});

test("Export writes what is shown, and no cell of it is a formula", async (t) => {
  const { desktop, rig, window } = on;
  await clear();
  const guest = await rig.agent("=1+1");
  t.after(() => guest.close());
  await guest.open(`<title>=HYPERLINK("http://x.test","发票");@SUM(1)</title>`);
  await listed(/^Opened/);
  const file = join(rig.home, "history.csv");

  await window.click("Export…");
  await desktop.answerDialog("Export the history", file);

  await window.shows(`Saved as ${file}`);
  const read =
    "import csv, json, sys; print(json.dumps(list(csv.DictReader(open(sys.argv[1], encoding='utf-8-sig', newline='')))))";
  const [row, ...others] = JSON.parse((await run("python3", ["-c", read, file])).stdout);
  assert.deepEqual(
    [row.Agent, row.Page, row.Outcome, others],
    ["'=1+1", `'=HYPERLINK("http://x.test","发票");'@SUM(1)`, "Done", []],
  );
  assert.ok(Date.parse(row.Time) > 0, row.Time);
});

test("details go with the browser unless they are kept; kept ones have a masked picture of each change, and end", async () => {
  const { agent, inHome, rig, window } = on;
  await clear();
  const page = `<title>Cards</title><p style="color: red; font: bold 40px sans-serif">4242 4242 4242 4242</p>
    <button onclick="document.body.style.background = 'blue'">Paint</button>`;
  await (await agent.open(page)).read();
  await window.unfold("Details last until the browser closes");
  await window.click("Keep details on this computer");
  await window.type("Days to keep", `3${KEYS.enter}`);
  await window.shows("Details are kept for 3 days");
  const tab = await agent.open(page);
  await tab.must("click", { target: "text=Paint" });
  await tab.read();

  await replaceHost(rig);

  await listed(/^Read "Cards"$/, /^Clicked the button "Paint"$/, /^Opened http/, /^Read a page$/, /^Opened a tab$/);
  assert.equal(keptFiles().filter((file) => file.endsWith(".jpg")).length, 2);
  assert.doesNotMatch(everythingStored(rig), /4242 4242/);
  await window.click("Picture");
  const pixels = await until(async () => {
    const found = await window.pixels("A picture of the page", { red: [255, 0, 0], blue: [0, 0, 255] });
    return found.blue > 1000 && found;
  });
  assert.equal(pixels.red, 0);

  const [today] = readdirSync(inHome("state/history"));
  const fourDaysAgo = new Date(Date.now() - 4 * 86_400_000).toISOString().slice(0, 10);
  renameSync(inHome(`state/history/${today}`), inHome(`state/history/${fourDaysAgo}`));
  await agent.must("list_tabs");
  await until(() => !keptFiles().includes(fourDaysAgo));

  await clear();
  assert.deepEqual(keptFiles(), []);
  assert.match(await rig.must("activity"), /click/);
});
