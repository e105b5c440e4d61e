import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { controlsOf, useRig } from "../../support/index.mjs";

const FORM = `<div style="height:500px">Pay here</div><label>Holder <input id=holder></label>
  <button style="width:24px;height:14px;font-size:6px;padding:0" onclick="hit([holder.value, event.isTrusted]);this.after('Paid')">Pay</button>`;

for (const headed of [false, true]) {
  describe(headed ? "frames in a hidden tab of a real window" : "frames", () => {
    const on = useRig({ headed, guards: false });
    const other = (html, host = "other.test") => on.site.page(html, { host });
    const FRAMES = {
      "cross-site": () => `<iframe src="${other(FORM)}"></iframe>`,
      "nested, scrolled and bordered": () =>
        `<div style="height:2000px"></div><iframe style="border:30px solid;padding:17px;width:500px;height:300px" src="${other(
          `<div style="height:900px"></div><iframe style="border:9px solid" src="${other(FORM, "third.test")}"></iframe>`,
        )}"></iframe>`,
      "scaled and turned": () =>
        `<div style="transform:scale(.6) rotate(8deg);transform-origin:90% 10%"><iframe style="width:700px;height:600px;border:12px solid" src="${other(FORM)}"></iframe></div>`,
      srcdoc: () => `<iframe srcdoc="<script src=/hit.js></script>${FORM.replaceAll('"', "&quot;")}"></iframe>`,
      sandboxed: () => `<iframe sandbox=allow-scripts src="${other(FORM)}"></iframe>`,
      "shadow-held": () =>
        `<div id=h></div><script>h.attachShadow({ mode: "closed" }).innerHTML = '<iframe src="${other("<p>First")}"></iframe><iframe src="${other(FORM)}"></iframe>'</script>`,
    };

    for (const [kind, frame] of Object.entries(FRAMES)) {
      test(`a form in a ${kind} frame is read in place, filled and submitted`, async () => {
        const tab = await on.agent.open(`<p>Above</p>${frame()}<p>Below</p>`);
        const outline = await tab.read();
        assert.match(outline, /Above\n(First\n)?Pay here\n.*"Holder".*"Pay"\]\nBelow$/);
        const [holder, pay] = controlsOf(outline);
        const reply = await tab.must("fill_form", {
          fields: [{ target: holder.ref, value: "Ann Lee" }],
          submit: pay.ref,
        });
        await on.site.saw(["Ann Lee", true]);
        assert.match(reply, /^\+ .*Paid/m);
      });
    }

    test("a frame that may run no scripts is read, and its link followed", async () => {
      const next = other("<p>Second page");
      const tab = await on.agent.open(`<iframe sandbox src="${other(`<a href="${next}">Next</a>`)}"></iframe>`);
      assert.match(await tab.must("click", { target: "text=Next" }), /^\+ Second page/m);
    });

    test("a card number in a payment frame is typed only where the user allows it for that frame's site", async () => {
      const card = other(`<input autocomplete=cc-number aria-label=Number onchange="hit(value)">`, "pay.test");
      const tab = await on.agent.open(`<iframe src="${card}"></iframe>`);
      const fields = [{ target: "text=Number", value: "4242424242424242" }];
      await on.rig.set("sites.passwords", ["127.0.0.1"]);
      assert.equal((await tab.call("fill_form", { fields })).code, "protected_field");
      await on.rig.set("sites.passwords", ["pay.test"]);
      assert.doesNotMatch(await tab.must("fill_form", { fields }), /4242/);
      await on.site.saw("4242424242424242");
    });

    test("the documents in an object and an embed are read in place and clicked", async () => {
      const inner = (name) => on.site.page(`<button onclick="hit('${name}')">${name}</button>`, { host: "other.test" });
      const tab = await on.agent.open(`<iframe></iframe><embed type=text/html src="${inner("Embedded")}">
    <object type=text/html data="${inner("Held")}"></object>`);
      for (const name of ["Embedded", "Held"]) {
        await tab.must("click", { target: `text=${name}` });
        await on.site.saw(name);
      }
    });

    test("a frame in design mode is a field, named by its title", async () => {
      const tab =
        await on.agent.open(`<iframe id=f title=Story srcdoc="<p>old" onload="contentDocument.designMode = 'on'"></iframe>
    <button onclick="hit(f.contentDocument.body.innerText.trim())">Send</button>`);
      await tab.must("fill_form", { fields: [{ target: "text=Story", value: "new" }], submit: "text=Send" });
      await on.site.saw("new");
    });

    test("a banner over a frame is named, and nothing in the frame is clicked", async () => {
      const tab = await on.agent.open(`<iframe src="${other("<button onclick=hit(1)>Buy</button>")}"></iframe>
        <div style="position:fixed;inset:0;background:#eee">Cookies?<button onclick="parentNode.remove()">Accept</button></div>`);
      const { text } = await tab.call("click", { target: "text=Buy" });
      assert.match(text, /^not_actionable: .*covered by .*Cookies.*"Accept"/);
      assert.deepEqual(on.site.hits, []);
      await tab.must("click", { target: controlsOf(text).at(-1).ref });
      await tab.must("click", { target: "text=Buy" });
      await on.site.saw(1);
    });
  });
}
