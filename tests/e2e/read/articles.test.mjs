// `markdown` mode on pages of each shape. Each part has a word of its own: KEEP… must be read, and DROP… must not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";

const on = useRig();
const SENTENCE = "The ferry left the harbour before dawn, and the crew counted the crates again on the open water. ";
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");
const prose = (word, count = 4) => many(count, (at) => `<p>${word}${at} ${SENTENCE.repeat(2)}</p>`);
const links = (word) =>
  `<ul>${many(6, (at) => `<li><a href=/${at}>${word}${at} Storm closes the coast road</a>`)}</ul>`;
const cards = (word) =>
  many(4, (at) => `<div><h3><a href=/${at}>${word}${at} Storm closes the coast road</a></h3><p>${SENTENCE}</p></div>`);
const TITLE = "<title>KEEPtitle of the ferry | The Gazette</title>";
const HEADLINE = "<h1>KEEPtitle of the ferry</h1>";

async function markdown(html) {
  return (await (await on.agent.open(html)).readAll({ mode: "markdown" })).join("\n");
}

function assertParts(html, text) {
  const words = (kind, source) => [...new Set(source.match(new RegExp(`${kind}[a-z]+\\d*`, "g")))].sort();
  assert.deepEqual(words("KEEP", text), words("KEEP", html), text);
  assert.deepEqual(words("DROP", text), [], text);
}

for (const [shape, html] of Object.entries({
  "no landmark and no class": `<div>${links("DROPmenu")}</div><div><div>${HEADLINE}<p>KEEPlead ${SENTENCE}</p></div>
    <div>${prose("KEEPtext", 8)}</div></div><div>${cards("DROPteaser")}</div><div>DROPlegal All rights reserved</div>`,
  "a table for its layout": `<table><tr><td>${links("DROPmenu")}<td>${HEADLINE}
    <font>${many(6, (at) => `KEEPtext${at} ${SENTENCE}<br><br>`)}</font><td>${links("DROPside")}</table>`,
  "clutter inside <main>": `<main><article>${HEADLINE}<div class=shareBar><a href=/s>DROPshare</a></div>${prose("KEEPa")}
    <div class=newsletter-box><p>DROPletter ${SENTENCE}</p><input type=email></div>
    <h3>Related stories</h3>${links("DROPinline")}${prose("KEEPb")}</article>
    <section><h2>Most read</h2>${links("DROPmost")}</section><section>${cards("DROPteaser")}</section></main>`,
  "comments that are longer than it": `<div class="page has-sidebar"><div class=post>${HEADLINE}${prose("KEEPtext", 3)}</div>
    <div id=comments>${many(6, () => `<div class=comment>${prose("DROPcomment")}</div>`)}</div></div>`,
  "comments that only a heading names": `<div>${HEADLINE}${prose("KEEPtext", 8)}</div>
    <div><h2>6 comments</h2>${many(6, () => `<div><b>Ann</b>${prose("DROPcomment", 2)}</div>`)}</div>`,
  "its text in several containers": `${HEADLINE}<div class=row><div class=x1>${prose("KEEPa", 9)}</div></div>
    <div class=ad-slot>DROPadvert</div><div>${cards("DROPteaser")}</div><div class=row><div class=x1>${prose("KEEPb", 1)}</div></div>`,
  "lists, tables, code, quotes and captions": `<div class=menu>${links("DROPmenu")}</div><div><header>${HEADLINE}</header>
    ${prose("KEEPtext")}<ul><li>KEEPitem</ul><blockquote>KEEPquote</blockquote><aside>${prose("KEEPbox", 1)}</aside>
    <figure><img alt=KEEPalt width=9 height=9><figcaption>KEEPcaption</figcaption></figure>
    <pre><div class=comment>// KEEPcode</div></pre><table><tr><td>KEEPcell<td>1</table><h2>Sources</h2>${links("KEEPsource")}</div>`,
  "entries that each begin with a link": `<div>${HEADLINE}${prose("KEEPtext", 8)}${cards("KEEPentry")}</div>${links("DROPmenu")}`,
  "Japanese text": `<div>${many(9, (at) => `<a href=/${at}>DROPmenu${at} 国際</a><br>`)}</div><div>${HEADLINE}
    ${many(5, (at) => `<p>KEEPtext${at} 連絡船は夜明け前に港を出て、乗組員は沖でもう一度木箱を数えた。</p>`)}</div>
    <div><h2>関連記事</h2>${links("DROPrelated")}</div>`,
})) {
  test(`it gives the article of a page with ${shape}`, async () => {
    const text = await markdown(TITLE + html);
    assertParts(html, text);
    assert.match(text, /^note: only the article; mode "text" has about \d+ more words \([a-z, ]+\)$/m);
  });
}

for (const [kind, html] of Object.entries({
  "an index": `<h1>KEEPnews</h1>${prose("KEEPintro", 2)}<div>${cards("KEEPa")}${cards("KEEPb")}${cards("KEEPc")}</div>`,
  "a forum thread": `${HEADLINE}${many(4, (at) => `<div class=comment><b>KEEPname${at}</b><div>${prose("KEEPpost", at + 1)}</div></div>`)}`,
  "a thread of posts": `${HEADLINE}${many(4, (at) => `<div class=post><div>KEEPname${at}</div><div class=text>${prose("KEEPpost", at * 3 + 1)}</div></div>`)}`,
  "a settings page": `<h1>KEEPsettings</h1><div>${prose("KEEPhelp", 3)}</div>
    <form>${many(4, (at) => `<p><label>KEEPfield${at} <input></label>`)}<button>KEEPsave</button></form>`,
  "a table of records": `<div>${prose("KEEPhelp", 2)}</div><table>${many(40, (at) => `<tr><td><a href=/${at}>KEEPorder${at}</a><td>Paid`)}</table>`,
  "a manual": `<section id=syntax><h1>Syntax</h1><section id=lines><h2>Lines</h2>${prose("KEEPlines", 12)}</section>
    <section id=comments><h2>Comments</h2>${prose("KEEPcomments", 1)}</section>
    <section id=cookies><h2>Cookies</h2><dl><dt id=share>KEEPterm<dd>KEEPmeaning</dl></section></section>`,
})) {
  test(`it keeps all the main content of ${kind}`, async () => {
    const page = `<nav>${links("DROPmenu")}</nav><main>${html}</main><footer>${prose("DROPlegal", 3)}</footer>`;
    assertParts(page, await markdown(page));
  });
}

test("a consent dialog does not replace the article, and the reply says that it is open", async () => {
  const html = `${TITLE}<div>${HEADLINE}${prose("KEEPtext", 3)}</div>
    <dialog id=d aria-label="Your choice"><p>We use cookies.</p>${prose("DROPconsent", 20)}</dialog><script>d.showModal()</script>`;
  const text = await markdown(html);
  assertParts(html, text);
  assert.match(text, /^note: the modal dialog "Your choice" is open and blocks the rest of the page; it is left out$/m);
});

test("what the note says is left out is in mode text, and a target is read whole", async () => {
  const tab = await on.agent.open(
    `${TITLE}<div id=all>${HEADLINE}${prose("KEEPtext", 8)}<div class=comments>${prose("Reply", 2)}</div></div>`,
  );
  assert.match(await tab.read({ mode: "markdown" }), /about 6\d more words \(comments\)/);
  assert.match(await tab.read({ mode: "text" }), /Reply1/);
  assert.match(await tab.read({ mode: "markdown", target: "css=#all" }), /Reply1/);
});
