import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { compareNames } from "../../support/names.mjs";

const on = useRig();

const CASES = `<style>.pre::before{content:"Pre "}.alt::after{content:"★" / "Star"}.up{text-transform:uppercase}i{display:inline-block;width:9px;height:9px}</style>
  <button aria-labelledby="a b">x</button><span id=a>One</span><span id=b hidden>Two <b>deep</b></span>
  <button id=self aria-labelledby="self a" aria-label="Delete">x</button>
  <button aria-labelledby=absent aria-label=" ">Fallback</button>
  <button class=pre>fix</button><button class=alt>Rate</button><button class=up>shout</button>
  <a href=#><img alt="Logo" width=9 height=9>Home</a><a href=#><div>Two</div><div>blocks</div></a><a href=#>in<b>line</b></a>
  <a href=# title=Tip><i></i></a><a href=#><i title="Inner tip"></i></a><a href=#>Tab<div title="Close it"><svg width=9 height=9></svg></div></a>
  <a href=#>Text<i title="Icon tip"></i></a><a href=#><img title="Pictured" src="data:," width=9 height=9></a>
  <button><svg width=9 height=9><title>Vector</title></svg></button><button><svg width=9 height=9 role=img aria-label=Drawn></svg> icon</button>
  <button>Seen<span aria-hidden=true> not</span><span hidden> nor</span><span style="visibility:hidden"> none</span></button>
  <button>Line<br>break</button><button><span style="position:absolute;clip:rect(0,0,0,0)">Reader</span>only</button>
  <label>Wrapped <input></label><label for=f>First</label><label for=f>second</label><input id=f>
  <label for=h hidden>Hidden label</label><input id=h placeholder=Holder><input title=Titled placeholder=Other><input placeholder="Only holder">
  <label>Pick <select><option>opt</select></label><label><input type=checkbox> Agree to <a href=#>terms</a></label>
  <input type=submit><input type=reset><input type=button value=Valued><input type=image alt=Imaged width=9 height=9>
  <label>Labelled <button>content</button></label><details><summary>Sum<b>mary</b></summary></details>
  <div role=checkbox aria-checked=false tabindex=0>Own text</div><div role=textbox contenteditable aria-placeholder="Write here"></div>
  <ul role=tree><li role=treeitem aria-expanded=true>Parent<ul role=group><li role=treeitem>Child</ul></ul>
  <svg width=50 height=20><a href=#><text y=15>Vector link</text></a></svg>
  <div id=host>Slotted</div><script>host.attachShadow({ mode: "closed" }).innerHTML = "<button>In <slot></slot></button>"</script>`;

async function check(context, url) {
  const { total, missing, unmatched } = await compareNames(on.rig.browser, await on.agent.open(url), url);
  context.diagnostic(`${total - missing.length} of ${total} names agree`);
  assert.ok(total > 30);
  assert.deepEqual(missing, [], `Chromium has ${JSON.stringify(missing)}, and Tabrein ${JSON.stringify(unmatched)}`);
}

test("each rule of accessible naming gives the name that Chromium gives", (context) =>
  check(context, on.site.page(CASES)));

test("the names on a page of Python's manual are Chromium's", (context) => {
  on.site.serveFolder("/manual", "/usr/share/doc/python3.11/html");
  return check(context, on.site.url("/manual/library/functions.html"));
});
