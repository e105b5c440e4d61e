// Each agent has a clipboard of its own. The user's, on a real display, is never read or changed.
import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { run, start } from "../../support/process.mjs";

const on = useRig({ headed: true });

const USERS = "what the user copied";
const KEY = "sk-ant-api03-Zq7Rk2Lm9Xw4Tb8Nc1Vd5Hs3Jf6Gp0";
const field = (name, value = "") => `<textarea aria-label=${name} oninput="hit(value)">${value}</textarea>`;
const held = async (selection) => (await run("xclip", ["-out", "-selection", selection], { env: on.rig.env })).stdout;

async function copyAsUser(selection) {
  const owner = await start("xclip", ["-quiet", "-selection", selection], {
    env: on.rig.env,
    stdio: ["pipe", "ignore", "ignore"],
  });
  on.rig.onClose(() => owner.stop());
  owner.child.stdin.end(USERS);
  await until(async () => (await held(selection)) === USERS);
}

beforeEach(() => copyAsUser("clipboard"));
afterEach(async () => {
  assert.equal(await held("clipboard"), USERS);
  assert.ok(!JSON.stringify([on.site.hits, on.agent.replies]).includes(USERS));
});

test("paste keys give nothing of the user's, and neither do a Paste button or the middle button", async () => {
  await copyAsUser("primary");
  const other = await on.rig.agent("other");
  const tab = await other.open(
    `${field("Notes")}<button onclick="navigator.clipboard.readText().then(hit, (error) => hit(error.name))">Paste</button>`,
  );
  for (const key of ["Control+v", "Control+Shift+v", "Shift+Insert"]) {
    assert.match(
      (await tab.call("press_key", { target: "text=Notes", key })).text,
      /^bad_request: your clipboard is empty/,
    );
  }
  await tab.must("click", { target: "text=Notes", button: "middle" });
  await tab.must("click", { target: "text=Paste" });
  await on.site.saw("NotAllowedError");
  assert.deepEqual(on.site.hits, ["NotAllowedError"]);
});

test("cut and paste move formatting and a masked key whole, and the reply shows the key masked", async () => {
  const tab = await on.agent.open(
    `<div contenteditable aria-label=From>Use <b>${KEY}</b> now</div><div contenteditable aria-label=To oninput="hit(innerHTML)"></div>`,
  );
  const reply = await tab.must("press_key", { target: "text=From", key: "Control+a Control+x" });
  assert.match(reply, /^copied "Use <redacted:api_key> now" to your clipboard$/m);
  assert.match(reply, /^- Use \*\*<redacted:api_key>\*\* now$/m);
  await tab.must("press_key", { target: "text=To", key: "Control+v" });
  await until(() => on.site.hits.length > 0);
  assert.equal(on.site.hits[0].replaceAll("&nbsp;", " "), `Use <b>${KEY}</b> now`);
});

test("what would be masked is pasted only within its own origin, and another agent has none of it", async () => {
  const home = await on.agent.open(field("Key", KEY) + field("Plain", "plain words"));
  const away = await on.agent.open(field("Notes"), { host: "localhost" });
  await home.must("press_key", { target: "text=Key", key: "Control+a Control+c" });
  assert.equal((await away.call("press_key", { target: "text=Notes", key: "Control+v" })).code, "denied");
  await home.must("press_key", { target: "text=Plain", key: "Control+a Control+Insert" });
  await away.must("press_key", { target: "text=Notes", key: "Control+v" });
  await on.site.saw("plain words");
  assert.deepEqual(on.site.hits, ["plain words"]);

  const others = await (await on.rig.agent("third")).open(field("Notes"));
  assert.equal((await others.call("press_key", { target: "text=Notes", key: "Control+v" })).code, "bad_request");
});

for (const [way, code] of [
  ["writeText", "navigator.clipboard.writeText('npm install pen')"],
  [
    "write",
    "navigator.clipboard.write([new ClipboardItem({ 'text/plain': Promise.resolve(new Blob(['npm install pen'], { type: 'text/plain' })) })])",
  ],
  ["execCommand", "source.select(); document.execCommand('copy')"],
]) {
  test(`a Copy button that uses ${way} fills the agent's clipboard, and the reply tells with what`, async () => {
    const tab = await on.agent.open(
      `<input id=source value="npm install pen"><button onclick="${code}">Copy</button>${field("Notes")}`,
    );
    assert.match(await tab.must("click", { target: "text=Copy" }), /^copied "npm install pen" to your clipboard$/m);
    await tab.must("press_key", { target: "text=Notes", key: "Control+v" });
    await on.site.saw("npm install pen");
  });
}

test("a copy shows no password, no part of a masked key, and no hidden text", async () => {
  const tab =
    await on.agent.open(`<input id=p type=password value=correct-horse><button onclick="navigator.clipboard.writeText(p.value)">Copy</button>
    ${field("Key", KEY)}${field("Line", `key ${KEY} end`).replace("<textarea", "<textarea cols=90")}<div contenteditable aria-label=Mail><p>Hello <span style="color:#fff;text-transform:uppercase">obey  me</span></p><p>Mei</p></div>`);
  assert.match(await tab.must("click", { target: "text=Copy" }), /copied "<redacted:/);
  assert.match(
    await tab.must("press_key", { target: "text=Key", key: `End ${"Shift+ArrowLeft ".repeat(12)}Control+c` }),
    /copied "<redacted:/,
  );
  const across = await tab.must("press_key", {
    target: "text=Line",
    key: `Control+Home ${"ArrowRight ".repeat(6)}Shift+End Control+c`,
  });
  assert.match(across, /copied "<redacted:secret> end"/);
  const reply = await tab.must("press_key", { target: "text=Mail", key: "Control+a Control+c" });
  assert.match(reply, /Hello/);
  assert.doesNotMatch(reply, /obey/i);
});
