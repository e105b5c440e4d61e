// Measures `read_page` mode `markdown` on saved pages: node tests/articles/main.mjs [--pages] [SET...]
import { parseArgs } from "node:util";
import { startRig } from "../support/index.mjs";
import { SETS } from "./sets.mjs";

/** The pages are other people's: they run no script, and load nothing from elsewhere. */
const HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "content-security-policy": "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:",
};
/** Scripts that are written without spaces count by character. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Myanmar}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;

const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];

/** All that a reply says of the page, without Tabrein's own lines and the addresses of links. */
function pageText(parts) {
  const lines = parts
    .flatMap((part) => part.split("\n"))
    .filter((line) => !/^(tab t\d|note: |more: |no text$)/.test(line));
  return lines.join("\n").replace(/\]\((?:[^\s()]|\([^\s()]*\))*\)/g, "]");
}

function compare(got, expected) {
  const left = new Map();
  for (const word of expected) left.set(word, (left.get(word) ?? 0) + 1);
  const shared = got.filter((word) => left.set(word, (left.get(word) ?? 0) - 1).get(word) >= 0).length;
  return { shared, got: got.length, expected: expected.length };
}

function summary(counts) {
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const sum = (of) => counts.reduce((total, count) => total + of(count), 0);
  const overall = (whole) => percent(sum(({ shared }) => shared) / sum((count) => count[whole]));
  const mean = (whole) => percent(sum((count) => count.shared / (count[whole] || 1)) / counts.length);
  const means = counts.length > 1 ? `; mean of pages ${mean("expected")}, ${mean("got")}` : "";
  return `recall ${overall("expected")}, precision ${overall("got")}${means}`;
}

const { values, positionals } = parseArgs({ options: { pages: { type: "boolean" } }, allowPositionals: true });
const rig = await startRig();
try {
  await rig.set("limits.reply_tokens", 25_000);
  const agent = await rig.agent();
  const blank = await rig.browser.openAsUser(rig.site.page(""));
  const textOf = (html) =>
    blank.evaluate(`{ const { body } = new DOMParser().parseFromString(${JSON.stringify(html)}, "text/html");
      for (const block of body.querySelectorAll("p,div,li,td,th,br,dt,dd,h1,h2,h3,h4,h5,h6,pre,figcaption")) {
        block.before(" ");
        block.after(" ");
      }
      body.textContent }`);
  for (const set of positionals.length > 0 ? positionals : Object.keys(SETS)) {
    const counts = [];
    for (const { name, html, folder = "", expected, expectedHtml, selector } of await SETS[set](rig)) {
      const body = html.replace(/<meta[^>]+http-equiv=["']?refresh[^>]*>/gi, "");
      const path = `${folder}/${name.replaceAll("/", "-")}`;
      const url = rig.site.route(path, (_, response) => response.writeHead(200, HEADERS).end(body));
      const opened = await rig.browser.openAsUser(url);
      const tab = await agent.userTab(url);
      const got = wordsOf(pageText(await tab.readAll({ mode: "markdown" })));
      // Some pages hide everything until their scripts have run.
      if (got.length === 0 && wordsOf(pageText([await tab.read({ mode: "text" })])).length === 0) {
        console.log(`${name} shows nothing, and is not counted`);
        await opened.close();
        continue;
      }
      const wanted = selector
        ? pageText(await tab.readAll({ mode: "markdown", target: `css=${selector}` }))
        : (expected ?? (await textOf(expectedHtml)));
      await opened.close();
      counts.push(compare(got, wordsOf(wanted)));
      if (values.pages) console.log(`  ${name}, ${counts.at(-1).expected} words: ${summary(counts.slice(-1))}`);
    }
    console.log(`${set}, ${counts.length} pages: ${summary(counts)}`);
  }
} finally {
  await rig.close();
}
