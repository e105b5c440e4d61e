import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { inspectPicture } from "../../support/picture.mjs";

const RED = { red: [255, 0, 0] };
const KEY = `ghp_${"a1B2c3D4e5".repeat(4)}`;
const spot = (top) => `<body style="margin:0;height:1800px"><canvas id=c width=12 height=12 onclick="hit('spot')"
  style="position:absolute;left:333px;top:${top}px;background:red"></canvas>`;

for (const [name, options, zoom] of [
  ["headless", {}, 1],
  [
    "in a real window at device scale 2 and zoom 125%",
    { headed: true, flags: ["--force-device-scale-factor=2"] },
    1.25,
  ],
]) {
  describe(`screenshots, ${name}`, () => {
    const on = useRig(options);
    const open = async (html) => {
      const url = on.site.page(html);
      const tab = await on.agent.open(url);
      await on.rig.browser.inWorker(
        `chrome.tabs.query({ url: "${url}" }).then(([tab]) => chrome.tabs.setZoom(tab.id, ${zoom}))`,
      );
      return Object.assign(tab, { url });
    };
    const picture = async (tab, args, colours = RED) => {
      const { text, images } = await tab.call("screenshot", args);
      assert.equal(images.length, 1, text);
      assert.ok(images[0].data.length < 1_000_000);
      return { text, ...(await inspectPicture(on.rig.browser, images[0], colours)) };
    };

    for (const [kind, top, args] of [
      ["the viewport", 111, {}],
      ["a region", 111, { region: "300,90,100,60" }],
      ["the full page", 1500, { full_page: true }],
    ]) {
      test(`at= read off a picture of ${kind} hits that spot`, async () => {
        const tab = await open(spot(top));
        const { red } = await picture(tab, args);
        await tab.must("click", { target: `at=${red.centre}` });
        await on.site.saw("spot");
      });
    }

    test("a picture of an element in a frame far below holds just that element", async () => {
      const frame = on.site.page(`<p style="margin:30px;width:60px;height:40px;background:red" id=e></p>`, {
        host: "other.test",
      });
      const tab = await open(`<iframe style="margin:2000px 20px;border:9px solid" src="${frame}"></iframe>`);
      const { red, width, height } = await picture(tab, { target: "css=#e", format: "png" });
      assert.ok(
        Math.abs(width / height - 1.5) < 0.1 && red.count > 0.9 * width * height,
        JSON.stringify({ red, width, height }),
      );
    });

    test("a page 30,000 px tall is pictured in a legible part, which the reply names", async () => {
      const tab = await open(
        `<body style="margin:0;height:30000px"><p id=end style="position:absolute;top:29900px;margin:0;width:50px;height:50px;background:red">End`,
      );
      const top = await picture(tab, { full_page: true });
      assert.match(top.text, /from 0 to 2600 of 30000 px/);
      assert.ok(top.height < 2000 && top.height > 2600 * 0.7 && top.red.count === 0);
      await tab.must("scroll", { direction: "bottom" });
      const end = await picture(tab, { full_page: true });
      assert.match(end.text, /from 27400 to 30000/);
      assert.ok(end.red.count > 500);
    });

    test("noise is brought within the size limit", async () => {
      const tab =
        await open(`<body style="margin:0"><canvas id=c width=1200 height=2400></canvas><script>const image = new ImageData(1200, 2400);
        image.data.set(image.data.map(() => Math.random() * 256)); c.getContext("2d").putImageData(image, 0, 0)</script>`);
      assert.ok((await picture(tab, { full_page: true, format: "png" })).height < 2000);
    });

    test("labels are drawn on the controls, and find gives the same boxes", async () => {
      const tab = await open(
        `<button style="position:absolute;left:100px;top:80px;width:120px;height:40px">Go</button>`,
      );
      const { label } = await picture(tab, { labels: true, format: "png" }, { label: [194, 24, 91] });
      assert.ok(Math.abs(label.left - 100) <= 2 && label.top < 80 && label.count > 50, JSON.stringify(label));
      assert.match(await tab.must("find", { query: "Go", boxes: true }), /box=100,80,120,40/);
    });

    test("each picture shows the page as it is then, also where only a canvas has changed", async () => {
      const tab = await open(`<canvas id=c width=60 height=60></canvas><script>const pen = c.getContext("2d")</script>
        <button onclick="pen.fillStyle = pen.fillStyle === '#ff0000' ? 'blue' : 'red'; pen.fillRect(0, 0, 60, 60)">Paint</button>`);
      for (const isRed of [true, false, true, false]) {
        await tab.must("click", { target: "text=Paint" });
        assert.equal((await picture(tab, { format: "png" })).red.count > 0, isRed);
      }
    });

    test("a key that has come since the last read is covered", async () => {
      const tab = await open(`<p id=p style="color:red;font:bold 24px sans-serif">Nothing yet</p>`);
      assert.ok((await picture(tab, { format: "png" })).red.count > 0);

      await on.rig.browser.inWorker(`chrome.tabs.query({ url: "${tab.url}" }).then(([{ id }]) =>
        chrome.scripting.executeScript({ target: { tabId: id }, func: () => void (p.textContent = "${KEY}") }))`);
      assert.equal((await picture(tab, { format: "png" })).red.count, 0);
    });

    test("a shown password and a key are covered in the picture, and only while it is taken", async () => {
      const tab =
        await open(`<style>input,p{color:red;font:bold 24px sans-serif}</style><input id=i type=password value=hunter2>
        <p>${KEY.slice(0, 9)}<b>${KEY.slice(9)}</b></p>
        <svg width=900 height=60 viewBox="10 10 600 40"><text x=20 y=40 fill=red transform="rotate(-1)">${KEY}</text></svg><button onclick="i.type = 'text'; hit([i.getAnimations().length, CSS.highlights.size])">Show</button>`);
      await tab.must("click", { target: "text=Show" });
      assert.equal((await picture(tab, { format: "png" })).red.count, 0);
      on.site.forget();
      await tab.must("click", { target: "text=Show" });
      await on.site.saw([0, 0]);
      await on.rig.set("redaction.screenshots", false);
      assert.ok((await picture(tab, { format: "png" })).red.count > 0);
    });
  });
}
