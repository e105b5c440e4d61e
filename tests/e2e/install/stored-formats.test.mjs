// The stored file that only a host reads. src-tauri/crates/cli/tests/formats.rs opens the others.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startRig } from "../../support/index.mjs";

const FORMAT_1 = new URL("../../../src-tauri/crates/cli/tests/formats/1/.tabrein/", import.meta.url);

test("tab handles go on from the count that format 1 stored, so none is used twice", async (t) => {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  cpSync(new URL("state/next-tab", FORMAT_1), join(rig.env.TABREIN_HOME, "state/next-tab"));
  await rig.startBrowser();
  const agent = await rig.agent();
  assert.match(await agent.must("list_tabs"), /\bt11\b/);
});
