// Real third-party widgets, each judged by its own state.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fieldsOf } from "../support/forms.mjs";
import { controlsOf, useRig } from "../support/index.mjs";
import { compareNames } from "../support/names.mjs";
import { openWidgets, reportOf, widgetPage } from "../support/widgets.mjs";

const on = useRig({ headed: true });

for (const input of ["trusted", "dom"]) {
  describe(`with ${input} input`, () => {
    const open = (entry) => openWidgets(on, entry, input);

    test("React's controlled inputs and a phone mask take their values", async () => {
      const tab = await open("react.jsx");
      const values = {
        Name: "Zoë 😀",
        Code: "ab1",
        Story: "a\nb",
        Day: "2030-01-31",
        Level: 70,
        Size: "L",
        News: true,
        Phone: "5550001234",
      };
      assert.match(await tab.must("fill_form", { fields: fieldsOf(values) }), /"Code"\] holds "AB1"/);
      const expected = {
        name: "Zoë 😀",
        code: "AB1",
        story: "a\nb",
        day: "2030-01-31",
        level: "70",
        size: "L",
        news: true,
        phone: "15550001234",
      };
      assert.deepEqual(await reportOf(on.site, tab), expected);
    });

    test("react-select, and Radix's select and slider, are set in one call", async () => {
      const tab = await open("react.jsx");
      const values = { Fruit: "Apricot", Basket: ["Cherry", "Apple"], Snack: "Banana", Plan: "Pro", Volume: 65 };
      await tab.must("fill_form", { fields: fieldsOf(values) });
      const { fruit, basket, snack, plan, volume } = await reportOf(on.site, tab);
      assert.deepEqual([fruit, basket, snack, plan, volume], Object.values(values));
    });

    test("Radix's menu, submenu and dialog work", async () => {
      const tab = await open("react.jsx");
      assert.match(await tab.must("click", { target: "text=Actions" }), /^\+ \[e\d+ menuitem "Copy"/m);
      assert.match(await tab.must("hover", { target: "text=Move to" }), /menuitem "Archive"/);
      await tab.must("click", { target: "text=Archive" });
      assert.match(await tab.must("click", { target: "text=Rename" }), /modal dialog "New name"/);
      assert.equal((await tab.call("click", { target: "text=Report" })).code, "not_actionable");
      await tab.must("fill_form", { fields: fieldsOf({ Name: "Ann" }), submit: "text=Done" });
      const { moved, name } = await reportOf(on.site, tab);
      assert.deepEqual([moved, name], ["Archive", "Ann"]);
    });

    test("AG Grid's rows are collected, selected and edited", async () => {
      const tab = await open("grid.js");
      await tab.must("wait_for", { text: "Part 3" });
      const rows = await tab.must("scroll", { collect: true });
      const parts = [...rows.matchAll(/\| Part (\d+) \|/g)].map((match) => Number(match[1]));
      assert.deepEqual(
        parts,
        Array.from({ length: parts.length }, (_, n) => n),
      );
      const rest = /cursor="(\w+)"/.exec(rows) ? await tab.read({ cursor: /cursor="(\w+)"/.exec(rows)[1] }) : rows;
      await tab.must("click", { target: controlsOf(rest).find(({ line }) => line.includes("Part 298")).ref });
      await on.site.saw([1298]);
      await tab.must("click", { target: "text=Part 297", count: 2 });
      await tab.must("type_text", { target: "css=.ag-cell-inline-editing input", text: "Bolt", submit: true });
      await on.site.saw({ id: 1297, item: "Bolt" });
    });

    for (const kind of ["Native", "Pointer"]) {
      test(`SortableJS reorders by a ${kind.toLowerCase()} drag`, async () => {
        const tab = await open("sortable.js");
        await tab.must("drag", { target: `text=${kind} A`, to: `text=${kind} C` });
        await on.site.saw([kind, "BCAD"]);
        await tab.must("drag", { target: `text=${kind} D`, to: `text=${kind} B` });
        await on.site.saw([kind, "DBCA"]);
      });
    }

    test("Shoelace's web components are read and filled", async () => {
      const tab = await open("shoelace.js");
      assert.match(await tab.must("click", { target: "text=Advanced" }), /^\+ Hard things/m);
      assert.match(await tab.must("click", { target: "text=Small print" }), /^\+ No refunds/m);
      const values = {
        Name: "Ann",
        Story: "Hi",
        Size: "Large",
        Tags: ["Red", "Blue"],
        News: true,
        Dark: true,
        Bank: true,
        Level: 30,
      };
      assert.match(
        await tab.must("fill_form", { fields: fieldsOf(values), submit: "text=Save" }),
        /modal dialog "Really save\?"/,
      );
      await tab.must("click", { target: "text=Yes" });
      await on.site.saw({
        name: "Ann",
        story: "Hi",
        size: "l",
        tags: ["a", "c"],
        news: true,
        dark: true,
        pay: "bank",
        level: 30,
      });
    });
  });
}

test("accessible names agree with Chromium's own on the widget pages", async (context) => {
  const states = [
    ["react.jsx"],
    ["react.jsx", "text=Fruit"],
    ["react.jsx", "text=Plan"],
    ["react.jsx", "text=Actions"],
    ["react.jsx", "text=Rename"],
    ["editors.js"],
    ["grid.js", "text=Part 3"],
    ["shoelace.js"],
    ["shoelace.js", "text=Size"],
    ["shoelace.js", "text=Save"],
  ];
  const all = { total: 0, missing: [] };
  for (const [entry, target] of states) {
    const url = await widgetPage(on.site, entry);
    const tab = await on.agent.open(url);
    if (target) await tab.must("click", { target });
    const { total, missing } = await compareNames(on.rig.browser, tab, url);
    all.total += total;
    all.missing.push(...missing);
  }
  context.diagnostic(
    `${all.total - all.missing.length} of ${all.total} names agree; missing: ${JSON.stringify(all.missing)}`,
  );
  assert.ok(all.total > 100 && all.missing.length <= all.total / 100);
});
