// For a test file: an installed Tabrein with its window and tray, a browser, and an agent named scribe.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { until } from "../until.mjs";
import { waiting } from "../user.mjs";
import { startDesktop } from "./desktop.mjs";

/** `prepare` is given the desktop before anything runs on it. Each test starts with the default settings. */
export function useApp({ prepare, env } = {}) {
  const on = {
    inHome: (name) => join(on.rig.env.TABREIN_HOME, name),
    setting: async (key) => JSON.parse(await on.rig.must("settings", "get", key)),
    settles: (key, value) => until(async () => JSON.stringify(await on.setting(key)) === JSON.stringify(value)),
  };
  before(async () => {
    on.desktop = await startDesktop();
    on.rig = on.desktop.rig;
    // The host looks for the keyring on the same bus as the app.
    on.rig.env.DBUS_SESSION_BUS_ADDRESS = on.desktop.env.DBUS_SESSION_BUS_ADDRESS;
    await prepare?.(on.desktop);
    await on.rig.startBrowser();
    on.app = await on.desktop.driveApp(env);
    ({ window: on.window, tray: on.tray } = on.app);
    on.agent = await on.rig.agent("scribe");
    await on.agent.client.listTools();
  });
  afterEach(async () => {
    if (!existsSync(on.inHome("bin"))) return;
    for (const { id } of await waiting(on.rig)) await on.rig.must("deny", id);
    rmSync(on.inHome("settings.toml"), { force: true });
    await on.rig.must("resume");
    on.rig.site.forget();
    // A page that is left forgets what was open on it.
    await on.window.evaluate(() => [...document.querySelectorAll("nav button")].at(-1).click());
    await until(() =>
      on.window.evaluate(
        () => [...document.querySelectorAll("aside [role=switch]")].map((it) => it.ariaChecked).join() === "false,true",
      ),
    );
  });
  after(() => on.rig?.close());
  return on;
}
