// A secret is covered if other characters give the same pixels, and the text beside it is not if they give others.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { hashAreas, inspectPicture } from "../../support/picture.mjs";

const on = useRig();
const KEYS = ["a1B2c3D4e5", "Z9y8X7w6V5"].map((part) => `ghp_${part.repeat(4)}`);
const [COLUMNS, WIDTH, HEIGHT] = [3, 410, 44];
const STYLE = `<style>body{margin:0} *{font:12px monospace;box-sizing:border-box} p,ul,pre{margin:0}
  section{position:absolute;width:${WIDTH - 6}px;height:${HEIGHT - 4}px;overflow:clip}
  input,textarea,select,iframe{width:400px;height:36px;border:0} .before::before,.after::after{content:attr(data-text)}
  .marker::marker{content:attr(data-text)} .letter::first-letter{font-size:20px}
  .forced{color:red!important;background:none!important;box-shadow:none!important;text-shadow:0 14px blue!important}
  ::selection{color:blue!important}</style>`;
const svg = (content) => `<svg width=400 height=40>${content}</svg>`;
const styled = (style) => (key, word) => `<p style="${style}">${word} ${key}</p>`;

/** Only the key is covered in these. */
const EXACT = {
  paragraph: styled(""),
  "SVG text": (key, word) => svg(`<text y=20 stroke=blue>${word} ${key}</text>`),
  "SVG spans": (key, word) =>
    svg(`<text y=20><tspan fill=red>${word} ${key.slice(0, 9)}</tspan><tspan dy=8>${key.slice(9)}</tspan></text>`),
  "SVG path": (key, word) =>
    svg(`<path id=bow d="M0 36Q200 -10 400 36" fill=none /><text><textPath href=#bow>${word} ${key}</textPath></text>`),
  input: (key, word) => `<input value="${word} ${key}">`,
  textarea: (key, word) => `<textarea>${word}\n${key}</textarea>`,
  button: (key, word) => `<button>${word} ${key}</button>`,
  editor: (key, word) => `<div contenteditable role=textbox><p>${word}</p><p>${key}</p></div>`,
  "editor with a query": (key, word) =>
    `<div contenteditable role=textbox><p>${word}</p>https://a.test/q?from=${key.slice(4, 14)}</div>`,
  "text-transform": styled("text-transform:uppercase"),
  transform: styled("transform:rotate(2deg) scale(.9);margin-top:10px"),
  zoom: styled("zoom:1.1"),
  "text-shadow": styled("text-shadow:0 16px blue"),
  "text-stroke": styled("-webkit-text-stroke:1px red;-webkit-text-fill-color:blue"),
  "background-clip": styled("background:linear-gradient(red,blue);background-clip:text;color:transparent"),
  "first letter": (key, word) => `<p class=letter>${key} ${word}</p>`,
  wrapped: styled("width:200px;word-break:break-all"),
  selected: (key, word) => `<p id=selected>${word} ${key}</p>`,
  split: (key, word) => `${word} ${key.slice(0, 6)}<b>${key.slice(6, 20)}</b><a href=#>${key.slice(20)}</a>`,
  "split by hidden text": (key, word) => `${word} ${key.slice(0, 20)}<i style="font-size:0">x</i>${key.slice(20)}`,
  "shadow tree": (key, word) =>
    `<div><template shadowrootmode=closed>${word} ${key.slice(0, 9)}<slot></slot></template>${key.slice(9)}</div>`,
  frame: (key, word) => `<iframe src="${on.site.page(`${STYLE}${word} ${key}`, { host: "other.test" })}"></iframe>`,
  "top layer": (key, word, place) => `<div popover=manual id=top style="margin:0;${place}">${word} ${key}</div>`,
  "::before": (key, word) => `<p class=before data-text=${key}> ${word}</p>`,
  "::after": (key, word) => `<p class=after data-text=${key.slice(9)}>${word} ${key.slice(0, 9)}</p>`,
  "::marker": (key, word) => `<li class=marker data-text=${key} style="list-style-position:inside"> ${word}</li>`,
  "list-style": (key, word) => `<li style='list-style:"${key}" inside'> ${word}</li>`,
};
/** In these, the element that draws the key is covered. Each has a key of its own, which no other text gives away. */
const WHOLE = {
  "button's value": (key) => `<input type=button value=${key}>`,
  "submit's value": (key) => `<input type=submit aria-label=Go value=${key}>`,
  placeholder: (key) => `<input aria-label=Token placeholder=${key}>`,
  "email field": (key) => `<input type=email value=${key}>`,
  select: (key) => `<select><option value=1>${key}</select>`,
  "list box": (key) => `<select size=2><option>${key}</select>`,
  "broken image": (key) => `<img src=/missing alt=${key} aria-hidden=true width=400 height=36>`,
  "SVG use": (key) => svg(`<defs><text id=copy y=20>${key}</text></defs><use href=#copy />`),
  "generated text alone": (key) => `<p class=before data-text=${key}></p>`,
  "marker alone": (key) => `<li style='list-style:"${key}" inside'></li>`,
  "important field": (key) => `<input type=button class=forced value=${key}>`,
  "important shadow": (key) => `<p class=forced>${key}</p>`,
  "shown password": (key) => `<input name=password value=${key.slice(4, 14)} style="text-shadow:0 9px red">`,
};
const KINDS = Object.entries({ ...EXACT, ...WHOLE });
const AREAS = KINDS.map((_, at) => [(at % COLUMNS) * WIDTH, Math.floor(at / COLUMNS) * HEIGHT, WIDTH, HEIGHT]);

