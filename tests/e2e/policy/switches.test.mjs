// The user's switches, and what is kept from an agent.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { controlsOf, useRig } from "../../support/index.mjs";
import { grant, optInTools, switchOn } from "../../support/toolbox.mjs";
import { answer } from "../../support/user.mjs";

// Only a browser with a window can ask for the optional permissions.
const shared = useRig({ headed: true });
const MODES = ["outline", "controls", "text", "markdown", "html", "links", "frames", "changes"];

const WITNESS = `<title>Witness</title><label>Name <input id="field"></label> <button>Save</button> <p>Bin</p>
  <div style="height: 300vh"></div><script>
  const events = [];
  for (const type of ["pointermove", "pointerdown", "click", "keydown", "input", "focusin", "scroll"]) {
    addEventListener(type, () => events.push(type), true);
  }
</script>`;

/** A page that notes all input, and arguments for each listed tool that would work on it. */
async function witness() {
  const { rig, site, agent } = shared;
  const optIn = await optInTools(rig);
  const { outbox } = await switchOn(rig, ...optIn);
  writeFileSync(join(outbox, "note.txt"), "");
  // The display's own pointer would count as input.
  await rig.xdotool("mousemove", "0", "999");
  const url = site.page(WITNESS);
  const page = await rig.browser.openAsUser(url);
  const tab = await agent.userTab(url);
  const on = (args) => ({ tab: tab.id, ...args });
  const elsewhere = site.page("Elsewhere");
  const examples = {
    status: {},
    list_tabs: {},
    open_tab: { url: elsewhere },
    navigate: on({ url: elsewhere }),
    close_tab: on(),
    arrange_tabs: { action: "group", tabs: [tab.id] },
    release_tab: on(),
    read_page: on(),
    find: on({ query: "Save" }),
    screenshot: on(),
    wait_for: on({ text: "Save" }),
    scroll: on({ direction: "down" }),
    click: on({ target: "text=Save" }),
    hover: on({ target: "text=Save" }),
    drag: on({ target: "text=Save", to: "text=Bin" }),
    type_text: on({ target: "text=Name", text: "Ada" }),
    fill_form: on({ fields: [{ target: "text=Name", value: "Ada" }] }),
    press_key: on({ key: "a", target: "text=Name" }),
    handle_dialog: on({ accept: true }),
    batch: { calls: [{ tool: "click", args: on({ target: "text=Save" }) }] },
    ask_user: on({ message: "Go on?" }),
    read_console: on(),
    read_network: on(),
    run_javascript: on({ code: "field.value = 'Ada'" }),
    upload_file: on({ target: "text=Save", paths: [join(outbox, "note.txt")] }),
    download_file: on({ target: "text=Save" }),
    read_storage: on({ kind: "local" }),
    read_performance: on(),
    password_manager: on({ target: "text=Name" }),
    watch_page: on({ action: "start" }),
    record: { action: "start" },
    bookmarks: { action: "save", url },
    extensions: { action: "remove", name: "Tabrein" },
  };
  const tools = (await agent.client.listTools()).tools.map(({ name, annotations }) => {
    assert.ok(examples[name], `add arguments for ${name} to this test`);
    return { name, args: examples[name], writes: !annotations.readOnlyHint, isOptIn: optIn.includes(name) };
  });
  const state = async () => ({
    tabs: (await rig.browser.pages()).map((open) => open.url).sort(),
    page: await page.evaluate("[events, field.value, scrollY]"),
  });
  const before = await state();
  return {
    tools,
    assertUntouched: async () => assert.deepEqual(await state(), before),
    /** Also shows that the page would have noticed. */
    async assertWorksAgain() {
      await tab.must("click", { target: "text=Save" });
      assert.ok(await page.evaluate("events.includes('click')"));
    },
  };
}

async function assertAllAnswer(code, tools) {
  assert.ok(tools.length > 0);
  for (const { name, args } of tools) {
    const reply = await shared.agent.call(name, args);
    assert.equal(reply.code, code, `${name}: ${reply.text}`);
  }
}

const allButStatus = (tools) => tools.filter((tool) => tool.name !== "status");

test("pause stops every tool but status, until resume", async () => {
  const { rig, agent } = shared;
  const { tools, assertUntouched, assertWorksAgain } = await witness();

  await rig.must("pause");

  await assertAllAnswer("paused", allButStatus(tools));
  assert.match(await agent.must("status"), /^paused/);
  assert.match((await rig.cli("call", "list_tabs")).stderr, /^paused: /);
  await assertUntouched();
  await rig.must("resume");
  await assertWorksAgain();
});

