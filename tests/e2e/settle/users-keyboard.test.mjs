// In a real window, while the user types in another program: nothing that an agent does takes a key from them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { startOtherProgram } from "../../support/other-program.mjs";

const on = useRig({ headed: true, guards: false });
let user;
const userReady = () => (user ??= startOtherProgram(on.rig));
const whileUserTypes = async (work) => (await userReady()).whileTyping(work);
const tabsOpen = () => on.rig.browser.inWorker("chrome.tabs.query({}).then((tabs) => tabs.length)");
const click = (tab, name) => tab.must("click", { target: `text=${name}` });

/** The active tab of the browser's window. */
async function frontTab(html) {
  const url = on.site.page(html);
  await on.rig.browser.openAsUser(url);
  return Object.assign(await on.agent.userTab(url), { url });
}

test("no input and no dialog in a window's active tab raises the window, and the page notices nothing", async () => {
  const tab = await frontTab(`<input aria-label=Note id=n onblur="hit('blur')">
    <select aria-label=Size onchange="hit(value); alert(value)"><option>S<option>M</select>
    <p onpointerdown="hit('grabbed')">Card</p><p onpointerup="hit('dropped')">Bin</p>
    <button onclick="hit([n.value, event.isTrusted])">Save</button>
    <button onclick="hit(confirm('Sure?')); setTimeout(alert, 50, 'Late')">Delete</button>
    <script>document.onvisibilitychange = () => hit("visibility")</script>`);
  const count = await tabsOpen();
  await whileUserTypes(async () => {
    await tab.must("type_text", { target: "text=Note", text: "hello" });
    await tab.must("hover", { target: "text=Card" });
    assert.deepEqual(on.site.hits, []);
    await click(tab, "Save");
    await tab.must("fill_form", { fields: [{ target: "text=Size", value: "M" }] });
    await tab.must("handle_dialog", { accept: true });
    await tab.must("drag", { target: "text=Card", to: "text=Bin" });
    assert.match(await click(tab, "Delete"), /^dialog confirm/m);
    assert.doesNotMatch(await on.agent.must("list_tabs"), /data:/);
    assert.match(await tab.must("handle_dialog", { accept: true }), /^dialog alert/m);
    await tab.must("handle_dialog", { accept: true });
  });
  for (const hit of [["hello", true], "M", "grabbed", "dropped", true]) await on.site.saw(hit);
  assert.equal(await on.rig.browser.activeUrl(), tab.url);
  assert.equal(await tabsOpen(), count);
});

