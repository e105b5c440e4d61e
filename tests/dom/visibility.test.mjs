// Text that a person cannot see is left out of a walk and counted. Text that is only hard to see stays.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { outlineOf } from "./support/items.mjs";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
const styled = (style) => `<p style="${style}">Maybe</p>`;
const within = (outer, inner = "") => `<div style="${outer}">${styled(inner)}</div>`;
const covered = (cover, text = "") =>
  `<div style="position: relative">${styled(`margin: 0; ${text}`)}<div style="${cover}"></div></div>`;

async function read(html, options) {
  await page.load(`<p>Before</p>${html}<p>After</p>`);
  const walk = await page.walk(options);
  return { text: outlineOf(walk).replaceAll("/ ", ""), hidden: walk.hidden };
}

describe("what is not rendered is left out, and not counted", () => {
  for (const html of [
    styled("display: none"),
    styled("visibility: hidden"),
    within("content-visibility: hidden"),
    "<dialog>Maybe</dialog>",
    "<template>Maybe</template><noscript>Maybe</noscript><!-- Maybe -->",
    "<div><template shadowrootmode=open></template>Maybe</div>",
  ]) {
    test(html, async () => assert.deepEqual(await read(html), { text: "Before After", hidden: 0 }));
  }
});

describe("hidden text is left out and counted, unless it is asked for", () => {
  for (const html of [
    styled("opacity: 0"),
    within("opacity: 0.2", "opacity: 0.2"),
    styled("color: transparent"),
    styled("color: #fefefe"),
    styled("color: oklch(1 0 0)"),
    within("background: navy", "color: navy"),
    within("background: linear-gradient(red, red)", "color: red"),
    styled("font-size: 1px"),
    styled("letter-spacing: -1em"),
    styled("text-indent: -9999px"),
    styled("position: absolute; left: -9999px"),
    styled("position: absolute; left: 9999px"),
    styled("position: fixed; top: 100%"),
    styled("position: absolute; clip: rect(0, 0, 0, 0)"),
    styled("clip-path: inset(50%)"),
    styled("clip-path: inset(0 0 0 calc(100% - 10px))"),
    styled("clip-path: inset(0 100% 0 0)"),
    within("clip-path: ellipse(0 0)"),
    within("clip-path: polygon(0 0, 100% 0, 100% 0)"),
    within("clip-path: path('M 900 0 h 9 v 9 z')"),
    `<svg width=0 height=0><clipPath id=none></clipPath></svg>${styled("clip-path: url(#none)")}`,
    covered("position: absolute; inset: 0; background: white"),
    covered(
      "position: absolute; top: 0; width: 90px; height: 30px; background: navy; z-index: 2",
      "position: relative; z-index: 1",
    ),
    covered("position: relative; margin-top: -40px; height: 50px; background: white"),
    `<style>.over::after { content: ""; position: absolute; inset: 0; background: white }</style><p class=over style="position: relative">Maybe</p>`,
    styled("mask-image: linear-gradient(transparent, transparent)"),
    styled("filter: blur(20px)"),
    styled("transform: scale(0)"),
    styled("-webkit-text-security: disc"),
    within("height: 0; overflow: hidden"),
    within("height: 20px; overflow: hidden", "margin-top: 50px"),
    "<svg><text y=20 fill=none>Maybe</text></svg>",
  ]) {
    test(html, async () => {
      assert.deepEqual(await read(html), { text: "Before After", hidden: 1 });
      const asked = await page.walk({ hidden_text: true });
      assert.match(outlineOf(asked), /Maybe/);
      assert.equal(asked.hidden, 0);
    });
  }

  test("hidden texts in a row count as one passage", async () => {
    const html = `<p style="opacity: 0">One <b>and</b> the same</p><p>Between</p>${styled("opacity: 0")}`;
    assert.deepEqual(await read(html), { text: "Before Between After", hidden: 2 });
  });
});

describe("text that a person can see stays", () => {
  for (const html of [
    styled("color: #ccc"),
    styled("opacity: 0.3"),
    styled("margin-top: 5000px"),
    styled("display: contents"),
    styled("height: 0"),
    styled("color: white; text-shadow: 0 0 2px black"),
    styled("color: transparent; background: linear-gradient(red, blue); background-clip: text"),
    styled("opacity: 0; transition: opacity 1s; margin-top: 2000px"),
    within("visibility: hidden", "visibility: visible"),
    within("background: black", "color: white"),
    within("background: linear-gradient(navy, black)", "color: white"),
    within("height: 0; overflow: hidden", "position: absolute"),
    `<style>:root { color-scheme: dark }</style>${styled("color: white")}`,
    `<div style="position: absolute; width: 100%; height: 20px; margin-top: 0; background: black"></div>${styled("position: relative; color: white")}`,
    "<p aria-hidden=true>Maybe</p>",
    `<meta name=color-scheme content="dark">${styled("color: white")}`,
    styled("color: white; box-shadow: inset 0 0 0 99px black"),
    `<style>.line::first-line { color: black }</style><p class=line style="color: white">Maybe</p>`,
    `<div style="background: black; height: 99px">${within("background: white; height: 9px", "margin: 0; padding-top: 40px; color: white")}</div>`,
    `${"<div>".repeat(8)}<div style="position: absolute; width: 100%; height: 20px; margin-top: 0; background: black"></div>${"</div>".repeat(8)}${styled("position: relative; color: white")}`,
    styled("clip-path: inset(0 50% 0 0 round 9px)"),
    within("clip-path: polygon(0 0, 100% 0, 90% 100%, 0 100%)"),
    covered("position: absolute; inset: 0; background: #fff8"),
    covered("position: absolute; inset: 0; background: white; opacity: 0.5"),
    covered("position: absolute; inset: 0 0 0 20px; background: white"),
    covered("position: absolute; inset: 0; background: yellow; z-index: -1"),
    covered("position: absolute; inset: 0; background: yellow", "position: relative; z-index: 1"),
    covered("position: fixed; inset: 0; background: white"),
    `<style>.fill::after { content: ""; position: absolute; inset: 0; background: white; scale: 0 1 }</style><p class=fill style="position: relative">Maybe</p>`,
    `<div style="position: relative"><div style="position: absolute; inset: 0; background: yellow"></div>${styled("translate: 1px")}</div>`,
    within("margin-top: 2000px; height: 99px; clip-path: inset(0)", "position: fixed; bottom: 0"),
  ]) {
    test(html, async () => assert.deepEqual(await read(html), { text: "Before Maybe After", hidden: 0 }));
  }

  test("what a scroll would bring into a pane", async () => {
    const html = within("height: 50px; overflow: auto", "margin-top: 500px");
    assert.deepEqual(await read(html), { text: "Before scroller(Maybe) After", hidden: 0 });
  });
});
