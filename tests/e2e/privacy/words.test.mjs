// The user's own words and phone numbers, given as plain text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useRig } from "../../support/index.mjs";
import { inspectPicture } from "../../support/picture.mjs";

const on = useRig();

test("a name and a phone number are masked in text, titles, addresses and screenshots, as the page writes them", async () => {
  await on.rig.set("redaction.words", ["Zoë O'Neil", "Ann", "+49 30 1234567"]);
  await on.rig.set("agents.agent.redaction.words", ["张伟"]);
  const tab = await on.agent.open(`<title>Call ZOË O’NEIL</title>
    <style>body{font:bold 24px sans-serif} b{color:red} i{color:blue}</style>
    <p>To <b>zoe\u0308&nbsp; <span>o’ne</span>il</b> on <b>(030) 123 45 67</b> with <b>ANN</b>
    <p>请<b>张伟</b>来 <p><i>Planning 03012345678</i>
    <p><a href="/people/Zoë O'Neil">Profile</a> <input aria-label=Phone value="0049-30-1234567">`);
  const colours = async () => {
    const { images } = await tab.call("screenshot", { format: "png" });
    const { red, blue } = await inspectPicture(on.rig.browser, images[0], { red: [255, 0, 0], blue: [0, 0, 255] });
    return { red: red.count > 0, blue: blue.count > 0 };
  };

  const replies = [tab.opening, await on.agent.must("list_tabs")];
  for (const mode of ["outline", "text", "markdown", "html", "links"]) replies.push(await tab.read({ mode }));
  const told = replies.join("\n");
  assert.doesNotMatch(told, /neil|\bann\b|123 45|-1234567|张伟/i);
  for (const kept of ["Call <redacted:pattern>", "/people/<redacted:pattern>", "Planning 03012345678"])
    assert.ok(told.includes(kept), `${kept} is not in:\n${told}`);
  assert.deepEqual(await colours(), { red: false, blue: true });

  await on.rig.set("redaction.words", []);
  assert.match(await tab.read(), /\(030\) 123 45 67/);
  assert.deepEqual(await colours(), { red: true, blue: true });
});
