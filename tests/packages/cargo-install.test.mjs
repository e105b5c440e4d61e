// `cargo install` of the last commit. It is a debug build, which takes a fraction of the time and has the same inputs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CARGO, ROOT } from "../../installers/project.mjs";
import { emptyRig, must, readsAPage } from "../support/packages.mjs";

const STORE_ID = "ab".repeat(16);

test("outside the checkout, and with no system library to be found, it gives a sidecar with its extension", async (t) => {
  const rig = await emptyRig(t);
  // The GUI's crates find their libraries through pkg-config, and fail to build without it.
  const env = { ...process.env, PKG_CONFIG: "false", TABREIN_STORE_IDS: STORE_ID };
  const args = ["install", "--locked", "--debug", "--git", pathToFileURL(ROOT).href, "--root", rig.home, "tabrein"];

  await must(CARGO, args, { cwd: rig.home, env, timeout: 3_600_000 });

  rig.binary = join(rig.home, "bin/tabrein");
  assert.doesNotMatch(await must("ldd", [rig.binary]), /gtk|webkit|glib|X11|dbus/);
  const { profile } = await rig.startBrowser();
  await readsAPage(rig);
  assert.match(await rig.must("doctor"), /Everything is working/);
  const manifest = readFileSync(join(profile, "NativeMessagingHosts/app.tabrein.host.json"), "utf8");
  assert.ok(manifest.includes(`chrome-extension://${STORE_ID}/`), "a store's id can be built in");
});