async function picture(tab, args) {
  const { text, images } = await tab.call("screenshot", { format: "png", ...args });
  assert.equal(images.length, 1, text);
  return { text, image: images[0] };
}

function gallery(key, word) {
  const cells = KINDS.map(([kind, draw], at) => {
    const place = `left:${AREAS[at][0]}px;top:${AREAS[at][1]}px`;
    return `<section style="${place}">${draw(kind in WHOLE ? `${key.slice(0, -2)}${at}` : key, word, place)}</section>`;
  });
  return on.agent.open(`${STYLE}${cells.join("")}<script>document.getElementById("top").showPopover();
    getSelection().selectAllChildren(selected)</script>`);
}

test("a key is covered however it is drawn, and the word beside it is not", async () => {
  const tabs = [await gallery(KEYS[0], "plum"), await gallery(KEYS[1], "plum"), await gallery(KEYS[0], "pear")];
  const cells = async (tab) => hashAreas(on.rig.browser, (await picture(tab)).image, AREAS);
  const differing = (one, other) => KINDS.filter((_, at) => one[at] !== other[at]).map(([kind]) => kind);

  const first = await cells(tabs[0]);
  assert.deepEqual(differing(first, await cells(tabs[1])), []);
  assert.deepEqual(differing(first, await cells(tabs[2])), Object.keys(EXACT));
  assert.match((await picture(tabs[0])).text, new RegExp(`note: ${KINDS.length} private values`));

  await on.rig.set("redaction.screenshots", false);
  assert.deepEqual(
    differing(await cells(tabs[0]), await cells(tabs[1])),
    KINDS.map(([kind]) => kind).filter((kind) => kind !== "shown password"),
  );
});

test("the count is of the covered things in the picture", async () => {
  const frame = on.site.page(`<p>${KEYS[1]}<p style="margin-top:900px">${KEYS[1]}`, { host: "other.test" });
  const tab = await on.agent.open(`<p>${KEYS[0].slice(0, 9)}<b>${KEYS[0].slice(9)}</b><p hidden>${KEYS[0]}</p>
    <p id=plain>Plain</p><iframe src="${frame}"></iframe><p style="margin-top:1500px">${KEYS[0]}`);
  assert.match((await picture(tab)).text, /note: 2 private/);
  assert.match((await picture(tab, { full_page: true })).text, /note: 3 private/);
  assert.doesNotMatch((await picture(tab, { target: "css=#plain" })).text, /private/);
});

const redIn = async (tab) =>
  (await inspectPicture(on.rig.browser, (await picture(tab)).image, { red: [255, 0, 0] })).red.count;
const RED = `style="color:red;font:bold 24px monospace"`;

test("a key that the page draws anew in each frame stays covered", async () => {
  const tab = await on.agent.open(`<p id=p ${RED}></p><script>
    (function draw() { p.innerHTML = "<b>${KEYS[0]}</b>"; requestAnimationFrame(draw) })()</script>`);
  assert.equal(await redIn(tab), 0);
});

test("a key that comes between the read and the capture is covered", async () => {
  const tab = await on.agent.open(`<p>${KEYS[0]}<p id=p ${RED}></p><script>(function watch() {
    if (CSS.highlights.size === 0) return requestAnimationFrame(watch);
    p.textContent = "${KEYS[1]}"; hit("came") })()</script>`);
  assert.equal(await redIn(tab), 0);
  await on.site.saw("came");
});

test("the characters of a masked passage stay where replies show them", async () => {
  const tab = await on.agent.open(
    `<p>See https://a.test/list?page=2 for more.<p>Or add <b ${RED}>?page=2</b> yourself.`,
  );
  assert.match(await tab.read(), /list\?… for more\.\nOr add \?page=2/);
  assert.ok((await redIn(tab)) > 0);
  assert.match((await picture(tab)).text, /note: 1 private/);
});