test("pause stops a form that is half filled in", async () => {
  const { rig, site, agent } = shared;
  const released = new Promise((resolve) => site.route("/hold", (_, response) => resolve(response)));
  // The synchronous request holds the page, and with it the call, inside the first field.
  const url = site.page(`<input id="one" aria-label="One"><input id="two" aria-label="Two"><script>
    one.addEventListener("input", () => {
      const request = new XMLHttpRequest();
      request.open("GET", "/hold", false);
      request.send();
    }, { once: true });
  </script>`);
  const page = await rig.browser.openAsUser(url);
  const fields = ["One", "Two"].map((name) => ({ target: `text=${name}`, value: "x" }));

  const filling = (await agent.userTab(url)).call("fill_form", { fields });
  const response = await Promise.race([released, filling.then(({ text }) => assert.fail(text))]);
  await rig.must("pause");
  response.end();

  const reply = await filling;
  assert.equal(reply.code, "paused", reply.text);
  assert.deepEqual(await page.evaluate("[one.value, two.value]"), ["x", ""]);
});

test("writes switched off while a slow page holds up the aim stop the click", async () => {
  const { rig, site, agent } = shared;
  const released = new Promise((resolve) => site.route("/hold", (_, response) => resolve(response)));
  // The probe's event comes between the walk and the press. The loop outlasts what the worker allows for an aim.
  const url = site.page(`<button onclick="this.textContent = 'Paid'">Pay</button><script>
    addEventListener("tabrein-probe", () => {
      const request = new XMLHttpRequest();
      request.open("GET", "/hold", false);
      request.send();
      for (const end = performance.now() + 300; performance.now() < end; );
    }, { once: true });
  </script>`);
  const page = await rig.browser.openAsUser(url);

  const clicking = (await agent.userTab(url)).call("click", { target: "text=Pay" });
  const response = await Promise.race([released, clicking.then(({ text }) => assert.fail(text))]);
  await rig.set("writes", false);
  response.end();

  const reply = await clicking;
  assert.equal(reply.code, "writes_off", reply.text);
  assert.equal(await page.evaluate("document.body.innerText"), "Pay");
});

test("with writes off, every write is refused and every read works", async () => {
  const { rig } = shared;
  const { tools, assertUntouched, assertWorksAgain } = await witness();
  const reads = tools.filter((tool) => !tool.writes);
  assert.deepEqual(reads.map((tool) => tool.name).sort(), [
    "ask_user",
    "find",
    "list_tabs",
    "read_console",
    "read_network",
    "read_page",
    "read_performance",
    "read_storage",
    "record",
    "release_tab",
    "screenshot",
    "scroll",
    "status",
    "wait_for",
    "watch_page",
  ]);

  await rig.set("writes", false);

  await assertAllAnswer(
    "writes_off",
    tools.filter((tool) => tool.writes),
  );
  await assertUntouched();
  for (const { name, args } of reads) {
    const call = shared.agent.must(name, args);
    await (name === "ask_user" ? answer(rig, call) : call);
  }
  await rig.set("writes", true);
  await assertWorksAgain();
});

test("each opt-in tool is refused while it is off, and asks first while it is protected", async () => {
  const { rig, agent } = shared;
  await grant(rig, "downloads", "bookmarks", "management");
  const { tools, assertUntouched, assertWorksAgain } = await witness();
  const optIn = tools.filter((tool) => tool.isOptIn);

  await rig.set(
    "protected",
    optIn.map((tool) => tool.name),
  );
  for (const { name, args } of optIn) {
    const { request, reply } = await answer(rig, agent.call(name, args), "deny");
    assert.equal(reply.code, "denied", name);
    assert.doesNotMatch(request.summary, /^use /, `${name} needs a summary in plain words`);
  }
  await rig.set("protected", []);
  await rig.set("sites.blocked", ["127.0.0.1"]);
  await assertAllAnswer(
    "site_blocked",
    optIn.filter(({ args }) => args.tab || args.url),
  );
  await rig.set("sites.blocked", []);
  await rig.set("tools", []);
  await assertAllAnswer("tool_disabled", optIn);

  await assertUntouched();
  await assertWorksAgain();
});

test("settings that cannot be read act as paused", async () => {
  const { rig, agent } = shared;
  const { tools, assertUntouched, assertWorksAgain } = await witness();
  const file = await rig.must("settings", "path");

  for (const content of ["writes = [", 'writes = "perhaps"', "version = 999", Buffer.from([0xff, 0xfe, 0])]) {
    writeFileSync(file, content);
    await assertAllAnswer("paused", allButStatus(tools));
    assert.match(await agent.must("status"), /^paused.*settings\.toml/s);
  }

  await assertUntouched();
  writeFileSync(file, "version = 1\n");
  await assertWorksAgain();
});

/** No reply since `first` and no log file holds any of `secrets`. */
function assertNeverShown(secrets, first) {
  const folder = join(shared.rig.env.TABREIN_HOME, "logs");
  const logs = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  assert.match(logs.join(""), /read_page/, "the calls are logged");
  for (const text of [...shared.agent.replies.slice(first), ...logs]) {
    for (const secret of secrets) assert.ok(!text.includes(secret), `${secret} is in:\n${text}`);
  }
}

