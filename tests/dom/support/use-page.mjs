// The page script alone, in its isolated world in a real Chromium. There is no host, so nothing needs a Rust build.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launchBrowser } from "../../support/browser.mjs";
import { startSite } from "../../support/site.mjs";
import { until } from "../../support/until.mjs";

// With no back-forward cache, one renderer serves every document.
const FLAGS = ["--hide-scrollbars", "--disable-back-forward-cache"];
const VIEWPORT = { width: 1000, height: 600 };
const MANIFEST = {
  manifest_version: 3,
  name: "The page script alone",
  version: "1",
  background: { service_worker: "worker.js" },
  permissions: ["scripting"],
  host_permissions: ["http://127.0.0.1/*"],
};
const FULL_WALK = {
  ground: null,
  markup: false,
  hidden_text: false,
  mark: null,
  passed: false,
  since: null,
  incremental: false,
};

/** One browser with one tab for the tests of a file. Each test loads its own document into it. */
export function usePage() {
  const page = new Page();
  before(() => page.start());
  after(() => page.stop());
  return page;
}

async function buildExtension(outdir) {
  const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
  const main = (folder) => path(`../../../extension/src/${folder}/main.ts`);
  const entryPoints = { page: main("page"), probe: main("probe"), worker: path("worker.js") };
  await build({ entryPoints, bundle: true, format: "iife", outdir });
  writeFileSync(join(outdir, "manifest.json"), JSON.stringify(MANIFEST));
}

class Page {
  #home;
  #browser;
  #tab;
  #worker;

  async start() {
    this.#home = mkdtempSync(join(tmpdir(), "rein-dom-"));
    this.site = await startSite();
    const [profile, extension] = [join(this.#home, "profile"), join(this.#home, "extension")];
    await buildExtension(extension);
    const env = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: this.#home, TMPDIR: this.#home };
    this.#browser = await launchBrowser({ env, profile, flags: FLAGS, extensions: [extension] });
    this.#tab = await this.#attach(({ type }) => type === "page");
    this.#worker = await this.#attach(({ url }) => url === `chrome-extension://${this.#browser.extensionId}/worker.js`);
    await until(() => this.#evaluate(this.#worker, "Boolean(globalThis.ask)"));
    await this.#send("Emulation.setDeviceMetricsOverride", { ...VIEWPORT, deviceScaleFactor: 1, mobile: false });
    await this.#send("Emulation.setFocusEmulationEnabled", { enabled: true });
  }

  async stop() {
    await this.#browser?.kill();
    this.site?.close();
    rmSync(this.#home, { recursive: true, force: true, maxRetries: 10 });
  }

  async load(html) {
    await this.#send("Page.navigate", { url: this.site.page(html) });
    await this.evaluate(`document.readyState === "complete" || new Promise((done) => addEventListener("load", done))`);
    await this.#evaluate(this.#worker, "connect()");
  }

  /** Runs one of the `ScriptCommands`, and resolves to `{ result }` or `{ failure }`. */
  ask(name, params = {}) {
    return this.#evaluate(this.#worker, `ask("${name}", ${JSON.stringify(params)})`);
  }

  /** The result of a command that has to succeed. */
  async must(name, params) {
    const { result, failure } = await this.ask(name, params);
    assert.equal(failure, undefined, `${name} failed: ${JSON.stringify(failure)}`);
    return result;
  }

  walk(options) {
    return this.must("Walk", { ...FULL_WALK, ...options });
  }

  /** How many computed styles the page script has asked for in this document. */
  stylesRead() {
    return this.#evaluate(this.#worker, "stylesRead()");
  }

  /** The page script's numbers for the elements that match, in any shadow tree too. */
  async nodes(selector) {
    return (await this.must("Select", { selector, attributes: [] })).found.matches.map(({ node }) => node);
  }

  async node(selector) {
    const nodes = await this.nodes(selector);
    assert.equal(nodes.length, 1, `elements that match ${selector}`);
    return nodes[0];
  }

  /** In the page's own world. */
  evaluate(expression) {
    return this.#evaluate(this.#tab, expression);
  }

  /** Real input, as the worker sends it through the debugger. */
  movePointer({ x, y }) {
    return this.#send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
  }

  async click({ x, y }) {
    for (const type of ["mousePressed", "mouseReleased"])
      await this.#send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
  }

  insertText(text) {
    return this.#send("Input.insertText", { text });
  }

  #send(method, params) {
    return this.#browser.cdp(method, params, this.#tab);
  }

  async #attach(isWanted) {
    const { cdp } = this.#browser;
    const { targetId } = await until(async () => (await cdp("Target.getTargets")).targetInfos.find(isWanted));
    return (await cdp("Target.attachToTarget", { targetId, flatten: true })).sessionId;
  }

  async #evaluate(session, expression) {
    const params = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.#browser.cdp("Runtime.evaluate", params, session);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }
}
