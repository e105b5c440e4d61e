// On a large page an action walks only what shows a sign of change. A whole read right after it must find nothing more.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useRig } from "../../support/index.mjs";

const on = useRig();
const ROWS = 200;
const row = (_, at) => `<tr id=r${at}><td><input type=checkbox aria-label="Pick ${at}"><td>Item ${at}
  <td><span class=badge>new ${at}</span><i class=secret>secret ${at}</i><td><button>Edit</button>
  <span class=tools><a href=#>Remove ${at}</a></span></tr>`;
const PAGE = `<style id=sheet>
  .tools, .secret { visibility: hidden } tr:hover .tools, .all .secret, #r7.open + tr .secret { visibility: visible }
  #plain:checked ~ table #r9 .badge { visibility: hidden } #spoiler { color: #fff } #plain:checked ~ * #spoiler { color: #000 }
  #fold { max-height: 0; overflow: hidden } #plain:checked ~ * #fold { max-height: 99px }
  #last li:last-child b { display: none } body:has(#r3.loud) #r150 .secret { visibility: visible }
  </style><input type=checkbox id=plain aria-label=Plain><button onclick="next()">Next</button>
  <table><tbody id=rows>${Array.from({ length: ROWS }, row).join("")}</table>
  <div><p id=spoiler>The butler</p></div><section><div id=fold><p>Folded</p></div></section>
  <ol id=list>${Array.from({ length: 150 }, (_, at) => `<li>Step ${at}</li>`).join("")}</ol>
  <ul id=last><li>One <b>and</b></li></ul><p><input id=field aria-label=Note></p><p id=caption>Old name</p>
  <p><button aria-labelledby=caption></button></p><div><late-part></late-part></div><p id=host>Light</p>`;

/** Each change, and something that the reply to it must hold. */
const CHANGES = [
  ["r100.cells[1].firstChild.data = 'Renamed'", /^\+ .*Renamed/m],
  ["r50.remove()", /^- .*Item 50/m],
  ["rows.prepend(r120)", /^\+ .*Item 120/m],
  ["r60.querySelector('input').checked = true", /"Pick 60" checked/],
  ["field.value = 'typed'", /value="typed"/],
  ["r7.className = 'open'", /^\+ .*secret 8/m],
  ["r3.className = 'loud'", /^\+ .*secret 150/m],
  ["plain.checked = true", /\+ The butler\n\+ Folded/],
  ["plain.checked = false", /^\+ .*new 9/m],
  ["list.children[147].remove()", /^\+ 148\. Step 148/m],
  ["last.append(Object.assign(document.createElement('li'), { textContent: 'Two' }))", /^\+ \* One and/m],
  ["caption.textContent = 'New name'", /button "New name"/],
  ["sheet.sheet.insertRule('#r20 button { display: none }')", /^\+ \|.*Item 20 \| new 20 \| \|$/m],
  ["r30.querySelector('.badge').style.color = '#fff'", /^- .*new 30/m],
  ["rows.setAttribute('aria-disabled', true)", /"Edit" disabled/],
  ["rows.removeAttribute('aria-disabled'); rows.className = 'all'", /^\+ .*secret 0/m],
  [
    "customElements.define('late-part', class extends HTMLElement { constructor() { super().attachShadow({ mode: 'closed' }).append('Upgraded') } })",
    /^\+ Upgraded/m,
  ],
];
const body = (reply) => reply.replace(/^tab .*\n/, "");

test("the reply to an action holds every kind of change, however far from the click", async () => {
  const steps = CHANGES.map(([code]) => `() => { ${code} }`);
  const tab = await on.agent.open(
    `${PAGE}<script>const steps = [${steps}]; const next = () => steps.shift()()</script>`,
  );
  for (const [code, told] of CHANGES) {
    assert.match(await tab.must("click", { target: "text=Next" }), told, code);
    assert.equal(body(await tab.read({ mode: "changes" })), "no change", code);
  }
  assert.match(await tab.must("hover", { target: "text=Item 40" }), /^\+ .*"Remove 40"/m);
  assert.match(await tab.must("hover", { target: "text=Item 42" }), /^- .*"Remove 40"[\s\S]*^\+ .*"Remove 42"/m);
  assert.equal(body(await tab.read({ mode: "changes" })), "no change");
});

