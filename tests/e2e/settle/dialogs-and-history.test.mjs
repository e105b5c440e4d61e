// Dialogs that stop a page, and moving through its history.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";

const on = useRig();
const button = (code) => `<p id=out>Idle</p><button onclick="${code}">Go</button>`;

test("confirm and prompt are named at once, block other calls, and take an answer", async () => {
  const tab = await on.agent.open(button("hit(out.textContent = confirm('Sure?') + ' ' + prompt('Name?', 'Bob'))"));
  assert.match(await tab.must("click", { target: "text=Go" }), /^clicked .*\ndialog confirm "Sure\?"$/);
  assert.match((await tab.call("read_page")).text, /^dialog_open: [\s\S]*dialog confirm "Sure\?"/);
  assert.match(await tab.must("handle_dialog", { accept: false }), /^dialog prompt "Name\?"$/m);
  assert.match(await tab.must("handle_dialog", { accept: true, text: "Ann" }), /^\+ false Ann$/m);
  await on.site.saw("false Ann");
  assert.equal((await tab.call("handle_dialog", { accept: true })).code, "bad_request");
});

test("an alert during load, after a timer, or from a select is named, and its tab can still be closed", async () => {
  const tab = await on.agent.open(`<script>alert("Hello")</script>${button("setTimeout(alert, 100, 'Late')")}
    <select aria-label=Pick onchange="alert('Picked')"><option>a<option>b</select>`);
  assert.match(tab.opening, /^dialog alert "Hello"$/m);
  assert.match(await tab.must("handle_dialog", { accept: true }), /button "Go"/);
  assert.match(await tab.must("click", { target: "text=Go" }), /^dialog alert "Late"$/m);
  await tab.must("handle_dialog", { accept: true });
  assert.match(
    await tab.must("fill_form", { fields: [{ target: "text=Pick", value: "b" }] }),
    /^dialog alert "Picked"$/m,
  );
  assert.equal(await tab.must("close_tab"), `closed ${tab.id}`);
});

test("beforeunload is named when leaving or closing, and can be refused or accepted", async () => {
  const tab = await on.agent.open(button("onbeforeunload = (event) => event.preventDefault()"));
  await tab.must("click", { target: "text=Go" });
  const url = on.site.page(`<h1>Elsewhere</h1>${button("onbeforeunload = (event) => event.preventDefault()")}`);
  assert.match(await tab.must("navigate", { url }), /^dialog beforeunload/m);
  assert.match(await tab.must("handle_dialog", { accept: false }), /no change/);
  await tab.must("navigate", { url });
  assert.match(await tab.must("handle_dialog", { accept: true }), /# Elsewhere/);
  await tab.must("click", { target: "text=Go" });
  assert.match(await tab.must("close_tab"), /^dialog beforeunload/m);
  assert.match(await tab.must("handle_dialog", { accept: true }), /tab has closed/);
  assert.equal((await tab.call("read_page")).code, "no_such_tab");
});

test("back, forward, a link's ref and an anchor all arrive", async () => {
  const second = on.site.page("<h1>Second</h1>");
  const tab = await on.agent.open(`<h1>First</h1><a href="${second}?key=1">Next</a>`);
  assert.equal((await tab.call("navigate", { url: "back" })).code, "bad_request");
  assert.match(await tab.must("navigate", { url: await tab.ref("link", "Next") }), /\?… .*\n# Second/);
  assert.match(await tab.must("navigate", { url: `${second}?key=1#end` }), /# Second/);
  await tab.must("navigate", { url: "back" });
  assert.match(await tab.must("navigate", { url: "back" }), /# First/);
  assert.match(await tab.must("navigate", { url: "forward" }), /# Second/);
  assert.match(await tab.must("navigate", { url: on.site.page("Gone", { status: 404 }) }), /HTTP 404/);
});

test("a page that a click has left answers when it comes back from the browser's cache", async () => {
  // Holding loads for the guard can keep a page out of that cache.
  await on.rig.switchGuardsOff();
  const tab =
    await on.agent.open(`<a href="${on.site.page("Help")}">Help</a><button onclick="hit('pressed')">Press</button>
    <script>onpageshow = ({ persisted }) => persisted && hit("restored")</script>`);
  await tab.must("click", { target: "text=Help" });
  await tab.must("navigate", { url: "back" });
  await tab.must("click", { target: "text=Press" });
  assert.deepEqual(on.site.hits, ["restored", "pressed"]);
});
