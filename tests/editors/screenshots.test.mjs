// A screenshot of a real editor covers the key in it, and not the text around that.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../support/index.mjs";
import { hashAreas } from "../support/picture.mjs";
import { until } from "../support/until.mjs";
import { openEditor } from "./support.mjs";

const on = useRig();
const KEYS = ["a1B2c3D4e5", "Z9y8X7w6V5"].map((part) => `ghp_${part.repeat(4)}`);

for (const name of ["monaco", "xterm"]) {
  test(`${name} has the same pixels with another key, and others with another word`, async () => {
    const open = async (word, key) => (await openEditor(on, name, `${word} one\n${word} "${key}" two\n`)).tab;
    const pixels = async (tab) => {
      const { text, images } = await tab.call("screenshot", { format: "png" });
      assert.match(text, /private values/);
      return (await hashAreas(on.rig.browser, images[0], [[0, 0, 1280, 600]]))[0];
    };
    const [one, otherKey, otherWord] = [
      await open("plum", KEYS[0]),
      await open("plum", KEYS[1]),
      await open("pear", KEYS[0]),
    ];
    // An editor colours its text and fades its scrollbars a while after it starts. Two legible keys never look alike.
    await until(async () => (await pixels(one)) === (await pixels(otherKey)));
    assert.notEqual(await pixels(otherWord), await pixels(one));
  });
}