test("a button that :target has shown since the last read wins over a partial match", async () => {
  const url = on.site.page(`<style>#confirm:not(:target) { display: none }</style>
    <button onclick="hit('all')">Delete all</button>
    <div><p>Selection</p><section id=confirm><button onclick="hit('one')">Delete</button></section></div>
    <table>${Array.from({ length: ROWS }, row).join("")}</table>`);
  const page = await on.rig.browser.openAsUser(url);
  const tab = await on.agent.userTab(url);
  await tab.read();
  await page.evaluate("location.hash = 'confirm'");

  await tab.must("click", { target: "text=Delete" });

  await until(() => on.site.hits.length > 0);
  assert.deepEqual(on.site.hits, ["one"]);
});

test("after seeded random edits, two agents that take turns each know the page as it is", async () => {
  const tab = await on.agent.open(`${PAGE}<script>
    let seed = 7;
    const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
    const edits = [
      (row) => row.remove(),
      (row) => row.after(pick(rows.rows)),
      (row) => row.before(row.cloneNode(true)),
      (row) => row.cells[1].append(" " + seed),
      (row) => row.toggleAttribute("hidden"),
      (row) => row.querySelector("input").click(),
      (row) => { row.cells[2].innerHTML = pick(["", "<p>a</p><p>b</p>", "<br>", "<ul><li><a href=#>c</a></ul>"]) },
      () => pick(list.children).remove(),
    ];
    const next = () => { for (let n = 0; n < 5; n++) pick(edits)(pick(rows.rows)) }</script>`);
  const other = await on.rig.agent("other");
  const whole = async (agent) => {
    const parts = await (await agent.userTab(tab.opening.split(" ")[3])).readAll({ mode: "text" });
    return parts.map((part) => body(part).replace(/\nmore: .*$/, "")).join("\n");
  };
  for (let round = 0; round < 3; round++) {
    for (let click = 0; click < 3; click++) await tab.must("click", { target: "text=Next" });
    assert.equal(body(await tab.read({ mode: "changes" })), "no change");
    // The other agent's items are of an older walk, so it is sent them all anew.
    assert.equal(await whole(on.agent), await whole(other));
  }
});

test("the elements of a large view that the page has dropped can be collected", async () => {
  const url = on.site.page(`<button onclick="this.nextSibling.remove()">Leave</button><table>
    ${Array.from({ length: ROWS }, row).join("")}</table><script>const view = new WeakRef(document.querySelector("table"))</script>`);
  const page = await on.rig.browser.openAsUser(url);
  const tab = await on.agent.userTab(url);
  await tab.read();

  await tab.must("click", { target: "text=Leave" });

  const { cdp } = on.rig.browser;
  const { sessionId } = await cdp("Target.attachToTarget", { targetId: page.targetId, flatten: true });
  await until(async () => {
    await cdp("HeapProfiler.collectGarbage", {}, sessionId);
    return page.evaluate("view.deref() === undefined");
  });
});

test("a frame that hangs is left out with a note, and the rest of its page is read", async () => {
  const hung = on.site.page("<p>Inner</p><script>onmessage = () => { hit('hung'); for (;;); }</script>", {
    host: "hung.test",
  });
  const calm = on.site.page("<p>Calm</p>", { host: "calm.test" });
  const tab =
    await on.agent.open(`<h1>Outer</h1><iframe title=Advert src="${hung}"></iframe><iframe src="${calm}"></iframe>
    <button onclick="frames[0].postMessage(0, '*')">Go</button>`);
  await tab.must("click", { target: "text=Go" });
  await on.site.saw("hung");
  assert.match(await tab.read(), /# Outer\nnote: the frame "Advert" does not answer\nCalm\n/);
});
