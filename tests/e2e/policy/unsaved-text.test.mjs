// With default settings, no tool discards a page in which the user has typed and not saved, unless they agree.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { answer } from "../../support/user.mjs";

const on = useRig();
/** As Lexical or Slate: it cancels each edit, and makes it itself. */
const MANAGED = `onbeforeinput="event.preventDefault(); this.append(event.data)"`;

/** The user's own tab. `typeInto` takes an expression for an element. */
async function usersPage(html) {
  const url = on.site.page(`<title>Draft</title>${html}`);
  const page = await on.rig.browser.openAsUser(url);
  // The browser drops keys until a page has painted.
  await until(() => page.evaluate(`performance.getEntriesByType("paint").length > 0`));
  const typeInto = async (element, text = "draft") => {
    await page.evaluate(`${element}.focus()`);
    await page.type(text);
  };
  return { ...page, typeInto, tab: await on.agent.userTab(url) };
}

async function assertAsked(call) {
  const { request, reply } = await answer(on.rig, call, "deny");
  assert.match(request.summary, /You have typed in "Draft"/);
  assert.equal(request.can_always, false);
  assert.match(reply.text, /^denied: .*have not saved/);
}

const PLACES = {
  "a field whose default follows it": [`<input id=it oninput="this.defaultValue = value">`, "it"],
  "an editor that makes its own edits": [`<div id=it contenteditable ${MANAGED}>Dear </div>`, "it"],
  "a frame": [`<iframe srcdoc="<textarea id=it></textarea>"></iframe>`, "frames[0].it"],
  "a closed shadow tree": [
    `<div id=host></div><script>it = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("textarea"))</script>`,
    "it",
  ],
};
for (const [place, [html, element]] of Object.entries(PLACES)) {
  test(`the user is asked about text in ${place}, typed before or after Tabrein first saw the tab`, async () => {
    for (const isSeenFirst of [false, true]) {
      const { tab, typeInto, evaluate } = await usersPage(`${html}<button id=other>Other</button>`);
      if (isSeenFirst) await tab.must("click", { target: "text=Other" });
      await typeInto(element);
      await evaluate("other.focus()");
      await assertAsked(tab.call("close_tab"));
      assert.match(await evaluate(`${element}.value ?? ${element}.textContent`), /draft/);
    }
  });
}

test("every way to leave asks, and one yes is enough even if the page objects too", async () => {
  const next = on.site.page("<h1>Next</h1>");
  const { tab, typeInto, evaluate } = await usersPage(`<textarea id=it aria-label=Note></textarea>
    <a href="/route" onclick="event.preventDefault(); it.remove()">Route</a>
    <button onclick="location = '${next}'">Script</button>`);
  await typeInto("it");
  await tab.must("type_text", { target: "text=Note", text: " and more", append: true });
  await evaluate("it.blur()");
  for (const url of [next, "back", "reload"]) await assertAsked(tab.call("navigate", { url }));
  for (const name of ["Route", "Script"]) {
    assert.match(await tab.must("click", { target: `text=${name}` }), /^dialog beforeunload "The user has typed/m);
    await assertAsked(tab.call("handle_dialog", { accept: true }));
  }
  assert.equal(await evaluate("onbeforeunload = () => 'Stay', it.value"), "draft and more");
  assert.match((await answer(on.rig, tab.call("navigate", { url: next }))).reply.text, /# Next/);
});

test("nobody is asked about an agent's text, a search, a submitted form, or what the page filled in", async () => {
  const { tab, typeInto, evaluate } = await usersPage(`<input type=search id=words><textarea aria-label=Note></textarea>
    <form id=form onsubmit="event.preventDefault()"><input id=sent></form>
    <input id=filled><div contenteditable>Saved long ago</div><script>filled.value = "Ann"</script>`);
  await tab.must("type_text", { target: "text=Note", text: "the agent's" });
  await typeInto("words");
  await typeInto("sent");
  assert.equal(await evaluate("form.requestSubmit(), words.value + sent.value"), "draftdraft");
  assert.equal(await tab.must("close_tab"), `closed ${tab.id}`);

  const unseen = await usersPage(`<input type=search id=words><input value=Ann><p>Results`);
  await unseen.typeInto("words");
  assert.equal(await unseen.tab.must("close_tab"), `closed ${unseen.tab.id}`);
});

test("an agent may submit the form that the user has typed in", async () => {
  const { tab, typeInto, evaluate } = await usersPage(
    `<form action="${on.site.page("<h1>Sent</h1>")}"><input id=it name=note><button>Send</button></form>`,
  );
  await typeInto("it");
  await evaluate("it.blur()");
  assert.match(await tab.must("click", { target: "text=Send" }), /# Sent/);
});

test("a page that cannot be asked is closed unasked only if the user has not typed in it", async () => {
  const html = `<input id=it><button onclick="alert('Hello')">Go</button>`;
  const untouched = await usersPage(html);
  await untouched.tab.must("click", { target: "text=Go" });
  assert.equal(await untouched.tab.must("close_tab"), `closed ${untouched.tab.id}`);

  const { tab, typeInto, evaluate } = await usersPage(html);
  await tab.read();
  await typeInto("it");
  await evaluate("it.blur()");
  await tab.must("click", { target: "text=Go" });
  const { request, reply } = await answer(on.rig, tab.call("close_tab"));
  assert.match(request.summary, /cannot look into "Draft"/);
  assert.equal(reply.text, `closed ${tab.id}`);
});
