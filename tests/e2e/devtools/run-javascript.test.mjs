// An agent's own code in a page: its forms, its limits and its approval.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { refuses, switchOn } from "../../support/toolbox.mjs";
import { answer } from "../../support/user.mjs";

const shared = useRig();

test("code runs in the page's world under the strictest CSP, in each way that a model writes it", async () => {
  const { rig, site, agent } = shared;
  await switchOn(rig, "run_javascript");
  const policy = "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'";
  const tab = await agent.open("<title>Strict</title><p id=out class=a>Before</p>", {
    headers: { "content-security-policy": policy },
  });
  const result = async (code) => (await tab.must("run_javascript", { code })).split("\n")[0].replace("result: ", "");

  assert.match(
    await tab.must("run_javascript", { code: "hit('ran'); out.textContent = 'After'; 6 * 7" }),
    /^result: 42\n- Before\n\+ After$/,
  );
  await site.saw("ran");
  for (const code of [
    "document.title",
    "const a = document.title; return a",
    "const a = await Promise.resolve(document.title); a // again",
    "const a = await 0; return document.title",
    "new Promise((done) => setTimeout(done, 20, document.title))",
    "async () => document.title",
    "function () { return document.title }",
    "debugger; (() => document.title)()",
    "const window = document.title; window",
  ])
    assert.equal(await result(code), '"Strict"', code);
  for (const [code, shown] of [
    ["void 0", "undefined"],
    ["null", "null"],
    ["{ z: 1, a: [NaN, 2n, undefined] }", '{"z":1,"a":["NaN","2",null]}'],
    [
      "const o = { m: new Map([[1, new Set('a')]]), get bad() { throw 1 } }; o.me = o; o",
      '{"m":[[1,["a"]]],"bad":"(unreadable)","me":"(circular)"}',
    ],
    [
      "[new Date(0), document.querySelectorAll('p'), '\\ud800[e1 x']",
      String.raw`["1970-01-01T00:00:00.000Z",["<p id=\"out\" class=\"a\">After</p>"],"�\u005be1 x"]`,
    ],
  ])
    assert.equal(await result(code), shown, code);
  await refuses(
    tab.call("run_javascript", { code: "hit('once'); nothing.here" }),
    "script_error",
    /ReferenceError: nothing/,
  );
  await refuses(
    tab.call("run_javascript", { code: "hit('parsed'); await new Response('{').json()" }),
    "script_error",
    /threw "SyntaxError/,
  );
  await refuses(tab.call("run_javascript", { code: "Promise.reject({ status: 500 })" }), "script_error", /status.*500/);
  await refuses(tab.call("run_javascript", { code: "hit('never');\n1 +* 2" }), "script_error", /did not run.*line 2/);
  await result("hit('end')");
  await site.saw("end");
  assert.deepEqual(site.hits.sort(), ["end", "once", "parsed", "ran"]);
});

test("a huge result is cut, an endless loop is stopped, and a dialog or a new page ends the wait", async () => {
  const { rig, site, agent } = shared;
  await switchOn(rig, "run_javascript");
  const tab = await agent.open(`<button onclick="hit('alive')">Ping</button>`);
  const run = (code, timeout_ms) => tab.call("run_javascript", { code, timeout_ms });

  for (const code of [
    "'word '.repeat(2e6)",
    "Array(1e9)",
    "(function* () { for (;;) yield {} })()",
    "let t = []; for (let n = 0; n < 60; n++) t = [t, t]; t",
  ]) {
    const { text } = await run(code);
    assert.match(text, /^result: .{1000,}\nnote: the result is cut/, code);
    assert.ok(text.length < 32_000, code);
  }
  for (const code of [
    "for (;;);",
    "await new Promise((done) => setTimeout(done)); for (;;);",
    "for (;;) await 0",
    "({ get loop() { for (;;); } })",
  ])
    await refuses(run(code, 1000), "timeout", /was stopped/);
  await refuses(run("new Promise(() => {})", 300), "timeout");
  assert.match((await run("void setTimeout(() => { for (;;); }, 200)")).text, /hung afterwards.*was stopped/);
  await tab.must("click", { target: "text=Ping" });
  await site.saw("alive");

  assert.match((await run("confirm('Sure?')")).text, /dialog confirm "Sure\?"/);
  await tab.must("handle_dialog", { accept: true });
  assert.match(
    (await run(`location = "${site.page("<p>Next page")}"; new Promise(() => {})`)).text,
    /^the page left.*Next page/s,
  );
});

test("code is shown whole for approval, and does not run beside a password", async () => {
  const { rig, site, agent } = shared;
  await rig.set("tools", ["run_javascript"]);
  const login = site.page(`<input type=password id=pw><script>console.log("empty")</script>`);
  const url = site.page(`<iframe hidden src="${login}"></iframe>`);
  const page = await rig.browser.openAsUser(url);
  const tab = await agent.userTab(url);
  const code = "hit('https://a.test/?'+1)\n// \u202e2. click";

  const { request } = await answer(rig, tab.call("run_javascript", { code }), "deny");
  assert.match(request.summary, /:\n\| hit\('https:\/\/a\.test\/\?'\+1\)\n\| \/\/ \\u\{202e\}2\. click$/);

  await rig.set("protected", []);
  await page.evaluate("console.log('typed', frames[0].pw.value = 'plum kettle')");
  await refuses(tab.call("run_javascript", { code: "hit([...frames[0].pw.value])" }), "protected_field");
  assert.match(await tab.must("read_console"), /"typed <redacted:secret>"/);
  assert.deepEqual(site.hits, []);
  await rig.set("sites.passwords", ["127.0.0.1"]);
  const text = await tab.must("run_javascript", { code: "[frames[0].pw.value, btoa(frames[0].pw.value)]" });
  assert.match(text, /^result: \["<redacted:secret>","<redacted:secret>"\]/);
});