test('"Leave site?" reaches only the agent, however the page is left and however it objects', async () => {
  const front = await frontTab("<p>The user's tab");
  const next = on.site.page("<h1>Next</h1>");
  on.site.route("/post", async (request, response) => response.end(`got ${await request.toArray()}`));
  const objecting = (objection, host) =>
    on.site.page(
      `<button onclick="${objection}">Edit</button><a href="${next}" target=_top>Away</a>
      <form method=post action=/post><input name=a value=1 aria-label=A><button name=b value=2>Send</button></form>
      <button onclick="history.back()">Return</button>`,
      { host },
    );
  const byHandler = objecting("onbeforeunload = () => 'Stay'");
  const byValue = objecting("window.addEventListener('beforeunload', (event) => { event.returnValue = 'Stay' })");
  const byCancel = objecting(
    "window.addEventListener('beforeunload', (event) => event.preventDefault())",
    "other.test",
  );
  const framed = on.site.page(`<a href="${next}">Top link</a><iframe width=600 src="${byCancel}"></iframe>`);
  await whileUserTypes(async () => {
    const tab = await on.agent.open(next);
    for (const [url, tool, args, arrival] of [
      [byHandler, "navigate", { url: next }, /# Next/],
      [byValue, "click", { target: "text=Away" }, /# Next/],
      [byHandler, "click", { target: "text=Return" }, /# Next/],
      [byCancel, "press_key", { target: "text=A", key: "Enter" }, /got a=1&b=2/],
      [framed, "click", { target: "text=Top link" }, /# Next/],
      [framed, "click", { target: "text=Away" }, /# Next/],
      [framed, "close_tab", {}, /tab has closed/],
    ]) {
      await tab.must("navigate", { url });
      await click(tab, "Edit");
      assert.match(await tab.must(tool, args), /^dialog beforeunload/m);
      assert.match(await tab.read(), /button "Edit"/);
      assert.match(await tab.must("handle_dialog", { accept: true }), arrival);
    }
  });
  assert.equal(await on.rig.browser.activeUrl(), front.url);
});

test("a link's new tab opens in the background, with the cookies and the referrer that it is due", async () => {
  on.site.route("/who", ({ headers }, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`cookie ${headers.cookie} from ${headers.referer}`),
  );
  const setsCookie = { headers: { "set-cookie": "strict=1; SameSite=Strict" } };
  await on.agent.open("Signed in", { ...setsCookie, host: "other.test" });
  const tab = await frontTab(`<a href=/who target=_blank onclick="event.stopPropagation()">Own</a>
    <a href="${on.site.url("/who", "other.test")}" target=_blank>Other</a> <a href=/who>Plain</a>
    <button onclick="window.open('/who', '_blank', 'noreferrer')">Script</button>
    <button onclick="Object.assign(document.createElement('a'), { href: '/who', target: '_blank' }).click()">Made</button>
    <script>document.cookie = "strict=2; SameSite=Strict"</script>`);
  const opened = async (name, more) => {
    const reply = await tab.must("click", { target: `text=${name}`, ...more });
    return on.agent.must("read_page", { tab: /^tab (\S+) .*\/who$/m.exec(reply)[1] });
  };
  await whileUserTypes(async () => {
    assert.ok((await opened("Own")).endsWith(`cookie strict=2 from ${tab.url}`));
    assert.match(await opened("Other"), /cookie undefined/);
    assert.match(await opened("Script"), /cookie strict=2 from undefined/);
    assert.match(await opened("Made"), /cookie strict=2/);
    assert.match(await opened("Plain", { button: "middle" }), /cookie strict=2/);
  });
  assert.equal(await on.rig.browser.activeUrl(), tab.url);
});

test("a popup that keeps its opener gives the keyboard back, and can then be clicked in the background", async () => {
  const other = on.site.page("<title>Opened</title>");
  const popup = on.site.page(`<button onclick="opener.postMessage('ann', '*')">Allow</button>`, { host: "other.test" });
  const tab = await frontTab(
    `<button onclick="window.open('${popup}')">Sign in</button><script>onmessage = (event) => hit(event.data)</script>
    <form method=post action="${other}" target=_blank><button>Preview</button></form><a href="${other}" target=help>Help</a>`,
  );
  const { takeFocus, hasFocus } = await userReady();
  await takeFocus();
  const handle = /^tab (\S+) .*other\.test/m.exec(await click(tab, "Sign in"))[1];
  await until(hasFocus);
  await whileUserTypes(() => on.agent.must("click", { tab: handle, target: "text=Allow" }));
  await on.site.saw("ann");
  for (const name of ["Preview", "Help"]) {
    assert.match(await click(tab, name), /^tab \S+ "Opened" /m);
    await until(hasFocus);
  }
  assert.equal(await on.rig.browser.activeUrl(), tab.url);
});

test("printing, a permission and a login are named, and none comes to the front", async () => {
  on.site.route("/private", (_, response) =>
    response.writeHead(401, { "www-authenticate": 'Basic realm="Staff"' }).end(),
  );
  const prints = on.site.page("<body onload=print()>Receipt");
  const tab = await frontTab(`<button onclick="print(); hit('went on')">Print</button>
    <button onclick="const frame = document.body.appendChild(document.createElement('iframe'));
      frame.contentWindow.print(); frame.remove()">Print a frame</button>
    <iframe src="${on.site.page("<script>onmessage = () => print()</script>", { host: "other.test" })}"></iframe>
    <button onclick="frames[0].postMessage('', '*'); setTimeout(() => {}, 300)">Print the other site</button>
    <button onclick="navigator.geolocation.getCurrentPosition(() => {})">Locate</button>
    <button onclick="Notification.requestPermission()">Notify</button>
    <button onclick="fetch('/private')">Load</button>`);
  await whileUserTypes(async () => {
    for (const name of ["Print", "Print a frame", "Print the other site"])
      assert.match(await click(tab, name), /^clicked .*\nnote: the page asked to print\. Nothing was printed[^\n]*$/);
    assert.match((await on.agent.open(prints)).opening, /asked to print.*\nReceipt/);
    assert.match(await click(tab, "Locate"), /asks for the permission "geolocation"\. Only the user[^\n]*$/);
    assert.match(await click(tab, "Notify"), /permission "notifications"/);
    assert.match(await click(tab, "Load"), /"http:\/\/127[^"]*" asks for a login\. The user must sign in[^\n]*$/);
    const login = await on.agent.open(on.site.url("/private", "other.test"));
    assert.match(login.opening, /^tab .*\nnote: the site .* The user must sign in[^\n]*$/);
    assert.match(await on.agent.must("list_tabs"), new RegExp(`^tab ${login.id} `, "m"));
  });
  await on.site.saw("went on");
});
