// What the browser did during an action is named. Those events that need a real window are in users-keyboard.test.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";

const on = useRig();
const KEY = `ghp_${"a1B2c3".repeat(6)}`;
/** The reply's lines after the one that says what was clicked. */
const notesOf = async (tab, name) => (await tab.must("click", { target: `text=${name}` })).replace(/^.*\n/, "");
const fileAt = (path, name) =>
  on.site.route(path, (_, response) =>
    response.writeHead(200, { "content-disposition": `attachment; filename="${name}"` }).end("a,b"),
  );
const download = (name) => `note: the browser began the download "${name}", into its own download folder`;

test("a download is named, whether a link, a script, a frame, a new tab or an address starts it", async () => {
  const file = fileAt("/export", "report.csv");
  const tab = await on.agent.open(`<a href=/export>Link</a> <a href=/export target=_blank>Tab</a>
    <a href="${fileAt("/key", `key ${KEY}.txt`)}">Key</a> <button onclick="window.open('/export')">Popup</button> <iframe name=sink></iframe> <a href=/export target=sink>Frame</a>
    <button onclick="Object.assign(document.createElement('a'),
      { href: window.URL.createObjectURL(new Blob(['x'])), download: 'made.txt' }).click()">Blob</button>`);
  const tabs = await on.agent.must("list_tabs");
  for (const name of ["Link", "Tab", "Frame"]) assert.equal(await notesOf(tab, name), download("report.csv"));
  assert.equal(await notesOf(tab, "Blob"), download("made.txt"));
  assert.match(await notesOf(tab, "Key"), /download "key <redacted[^>]*>\.txt"/);
  assert.match(await tab.must("navigate", { url: file }), /page stays as it was\nnote: .* "report\.csv"/);
  assert.match(await on.agent.must("open_tab", { url: file }), /no tab was opened\nnote: .* "report\.csv"/);
  assert.equal(await on.agent.must("list_tabs"), tabs);
  assert.match(await notesOf(tab, "Popup"), /^note: the browser began a download/m);
});

test("an uncaught error is named, masked and clipped, and one that the page handles is not", async () => {
  const tab = await on.agent.open(`<input type=password id=word aria-label=Password value="correct horse">
    <button onclick="cart.pay()">Throw</button>
    <button onclick="setTimeout(() => Promise.reject(new Error('${KEY} ' + word.value + ' no'.repeat(9000))))">Reject</button>
    <button onclick="for (let n = 0; n < 99; n++) reportError(new Error(n))">Many</button>
    <button onclick="window.onerror = () => true; throw 1">Handled</button><script>missing()</script>`);
  assert.match(tab.opening, /uncaught error "ReferenceError: missing is not defined"/);
  assert.equal(
    await notesOf(tab, "Throw"),
    'note: the page threw the uncaught error "ReferenceError: cart is not defined"',
  );
  assert.match(await notesOf(tab, "Reject"), /^note: .* "Error: <redacted[^>]*> <redacted[^>]*>[ no]{99,200}…"$/);
  assert.equal((await notesOf(tab, "Many")).split("\n").length, 4);
  assert.equal(await notesOf(tab, "Handled"), "no change");
});

test("what happened during an earlier step of a call is still told", async () => {
  const tab = await on.agent.open(`<input aria-label=Name onchange="check()"><input aria-label=City>
    <button onclick="print()">Send</button>`);
  const fields = ["Name", "City"].map((name) => ({ target: `text=${name}`, value: "x" }));
  const reply = await tab.must("fill_form", { fields, submit: "text=Send" });
  assert.match(reply, /check is not defined[\s\S]*asked to print/);
});

test("a link for another program, a blocked popup and a decided permission are told as they are", async () => {
  const tab = await on.agent.open(`<a href="mailto:ann@example.test?body=private">Mail</a>
    <a href="tel:123" target=_blank>Call</a> <button onclick="window.open('app://join')">Join</button>
    <button onclick="window.open('/hit.js'); window.open('/second')">Twice</button>
    <button onclick="navigator.mediaDevices.getUserMedia({ video: true }).catch(() => {})">Film</button>`);
  for (const [name, link] of Object.entries({ Mail: "mailto:ann@example.test", Call: "tel:123", Join: "app://join" }))
    assert.ok(
      (await notesOf(tab, name)).startsWith(`note: the link "${link}" is for another program, and was not opened`),
    );
  assert.match(await notesOf(tab, "Twice"), /^tab .*hit\.js\nnote: the browser blocked the popup ".*\/second"$/);
  const decide = (setting) => on.rig.browser.cdp("Browser.setPermission", { permission: { name: "camera" }, setting });
  await decide("denied");
  assert.match(await notesOf(tab, "Film"), /"camera", which the browser refuses$/);
  await decide("granted");
  assert.equal(await notesOf(tab, "Film"), "no change");
});

test("an event from a frame of a blocked site is told without that site's words", async () => {
  const frame = on.site.page(`<script>onmessage = () => window.open("app://account-42")</script>`, {
    host: "other.test",
  });
  const tab = await on.agent.open(`<iframe src="${frame}"></iframe>
    <button onclick="frames[0].postMessage('', '*'); setTimeout(() => {}, 300)">Go</button>`);
  await on.rig.set("sites.blocked", ["other.test"]);
  assert.match(await notesOf(tab, "Go"), /^note: the link is for another program/);
});

test("what another frame copies during an action goes to the agent's clipboard", async () => {
  const frame = on.site.page(`<script>onmessage = () => navigator.clipboard.writeText("from the frame")</script>`, {
    host: "localhost",
  });
  const tab = await on.agent.open(`<iframe src="${frame}"></iframe>
    <button onclick="frames[0].postMessage('', '*'); setTimeout(() => {}, 300)">Copy</button>`);
  assert.equal(await notesOf(tab, "Copy"), 'copied "from the frame" to your clipboard');
});

test("a batch says that a dialog holds a step, and goes on only to answer it", async () => {
  const tab = await on.agent.open(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>
    <button onclick="confirm('Sure?')">Delete</button>`);
  await tab.must("click", { target: "text=Edit" });
  const step = (tool, args) => ({ tool, args: { tab: tab.id, ...args } });
  const leave = step("navigate", { url: on.site.page("<h1>Left</h1>") });
  const stopped = await on.agent.call("batch", { calls: [leave, step("read_page")] });
  assert.equal(stopped.code, "dialog_open");
  assert.match(stopped.text, /^step 1 navigate held by a dialog\n[\s\S]*^step 2 read_page failed$/m);
  const calls = [step("click", { target: "text=Delete" }), step("handle_dialog", { accept: false })];
  const reply = await on.agent.must("batch", { calls: [...calls, leave, step("handle_dialog", { accept: true })] });
  const verdicts = [...reply.matchAll(/^step \d \w+ (.*)/gm)].map((match) => match[1]);
  assert.deepEqual(verdicts, ["held by a dialog", "done", "held by a dialog", "done"]);
  assert.match(reply, /# Left/);
});