test("URLs lose their query and fragment, and a link's ref still leads to the whole address", async () => {
  const { rig, site, agent } = shared;
  const first = agent.replies.length;
  const next = site.page("<script>hit(location.search)</script>");
  // With no title, Chrome titles the tab with its address.
  const url = site.page(
    `<a href="${next}?key=link-secret">Next</a><iframe src="${site.page("In")}?key=frame-secret"></iframe>`,
  );
  await rig.browser.openAsUser(`${url}?session=query-secret#fragment-secret`);
  const tab = await agent.userTab(url);

  assert.ok((await agent.must("list_tabs")).includes(`${url}?…`));
  assert.equal(await agent.must("list_tabs", { query: "query-secret" }), "no tabs");
  for (const mode of MODES) await tab.read({ mode });
  assert.ok((await tab.read({ mode: "links" })).includes(`${next}?…`));
  await tab.must("navigate", { url: await tab.ref("link", "Next") });

  await site.saw("?key=link-secret");
  assertNeverShown(["query-secret", "fragment-secret", "link-secret", "frame-secret"], first);
});

test("full_urls shows the query, unless the user forbids it", async () => {
  const { rig, site, agent } = shared;
  const url = `${site.page(`<title>Search</title><a href="/results?page=2">Next</a>`)}?q=kettles`;
  const tab = await agent.open(url);

  assert.ok((await agent.must("list_tabs", { full_urls: true })).includes(url));
  assert.match(await tab.read({ mode: "links", full_urls: true }), /\/results\?page=2/);

  await rig.set("redaction.allow_full_urls", false);
  assert.equal((await agent.call("list_tabs", { full_urls: true })).code, "denied");
  assert.equal((await tab.call("read_page", { full_urls: true })).code, "denied");

  await rig.set("redaction.urls", false);
  assert.ok((await agent.must("list_tabs")).includes(url));
});

// None of them looks like a secret, so only the kind of field can hide it.
const PROTECTED = { Password: "correct-horse", Code: "493817205", Card: "1234567890123456", CVC: "cvc-731" };
const CHECKOUT = `
  <label>Name <input value="Ada Lovelace"></label>
  <label>Password <input id="password" type="password" value="${PROTECTED.Password}"></label>
  <label>Code <input autocomplete="one-time-code" value="${PROTECTED.Code}"></label>
  <label>Card <input autocomplete="cc-number" value="${PROTECTED.Card}"></label>
  <label>CVC <input autocomplete="billing cc-csc" value="${PROTECTED.CVC}"></label>
  <button onclick="password.type = 'text'; hit(password.type)">Reveal</button>
  <button onclick="hit([...document.querySelectorAll('input')].slice(1).map((input) => input.value))">Send</button>`;

test("password, one-time-code and card values are in no reply and no log, even once revealed", async () => {
  const { site, agent } = shared;
  const first = agent.replies.length;
  const tab = await agent.open(CHECKOUT);
  assert.match(tab.opening, /Ada Lovelace/);
  const readEveryWay = async () => {
    for (const mode of MODES) await tab.read({ mode });
    for (const [name, value] of Object.entries(PROTECTED)) {
      await tab.read({ target: controlsOf(tab.opening).find((control) => control.name === name).ref });
      await tab.must("find", { query: name });
      assert.match(await tab.must("find", { query: value }), /^no match/);
    }
  };

  await readEveryWay();
  await tab.must("click", { target: "text=Reveal" });
  await site.saw("text");
  await readEveryWay();

  assertNeverShown(Object.values(PROTECTED), first);
});

test("such fields take typing only on a site that the user has listed, and never echo it", async () => {
  const { rig, site, agent } = shared;
  const first = agent.replies.length;
  await rig.set("sites.passwords", ["listed.test"]);
  const typed = Object.keys(PROTECTED).map((name) => ({ target: `text=${name}`, value: `typed-into-${name}` }));

  const unlisted = await agent.open(CHECKOUT, { host: "other.test" });
  for (const { target, value } of typed) {
    assert.equal((await unlisted.call("type_text", { target, text: value })).code, "protected_field");
    assert.equal((await unlisted.call("fill_form", { fields: [{ target, value }] })).code, "protected_field");
    assert.equal((await unlisted.call("press_key", { target, key: "7" })).code, "protected_field");
  }
  await unlisted.must("click", { target: "text=Send" });
  await site.saw(Object.values(PROTECTED));

  const listed = await agent.open(CHECKOUT, { host: "listed.test" });
  await listed.must("fill_form", {
    fields: typed.map((field) => ({ ...field, overwrite: true })),
    submit: "text=Send",
  });
  await site.saw(typed.map((field) => field.value));
  await listed.read();

  assertNeverShown(["typed-into-", ...Object.values(PROTECTED)], first);
});
