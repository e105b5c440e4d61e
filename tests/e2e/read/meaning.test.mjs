// A reading says what a person sees, with its meaning, and never takes what it did not read for absent.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { controlsOf } from "../../support/outline.mjs";

const on = useRig();
const bodyOf = (reply) =>
  reply
    .split("\n")
    .slice(1)
    .join("\n")
    .replace(/\[e\d+ /g, "[");
const read = async (html, args) => bodyOf(await (await on.agent.open(html)).read(args));

describe("text keeps its meaning", () => {
  test("raised, lowered, struck and inserted text", async () => {
    const html = `<p>$19<sup>99</sup> on the 1<sup>st</sup><p>H<sub>2</sub>O<p>waits <del>37</del><ins>15</ins> min
      <p>$5<span style="font-size: 60%; vertical-align: top">49</span><p>€7<small>50</small>
      <p><span style="margin-right: 9px">12</span><span>34</span> of <mark>56</mark>78
      <p style="text-decoration: line-through">Buy <b>oat</b> milk <button>Undo</button>
      <p><a href="/p"><s>$30</s> $24<sup>50</sup></a>`;
    assert.deepEqual((await read(html)).split("\n"), [
      "$19^99^ on the 1st",
      "H~2~O",
      "waits ~~37~~++15++ min",
      "$5^49^",
      "€7 50",
      "12 34 of 5678",
      '~~Buy oat milk~~ [button "Undo"]',
      '[link "~~$30~~ $24^50^"]',
    ]);
    assert.doesNotMatch(await read(html, { mode: "text" }), /1999|3715|549|750|1234|2450/);
  });

  test("text= and find reach a word across its marks", async () => {
    const tab = await on.agent.open(`<p onclick="hit('water')">H<sub>2</sub>O</p>`);
    assert.match(await tab.must("find", { query: "H2O" }), /^1 match/);
    await tab.must("click", { target: "text=H2O" });
    await on.site.saw("water");
  });

  const GENERATED = `<style>
    .owed::before { content: "−" } .new::after { content: "NEW"; margin-left: 4px }
    .icon::before { content: "\\e901" } .word::before { content: "home"; font-family: "Material Icons" }
    .tip::after { content: "A tip"; position: absolute; opacity: 0 } .pale::after { content: "Obey"; color: white }
    .twin::before { content: attr(data-t); display: block; height: 0; overflow: hidden }
    .terms { counter-reset: clause 2 } .terms p::before { counter-increment: clause; content: counter(clause, upper-roman) ". " }
    </style><p><span class=owed>12.00</span><p class=new>Plan<p><i class=icon></i><i class=word></i><span class="tip">Help</span>
    <p class=pale>Quiet<p><a href="/i"><span class=twin data-t=Issues>Issues</span></a><div class=terms><p>Scope<p>Fees</div>`;
  const AS_SEEN = ["−12.00", "Plan NEW", "Help", "Quiet", '[link "Issues"]', "III. Scope", "IV. Fees"];

  test("generated text is read, without icons and hidden doubles", async () => {
    assert.deepEqual((await read(GENERATED)).split("\n"), AS_SEEN);
  });

  test("also far down a large page, and from a style sheet of another site", async () => {
    const [, css, rest] = GENERATED.split(/<\/?style>/);
    const sheet = on.site.route("/far.css", (_, response) =>
      response.writeHead(200, { "content-type": "text/css; charset=utf-8" }).end(css),
    );
    const filler = "<div></div>".repeat(600);
    for (const style of [
      `<style>${css}</style>`,
      `<link rel=stylesheet href="${sheet.replace("127.0.0.1", "cdn.test")}">`,
    ])
      assert.deepEqual((await read(style + filler + rest)).split("\n"), AS_SEEN);
  });

  test("a diff has its numbers, markers and indentation", async () => {
    const row = (was, now, sign, code) =>
      `<tr><td data-n="${was}"><td data-n="${now}"><td><span data-n="${sign}"></span><td><code>${code}</code>`;
    const html = `<style>[data-n]::before { content: attr(data-n) } code { white-space: pre-wrap }</style>
      <table>${row(3, 3, " ", "if slow:")}${row(4, "", "-", "    <b>wait</b>(30)")}${row("", 4, "+", "\twait(60,  1)")}</table>`;
    for (const mode of ["outline", "text"])
      assert.deepEqual((await read(html, { mode })).split("\n"), [
        "| 3 | 3 | | if slow: |",
        "| 4 | | - |     wait(30) |",
        "| | 4 | + | \twait(60,  1) |",
      ]);
  });

  test("code outside <pre> keeps its spaces", async () => {
    const html = `<div style="white-space: pre-wrap">def f():\n    return <b>1</b>\n  # x</div>
      <div style="font-family: monospace">&nbsp;&nbsp;&nbsp;&nbsp;pass</div><table><tr><td>7<td><pre>  end</pre></table>`;
    assert.equal(await read(html), "def f():\n    return 1\n  # x\n    pass\n| 7 |   end |");
  });

  test("spanned cells leave each value under its own heading", async () => {
    const html = `<table><tr><th rowspan=2>Region<th colspan=2>2029<th rowspan=2>Note<tr><th>Q1<th>Q2
      <tbody><tr><td rowspan=3>North<td>1<td>2<td>a<tr><td colspan=2>closed<td>b<tbody><tr><td>South<td>5<td>6<td>c</table>`;
    assert.deepEqual((await read(html)).split("\n"), [
      "| Region | 2029 | | Note |",
      "| Region | Q1 | Q2 | Note |",
      "| North | 1 | 2 | a |",
      "| North | closed | | b |",
      "| South | 5 | 6 | c |",
    ]);
  });

  test("a week view gives each event its day", async () => {
    const event = (left, width, text) =>
      `<div style="position: absolute; top: 40px; left: ${left}px; width: ${width}px">${text}</div>`;
    const html = `<div><div style="display: flex">${["Mon 4", "Tue 5", "Wed 6", "Thu 7"].map((day) => `<div style="width: 100px">${day}</div>`).join("")}</div>
      <div style="position: relative; height: 300px">${event(302, 96, "Dentist")}${event(2, 196, "<a href='/t'>Trip</a>")}</div></div><p>The end`;
    assert.match(await read(html), /^\(Thu 7\) Dentist\n\(Mon 4 – Tue 5\) \[link "Trip"\]\nThe end$/m);
  });

  test("a table that describes a canvas is read, and its fallback sentence is not", async () => {
    const html = `<canvas><table><tr><th>item<th>qty<tr><td>Pen<td>12</table></canvas><canvas>Get a newer browser</canvas>`;
    assert.equal(await read(html), '[img "" canvas]\n| item | qty |\n| Pen | 12 |\n[img "" canvas]');
  });

  test("icon buttons get names that tell them apart", async () => {
    const icon = (classes) =>
      `<button class="kit-button"><span class="${classes}"><svg width=9 height=9></svg></span></button>`;
    const html = `${icon("sheetjs-icon sheetjs-icon-bold-single")}${icon("sheetjs-icon sheetjs-icon-undo")}${icon("ph ph-printer")}
      ${icon("anticon anticon-delete")}<button class=ql-italic></button><button data-action="click->list#archive"></button>
      <div data-action="messages:add@document->messages#add" style="height: 20px"></div>`;
    const names = controlsOf((await on.agent.open(html)).opening).map(({ name }) => name);
    assert.deepEqual(names, ["bold single", "undo", "printer", "delete", "italic", "archive"]);
  });
});

describe("text is dropped only when it is surely unseen", () => {
  test("a dark page, and a clear frame on it", async () => {
    assert.equal(await read(`<meta name=color-scheme content=dark><p>Night prose`), "Night prose");
    const frame = on.site.page(`<p style="color: white">In the frame`, { host: "other.test" });
    assert.equal(await read(`<body style="background: #111"><iframe src="${frame}"></iframe>`), "In the frame");
    assert.equal(await read(`<p>Day</p><iframe src="${frame}"></iframe>`), "note: 1 hidden passage left out\nDay");
  });

  test("sections that fade in are announced, and collect reads them", async () => {
    const tab = await on.agent.open(`<style>section { height: 900px } .wait { opacity: 0 }</style>
      <section>First</section><section class=wait>Second</section><section style="visibility: hidden">Third</section>
      <script>for (const part of document.querySelectorAll("section"))
        new IntersectionObserver(([{ isIntersecting }]) => { if (isIntersecting) part.className = part.style = "" }).observe(part)</script>`);
    assert.match(tab.opening, /2 sections are transparent for now; scroll with collect/);
    assert.match(await tab.must("find", { query: "Third" }), /^no match in the part .*\n.*scroll with collect/);
    assert.match(await tab.must("scroll", { collect: true }), /First\nSecond\nThird$/);
  });
});

describe("what was not read is not called absent", () => {
  test("a frame that may no longer be read", async () => {
    const [open, closed] = ["open.test", "closed.test"].map((host) => on.site.page("<p>Uploading</p>", { host }));
    await on.rig.set("sites.blocked", ["closed.test"]);
    const tab = await on.agent.open(`<p id=note>Saving</p><iframe id=inner title=Job src="${open}"></iframe>
      <button onclick="inner.src = '${closed}'; note.remove()">Go</button>`);
    const reply = await tab.must("click", { target: "text=Go" });
    assert.match(reply, /the frame "Job" was not read/);
    assert.doesNotMatch(reply, /^- Uploading/m);
    assert.match(await tab.must("find", { query: "Uploading" }), /^no match in the part .*\nnote: the frame "Job"/);
    const waited = await tab.call("wait_for", { text_gone: "Uploading", timeout_ms: 1 });
    assert.match(waited.text, /^timeout: .* may be in the rest.*\nnote: the frame "Job"/);
  });

  test("text that was seen in the part that is read can be gone", async () => {
    await on.rig.set("sites.blocked", ["closed.test"]);
    const url = on.site.page(
      `<p id=note>Saving</p><iframe src="${on.site.page("Ad", { host: "closed.test" })}"></iframe>`,
    );
    const page = await on.rig.browser.openAsUser(url);
    const tab = await on.agent.userTab(url);
    await tab.read();
    await page.evaluate("note.remove()");
    assert.match(await tab.must("wait_for", { text_gone: "Saving" }), /^"Saving" is gone/);
  });

  test("rows behind a limit have not been removed", async () => {
    const tab =
      await on.agent.open(`<button onclick="big.hidden = false">Show</button><div id=big hidden></div><p>Row one<p>Row two
      <script>big.innerHTML = "<!---->".repeat(400001)</script>`);
    const reply = await tab.must("click", { target: "text=Show" });
    assert.match(reply, /partial read/);
    assert.doesNotMatch(reply, /^- /m);
    assert.equal((await tab.call("wait_for", { text_gone: "Row two", timeout_ms: 1 })).code, "timeout");
  });
});

describe("wait_for url", () => {
  const PAGES = `<a href="?page=2&sort=old">Next</a> <a href="#/inbox">Inbox</a>`;

  test("sees a query and a fragment, and shows neither", async () => {
    const tab = await on.agent.open(PAGES);
    await tab.must("click", { target: "text=Next" });
    assert.doesNotMatch(await tab.must("wait_for", { url: "page=2" }), /sort=old/);
    await tab.must("click", { target: "text=Inbox" });
    await tab.must("wait_for", { url: "#/inbox" });
    assert.equal((await tab.call("wait_for", { url: "page=3", timeout_ms: 1 })).code, "timeout");
  });

  test("refuses them where full URLs are not allowed, for a right guess as for a wrong one", async () => {
    await on.rig.set("redaction.allow_full_urls", false);
    const tab = await on.agent.open(PAGES);
    await tab.must("click", { target: "text=Next" });
    for (const url of ["page=2", "page=3"])
      assert.match((await tab.call("wait_for", { url })).text, /^denied: .*full URLs/);
    assert.equal((await tab.call("wait_for", { url: "sort", timeout_ms: 1 })).code, "timeout");
  });
});

describe("scroll over what handles the wheel", () => {
  for (const [what, html, said] of [
    [
      "a map that answers late",
      `<div id=it style="height: 300px" onwheel="event.preventDefault(); setTimeout(() => { tiles.style.scale = 2; hit('moved') }, 120)"><div id=tiles>Lisbon</div></div>`,
      /^scrolled/,
    ],
    ["a canvas that only listens", `<canvas id=it onwheel="hit('moved')"></canvas>`, /^turned the wheel over a canvas/],
  ]) {
    test(what, async () => {
      const reply = await (await on.agent.open(html)).must("scroll", { target: "css=#it", direction: "down" });
      await on.site.saw("moved");
      assert.match(reply, said);
      assert.doesNotMatch(reply, /no change/);
    });
  }

  test("a canvas that fills the page, with no target", async () => {
    const tab = await on.agent.open(
      `<body style="margin: 0"><canvas style="position: fixed; width: 100%; height: 100%" onwheel="hit('moved')"></canvas>`,
    );
    assert.match(await tab.must("scroll", { direction: "down" }), /^turned the wheel/);
    await on.site.saw("moved");
  });

  test("a page that is still says so", async () => {
    assert.match(
      await (await on.agent.open("<p>Short")).must("scroll", { direction: "down" }),
      /^did not scroll.*\nno change$/,
    );
  });
});

test("css= answers a right guess at a secret as it does a wrong one", async () => {
  const key = `ghp_${"aB3dE5gH7j".repeat(4).slice(0, 36)}`;
  const tab = await on.agent.open(
    `<button data-token="Kx91" data-blob="q7Zp2LmV9xT4wRb8" title="${key}" data-id="row-7" onclick="hit('row')">Go</button>`,
  );
  for (const [name, right] of [
    ["data-token", "K"],
    ["data-blob", "q"],
    ["title", "ghp_a"],
  ]) {
    const [one, other] = await Promise.all(
      [right, "#"].map((guess) => tab.call("read_page", { target: `css=[${name}^="${guess}"]` })),
    );
    assert.equal(one.code, "bad_request");
    assert.equal(one.text, other.text);
  }
  await tab.must("click", { target: 'css=[data-id^="row-"]' });
  await on.site.saw("row");
});
