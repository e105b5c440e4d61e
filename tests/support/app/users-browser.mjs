// The `chromium` that the app finds and opens: the real one, on the default profile of the temporary home.
//
// "Load unpacked" can be clicked only by coordinates, which change with Chromium. So the start is held until the
// test plays the user, and the folder then loaded is whatever the app left on the clipboard.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { loopbackChromium } from "../browser.mjs";
import { run } from "../process.mjs";
import { until } from "../until.mjs";

const FLAGS = "--no-first-run --password-store=basic --disable-gpu --disable-background-networking";

export async function installUsersBrowser(desktop) {
  const { rig } = desktop;
  const [opened, gate] = [join(rig.home, "browser-opened"), join(rig.home, "browser-gate")];
  loopbackChromium(rig.home);
  await run("mkfifo", [gate]);
  const script = `#!/bin/sh
    echo "$$ $*" > ~/opening && mv ~/opening ~/browser-opened
    read -r folder < ~/browser-gate
    PATH=\${PATH#*:} exec ~/loopback-chromium ${FLAGS} --load-extension="$folder" "$@"`;
  desktop.env.PATH = `${dirname(desktop.write("programs/chromium", script, { mode: 0o755 }))}:${desktop.env.PATH}`;
  const record = () => existsSync(opened) && readFileSync(opened, "utf8").trim().split(" ");
  // The app gives the browser a process group of its own.
  const close = () => {
    if (record()) process.kill(-record()[0], "SIGKILL");
    rmSync(opened, { force: true });
  };
  rig.onClose(close);
  return {
    /** Resolves to the arguments that the app opened it with. */
    opened: async () => (await until(record)).slice(1),
    close,
    loadUnpacked: (folder) => writeFile(gate, `${folder}\n`),
  };
}
