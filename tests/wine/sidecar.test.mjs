// tabrein.exe under Wine, from install to uninstall; each test builds on the one before. The browser is Linux's
// Chromium, which starts the very program that the registry names, through Wine.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { connectAgent } from "../support/agent.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { startRig, until } from "../support/index.mjs";
import { BUILT, bridge, defaultValue, env, must, outside, wine } from "./windows.mjs";

const HOST = "app.tabrein.host";
const [CHROME, EDGE, CHROMIUM] = ["Google\\Chrome", "Microsoft\\Edge", "Chromium"];
const keyOf = (browser) => `HKCU\\Software\\${browser}\\NativeMessagingHosts\\${HOST}`;
const DOWNLOAD = "C:\\Zoë's downloads\\tabrein.exe";
let rig, home, installed, browser, agent;

const tabrein = (...args) => must(DOWNLOAD, ...args);
const inHome = (...parts) => join(outside(home), ...parts);
const browsers = async () => JSON.parse((await wine(DOWNLOAD, "status", "--json")).stdout).browsers;
const doctor = async (...flags) => JSON.parse((await wine(DOWNLOAD, "doctor", "--json", ...flags)).stdout).checks;
const broken = (checks) => checks.filter((check) => !check.ok).map((check) => check.name);
const registeredManifest = async () => JSON.parse(readFileSync(outside(await defaultValue(keyOf(CHROME))), "utf8"));

async function pay(text) {
  const tab = await agent.open(`<input aria-label=Note id=n><button onclick="hit(n.value)">Pay</button>`);
  await agent.must("type_text", { tab: tab.id, target: "text=Note", text });
  await agent.must("click", { tab: tab.id, target: "text=Pay" });
  return tab;
}

before(async () => {
  rig = await startRig({ browser: false });
  const local = await must("cmd", "/c", "echo %LOCALAPPDATA%");
  [home, installed] = [`${local}\\Tabrein`, `${local}\\Tabrein\\bin\\tabrein.exe`];
  for (const used of [CHROME, EDGE]) {
    const data = outside(`${local}\\${used}\\User Data`);
    mkdirSync(data, { recursive: true });
    writeFileSync(join(data, "Local State"), "{}");
  }
  mkdirSync(dirname(outside(DOWNLOAD)), { recursive: true });
  copyFileSync(BUILT, outside(DOWNLOAD));
});
after(() => rig.close());

test("install copies the program, and registers it with each browser that the user has", async () => {
  await tabrein("install");
  assert.equal(await defaultValue(keyOf(CHROME)), `${home}\\bin\\${HOST}.json`);
  assert.equal(await defaultValue(keyOf(EDGE)), `${home}\\bin\\${HOST}.json`);
  assert.equal(await defaultValue(keyOf(CHROMIUM)), undefined);
  assert.equal((await registeredManifest()).path, installed);
  assert(readFileSync(outside(installed)).equals(readFileSync(BUILT)));
  assert.deepEqual(broken(await doctor()), ["browser"]);
});

test("the doctor puts back a registry key that was deleted", async () => {
  await must("reg", "delete", keyOf(EDGE), "/f");
  assert.deepEqual(broken(await doctor()), ["registration", "browser"]);
  assert.deepEqual(broken(await doctor("--fix")), ["browser"]);
  assert.equal(await defaultValue(keyOf(EDGE)), await defaultValue(keyOf(CHROME)));
});

test("the doctor names a policy that forbids the host", async () => {
  const policies = `HKLM\\Software\\Policies\\${CHROME}`;
  const advice = async () => (await doctor()).find((check) => check.name === "browser").fix;
  await must("reg", "add", `${policies}\\NativeMessagingBlocklist`, "/v", "1", "/d", "*", "/f");
  assert.match(await advice(), /NativeMessagingBlocklist keeps Chrome .* add app\.tabrein\.host to/);
  await must("reg", "add", `${policies}\\NativeMessagingAllowlist`, "/v", "1", "/d", HOST, "/f");
  assert.doesNotMatch(await advice(), /policy/);
  await must("reg", "add", policies, "/v", "NativeMessagingUserLevelHosts", "/t", "REG_DWORD", "/d", "0", "/f");
  assert.match(await advice(), /NativeMessagingUserLevelHosts keeps Chrome/);
  await must("reg", "delete", policies, "/f");
});

