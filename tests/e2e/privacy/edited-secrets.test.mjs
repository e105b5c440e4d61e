// A secret that only a heading marks as one stays masked when its field is edited or copied.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";

const on = useRig();
const TOKEN = "9f3b7c1e".repeat(2) + "04d6a852".repeat(3);

for (const [what, field] of [
  ["a one-line field", `<input id=it value="${TOKEN}" oninput="value = value.toUpperCase()">`],
  ["a text area", `<textarea id=it>${TOKEN}</textarea>`],
  ["an editor", `<div id=it contenteditable><p>${TOKEN}</p><p>More</p></div>`],
]) {
  test(what, async () => {
    const tab = await on.agent.open(`<h1>Your new token</h1><p>Copy it now. It will not be shown again.</p>${field}`);
    assert.match(tab.opening, /<redacted:/);
    const replaced = await tab.call("type_text", { target: "css=#it", text: "gone" });
    assert.equal(replaced.code, "bad_request");
    const guessed = await tab.call("type_text", { target: "css=#it", replace: TOKEN.slice(0, 6), text: "x" });
    assert.equal(guessed.code, "no_such_target");
    const copied = await tab.must("press_key", { target: "css=#it", key: "Mod+a Mod+c" });
    const appended = await tab.call("type_text", { target: "css=#it", append: true, text: " x" });
    for (const reply of [tab.opening, replaced.text, copied, appended.text]) assert.doesNotMatch(reply, /04d6a852/i);
  });
}
