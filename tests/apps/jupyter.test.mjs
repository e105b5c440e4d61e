import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { controlsOf, until, useRig } from "../support/index.mjs";
import { compareNames } from "../support/names.mjs";
import { start } from "../support/process.mjs";
import { PYTHON } from "../support/rig.mjs";

const on = useRig({ headed: true });

/** JupyterLab on a free loopback port, with everything switched off that would reach for the network. */
async function startJupyter(rig, folder) {
  const options = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--IdentityProvider.token=test",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
  ];
  mkdirSync(folder);
  const server = await start(PYTHON, ["-m", "jupyterlab", ...options], {
    cwd: folder,
    env: rig.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  // Asked to end, it also ends its kernels, which are in process groups of their own.
  rig.onClose(() => server.stop("SIGTERM"));
  let log = "";
  server.child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const [url] = await until(() => {
    if (server.child.exitCode !== null) throw new Error(`JupyterLab ended: ${log}`);
    return /http:\/\/127\.0\.0\.1:[1-9]\d*\/lab/.exec(log);
  });
  return url;
}

test("in JupyterLab an agent creates a notebook, types code, runs it and reads the output", async (context) => {
  const folder = join(on.rig.home, "notebooks");
  const url = await startJupyter(on.rig, folder);
  const tab = await on.agent.open(`${url}?token=test`);
  const waitFor = (text) => tab.must("wait_for", { text, timeout_ms: 45_000 });
  await waitFor("Python 3 (ipykernel)");
  const launcher = await compareNames(on.rig.browser, tab, url);
  const found = await tab.must("find", { query: "Python 3 notebook" });
  await tab.must("click", { target: controlsOf(found)[0].ref });
  await waitFor("Idle");

  const code = "def square(n):\n    return n * n\n\nprint('answer', sum(square(n) for n in range(10)))";
  const cell = controlsOf(await tab.read({ mode: "controls" })).findLast(({ role }) => role === "textbox").ref;
  await tab.must("type_text", { target: cell, text: code });
  await tab.must("press_key", { key: "Shift+Enter" });
  await waitFor("answer 285");
  assert.match(await tab.read(), /^answer 285$/m);

  const notebook = await compareNames(on.rig.browser, tab, url);
  await tab.must("press_key", { key: "Control+s" });
  await tab.must("click", { target: "text=Rename and Save" });
  const saved = () => JSON.parse(readFileSync(join(folder, "Untitled.ipynb"), "utf8")).cells[0];
  await until(() => saved()?.outputs?.length);
  assert.equal(saved().source.join(""), code);
  assert.deepEqual(saved().outputs[0].text, ["answer 285\n"]);

  const [total, missing] = [launcher.total + notebook.total, [...launcher.missing, ...notebook.missing]];
  context.diagnostic(`${total - missing.length} of ${total} names agree; missing: ${JSON.stringify(missing)}`);
  assert.ok(total > 40 && missing.length <= total / 100);
});