test("a second home borrows Chrome's key, and gives it back", async () => {
  const other = (...args) => spawnSync("wine", [DOWNLOAD, ...args], { env: { ...env, TABREIN_HOME: "C:\\other" } });
  assert.equal(other("install", "--user-data-dir", "C:\\other\\browser").status, 0);
  assert.equal((await registeredManifest()).path, "C:\\other\\bin\\tabrein.exe");
  assert.equal(other("uninstall", "--purge").status, 0);
  assert.equal((await registeredManifest()).path, installed);
});

test("an MCP client's calls go through the pipe to the host and the page, and back", async () => {
  const [manifest, profile] = [await registeredManifest(), join(rig.home, "profile")];
  const path = bridge(join(rig.home, "host"), manifest.path, "--parent-window=0");
  mkdirSync(join(profile, "NativeMessagingHosts"), { recursive: true });
  writeFileSync(join(profile, "NativeMessagingHosts", `${HOST}.json`), JSON.stringify({ ...manifest, path }));
  const extensions = [outside(await tabrein("extension-path"))];
  browser = await launchBrowser({ env: { ...env, TMPDIR: rig.env.TMPDIR }, profile, flags: [], extensions });
  rig.onClose(() => browser.kill());
  await until(async () => (await browsers()).length === 1);
  const [socket] = readdirSync(inHome("sockets"));
  assert.match(readFileSync(inHome("sockets", socket), "utf8"), /^\\\\\.\\pipe\\tabrein-[0-9a-f]{16}$/);

  const server = JSON.parse(await tabrein("config")).mcpServers.tabrein;
  agent = await connectAgent({ binary: bridge(join(rig.home, "mcp"), server.command), args: [], env, site: rig.site });
  rig.onClose(() => agent.close());
  const tab = await pay("Zoë 😀");
  await until(() => rig.site.hits.length > 0);
  assert.deepEqual(rig.site.hits, ["Zoë 😀"]);
  const [picture] = (await agent.call("screenshot", { tab: tab.id, format: "png" })).images;
  assert.equal(Buffer.from(picture.data, "base64").toString("latin1", 0, 8), "\x89PNG\r\n\x1a\n");
  assert.deepEqual(broken(await doctor()), []);
});

test("a pause reaches the running host", async () => {
  await tabrein("pause");
  assert.equal((await agent.call("list_tabs")).code, "paused");
  await tabrein("resume");
  assert.equal((await agent.call("list_tabs")).failed, false);
});

test("a secret goes through the Credential Manager, which cannot tell names apart by case", async () => {
  const set = (name, input) =>
    spawnSync("wine", [DOWNLOAD, "secret", "set", name, "--site", "127.0.0.1"], { env, input });
  assert.equal(set("bank", "plum Kettle é\r\n").status, 0);
  assert.match(String(set("Bank", "another value").stderr), /only in case/);
  assert.match(String(set("long", "😀".repeat(1000)).stderr), /no room for so long a value/);

  rig.site.forget();
  const tab = await agent.open(`<input aria-label=Key type=password oninput="hit(value)">`);
  await agent.must("type_text", { tab: tab.id, target: "text=Key", secret: "bank" });
  await until(() => rig.site.hits.includes("plum Kettle é"));
});

test("a new release replaces the program while the host and the server run from it", async () => {
  appendFileSync(outside(DOWNLOAD), "another release");
  await tabrein("install");
  assert(readFileSync(outside(installed)).equals(readFileSync(outside(DOWNLOAD))));
  assert.deepEqual(readdirSync(inHome("bin")).sort(), [`${HOST}.json`, "tabrein.exe", "tabrein.old-0"]);
  rig.site.forget();
  await pay("still here");
  await until(() => rig.site.hits.includes("still here"));
});

test("when the browser quits, the agent is told and no pipe's name is left", async () => {
  await browser.stop();
  await until(async () => (await browsers()).length === 0);
  assert.equal((await agent.call("list_tabs")).code, "not_connected");
  assert.deepEqual(readdirSync(inHome("sockets")), []);
  await agent.close();
});

test("the installed program uninstalls itself, and leaves no key and no file", async () => {
  await must(installed, "uninstall", "--purge");
  assert.deepEqual([await defaultValue(keyOf(CHROME)), await defaultValue(keyOf(EDGE))], [undefined, undefined]);
  assert.deepEqual(existsSync(inHome()) && readdirSync(inHome(), { recursive: true }), false);
});
