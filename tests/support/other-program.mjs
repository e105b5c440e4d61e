// A second program on a headed rig's display, in which the user types while an agent works in the browser.
import { createInterface } from "node:readline";
import { run, start } from "./process.mjs";
import { until } from "./until.mjs";

const TITLE = "other-program";

/** Resolves to `{ whileTyping(work), takeFocus(), hasFocus() }`. */
export async function startOtherProgram(rig) {
  const options = ["-name", TITLE, "-geometry", "120x120+1300+860", "-event", "keyboard", "-event", "focus"];
  const program = await start("xev", options, { env: rig.env, stdio: ["ignore", "pipe", "ignore"] });
  rig.onClose(() => program.stop());
  let seen = { keys: "", focusLosses: 0 };
  createInterface({ input: program.child.stdout }).on("line", (line) => {
    seen.keys += /XmbLookupString gives 1 bytes: \(\w+\) "(.)"/.exec(line)?.[1] ?? "";
    if (line.startsWith("FocusOut")) seen.focusLosses++;
  });
  const ask = async (...args) => (await run("xdotool", args, { env: rig.env })).stdout.trim();
  const window = await until(() => ask("search", "--onlyvisible", "--name", `^${TITLE}$`));
  const hasFocus = async () => (await ask("getactivewindow")) === window;

  async function takeFocus() {
    await rig.xdotool("windowactivate", "--sync", window);
    await until(() => rig.browser.inWorker("chrome.windows.getAll().then((all) => !all.some((one) => one.focused))"));
  }

  /** Types, with spaces, for as long as `work` runs. Fails if a key went elsewhere, or the focus did for a moment. */
  async function whileTyping(work) {
    await takeFocus();
    await rig.xdotool("type", ">");
    await until(() => seen.keys.endsWith(">"));
    seen = { keys: "", focusLosses: 0 };
    let [typed, isWorking] = ["", true];
    const typing = (async () => {
      for (; isWorking; typed += "a b ") await rig.xdotool("type", "--delay", "40", "a b ");
    })();
    try {
      await work();
    } finally {
      isWorking = false;
      await typing;
    }
    await rig.xdotool("type", ".");
    await until(() => seen.keys.endsWith(".") || seen.focusLosses > 0);
    if (seen.focusLosses > 0 || seen.keys !== `${typed}.`)
      throw new Error(`the user lost the focus ${seen.focusLosses} times, and of "${typed}." got "${seen.keys}"`);
  }

  return { whileTyping, takeFocus, hasFocus };
}
