// A screenshot of a real editor covers the key in it, and not the text around that.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";
import { hashAreas } from "../support/picture.mjs";
import { openEditor } from "./support.mjs";

const on = useRig();
const KEYS = ["a1B2c3D4e5", "Z9y8X7w6V5"].map((part) => `ghp_${part.repeat(4)}`);

for (const name of ["monaco", "xterm"]) {
  test(`${name} has the same pixels with another key, and others with another word`, async () => {
    const pixels = async (word, key) => {
      const { tab } = await openEditor(on, name, `${word} one\n${word} "${key}" two\n`);
      const { text, images } = await tab.call("screenshot", { format: "png" });
      assert.match(text, /private values/);
      return (await hashAreas(on.rig.browser, images[0], [[0, 0, 1280, 600]]))[0];
    };
    const first = await pixels("plum", KEYS[0]);
    assert.equal(await pixels("plum", KEYS[1]), first);
    assert.notEqual(await pixels("pear", KEYS[0]), first);
  });
}
