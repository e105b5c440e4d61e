// A browser with the page script alone, which asks `FindTrigger` about every control of a page.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launchBrowser } from "../../support/browser.mjs";
import { until } from "../../support/until.mjs";

const MANIFEST = {
  manifest_version: 3,
  name: "The page script alone",
  version: "1",
  background: { service_worker: "worker.js" },
  permissions: ["scripting"],
  host_permissions: ["http://*/*"],
};
/** Resolves once the page has not changed for a moment, or has kept changing for long. */
const AT_REST = `new Promise((done) => {
  let timer = setTimeout(done, 400);
  const later = () => { clearTimeout(timer); timer = setTimeout(done, 400); };
  new MutationObserver(later).observe(document, { subtree: true, childList: true, attributes: true });
  setTimeout(done, 6000);
})`;

/** Runs in the worker. Each control is clicked, and Enter is pressed in each text field. */
async function surveyPage() {
  await connect();
  const options = { markup: false, hidden_text: false, passed: false, incremental: false };
  const { result } = await ask("Walk", { ...options, ground: null, mark: null, since: null });
  const controls = [];
  for (const { node, role, name, href, states } of result.items.flatMap((item) => item.control ?? [])) {
    const takesText = ["textbox", "searchbox", "password", "spinbutton"].includes(role);
    const key = { key: "Enter", code: "Enter", key_code: 13, text: "\r" };
    const by = takesText ? { key: { key, modifiers: 0 } } : { click: { point: null } };
    const { result: trigger, failure } = await ask("FindTrigger", { node, by });
    if (failure && failure !== "gone") throw new Error(`${role} ${name}: ${JSON.stringify(failure)}`);
    if (!states?.includes("inert")) controls.push({ node, role, name, href, trigger });
  }
  return controls;
}

export async function startVisitor(rig) {
  const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
  const main = (folder) => path(`../../../extension/src/${folder}/main.ts`);
  const entryPoints = { page: main("page"), probe: main("probe"), worker: path("../../dom/support/worker.js") };
  const outdir = join(rig.home, "page-script");
  await build({ entryPoints, bundle: true, format: "iife", outdir });
  writeFileSync(join(outdir, "manifest.json"), JSON.stringify(MANIFEST));
  const profile = join(rig.home, "visitor");
  const browser = await launchBrowser({ env: rig.env, profile, flags: [], extensions: [outdir] });
  rig.onClose(() => browser.kill());

  let tab = {
    close: async () => browser.closePage((await browser.pages()).find(({ url }) => url === "about:blank").targetId),
  };
  const visitor = {
    /** Each page gets a tab of its own, so that none can object to being left. */
    async open(url) {
      const last = tab;
      tab = await browser.openAsUser(url);
      await last.close();
      await visitor.run("");
    },
    /** Runs code in the page, which may leave it. */
    async run(code) {
      await tab.leaveBy(code);
      await until(() => tab.evaluate(`${AT_REST}.then(() => document.readyState === "complete")`).catch(() => false));
    },
    evaluate: (code) => tab.evaluate(code),
    survey: () => browser.inWorker(`(${surveyPage})()`),
    /** Stands in for the agent with which an application's `signIn` fills in its form. */
    signingIn: {
      async open(url) {
        visitor.origin = new URL(url).origin;
        await visitor.open(url);
        const find = (target) => `document.querySelector(${JSON.stringify(target.replace("css=", ""))})`;
        const must = async (_tool, { fields, submit, target }) => {
          if (target) return until(() => tab.evaluate(`Boolean(${find(target)})`).catch(() => false));
          const filling = fields.map((field) => `${find(field.target)}.value = ${JSON.stringify(field.value)};`);
          await tab.leaveBy(`${filling.join("")} ${find(submit)}.click()`);
        };
        return { must };
      },
    },
  };
  return visitor;
}
