// `mcp --compact` leaves out what repeats, and nothing that an agent then cannot get at.
import assert from "node:assert/strict";
import { test } from "node:test";
import { controlsOf, useRig } from "../../support/index.mjs";

const on = useRig();
const NOTE = /^note: navigation as on the last page is left out/m;
const SECTIONS = ["Orders", "Invoices", "Customers", "Reports", "Settings"];
const NAVIGATION = `<header><p>Your plan has run out. <a href=#>Renew</a></p><p><a href=#>Ann</a> waits for you</p></header>
  <nav><ul>${SECTIONS.map((name) => `<li><a href=# onclick="hit('${name}')">${name}</a>`).join("")}</ul></nav>`;
const page = (main, around = "") => `${NAVIGATION}${around}<main>${main}<p><button>Save</button></p></main>`;
const names = (reply) => controlsOf(reply).map(({ name }) => name);
const compact = () => on.rig.agent("thrifty", "--compact");

test("the next page of a site comes without the navigation, which text= and read_page still reach", async () => {
  const second = on.site.page(page("<h1>Second</h1>", "<aside><a href=#>Only here</a></aside>"));
  const tab = await (await compact()).open(page(`<a href="${second}">Next</a>`));
  assert.deepEqual(names(tab.opening), ["Renew", "Ann", ...SECTIONS, "Next", "Save"]);

  const reply = await tab.must("click", { target: "text=Next" });

  assert.match(reply, NOTE);
  assert.match(reply, /^Your plan has run out\. …\n\[e\d+ link "Ann"\] waits for you$/m);
  assert.deepEqual(names(reply), ["Next", "Ann", "Only here", "Save"]);
  await tab.must("click", { target: "text=Reports" });
  await on.site.saw("Reports");
  assert.deepEqual(names(await tab.read()), ["Renew", "Ann", ...SECTIONS, "Only here", "Save"]);
});

test("the navigation stays on another site, under a modal, and for an agent without the flag", async () => {
  const agent = await compact();
  const modal = "<dialog id=box><button>Close</button></dialog><script>box.showModal()</script>";
  for (const [who, url] of [
    [agent, on.site.page(page("Elsewhere"), { host: "other.test" })],
    [agent, on.site.page(page(modal))],
    [on.agent, on.site.page(page("Second"))],
  ]) {
    const reply = await (await who.open(page("First"))).must("navigate", { url });
    assert.doesNotMatch(reply, NOTE);
    assert.ok(names(reply).includes("Invoices"), reply);
  }
});

test("a row loses its outer bars unless a cell would go with them, and cannot pass for a line of Tabrein's", async () => {
  const rows = ["<td>Ann<td><button onclick=hit(1)>Edit</button>", "<td><td>Bob", "<td>Cy<td>", "<td>tab t9<td>x"];
  const tab = await (await compact()).open(`<table><tr>${rows.join("<tr>")}</table>`);
  const ref = await tab.ref("button", "Edit");
  assert.deepEqual(tab.opening.split("\n").slice(1), [
    `Ann | [${ref} button "Edit"]`,
    "| | Bob |",
    "| Cy | |",
    "\\tab t9 | x",
  ]);
  assert.match(await tab.read({ mode: "markdown" }), /^\| Ann \| Edit \|\n\|---\|---\|$/m);
  await tab.must("click", { target: ref });
  await on.site.saw(1);
});
