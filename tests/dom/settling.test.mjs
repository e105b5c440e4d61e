// The wait after an action: for what the action has started, and for nothing that would never end.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { usePage } from "./support/use-page.mjs";

const page = usePage();
const containment = { opens_links: false, is_behind: false };
const PAGE = `<style>#out { transition: width 0.3s; width: 200px }</style><p id=out>Idle</p>
  <div><b>Status:</b> <span id=toast role=status></span></div><script>
  const say = (text) => { out.textContent = text };
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const slowly = () => fetch("/slow").then((response) => response.text());
</script>`;

/** Runs `action` in the page as a click's handler would, and waits as the host does after a click. */
async function settle(action) {
  page.site.route("/slow", (_, response) => setTimeout(() => response.end("Done"), 200));
  await page.load(PAGE);
  assert.equal(await page.must("Watch", { requests: true, containment }), true, "the probe answers");
  await page.evaluate(`{ ${action} }; undefined`);
  return page.must("WaitForIdle");
}

describe("the result is there after", () => {
  for (const [cause, action] of [
    ["a timer", "setTimeout(() => say('Done'), 300)"],
    ["a series of sleeps", "sleep(100).then(() => sleep(100)).then(() => sleep(100)).then(() => say('Done'))"],
    ["a slow timer, while the page says that it is at work", "say('Saving…'); setTimeout(() => say('Done'), 1100)"],
    ["a fetch", "slowly().then(say)"],
    [
      "a timer, its fetch, and that one's timer",
      "sleep(50).then(slowly).then(() => sleep(150)).then(() => say('Done'))",
    ],
    [
      "an XMLHttpRequest",
      "const x = new XMLHttpRequest(); x.open('GET', '/slow'); x.onload = () => say(x.response); x.send()",
    ],
    ["a transition", "out.offsetWidth; out.ontransitionend = () => say('Done'); out.style.width = '300px'"],
    ["an animation", "out.animate({ opacity: [0.5, 1] }, 300).onfinish = () => say('Done')"],
  ]) {
    test(cause, async () => {
      const { busy, leaving } = await settle(action);
      assert.deepEqual([await page.evaluate("out.textContent"), busy, leaving], ["Done", false, false]);
    });
  }
});

describe("the wait ends in spite of", () => {
  for (const [cause, action] of [
    ["a timer of a minute", "setTimeout(() => say('Late'), 60_000)"],
    ["a clock", "setInterval(() => toast.title = Date.now(), 20)"],
    ["a change in every frame", "const draw = () => { toast.title = Date.now(); requestAnimationFrame(draw) }; draw()"],
    ["a poll", "const poll = () => slowly().then(poll); poll()"],
    ["an endless animation", "out.animate({ opacity: [0.5, 1] }, { duration: 100, iterations: Infinity })"],
  ]) {
    test(cause, async () => {
      const { busy } = await settle(action);
      assert.deepEqual([await page.evaluate("out.textContent"), busy], ["Idle", false]);
    });
  }
});

test("the page's own timers and fetch are put back afterwards", async () => {
  await page.load("<script>const own = [setTimeout, fetch]</script>");
  const areOwn = () => page.evaluate("[setTimeout === own[0], fetch === own[1]]");
  await page.must("Watch", { requests: false, containment });
  assert.deepEqual(await areOwn(), [false, true]);
  await page.must("Watch", { requests: true, containment });
  assert.deepEqual(await areOwn(), [false, false]);
  await page.must("Unwatch");
  assert.deepEqual(await areOwn(), [true, true]);
});

test("a change to the tree ends the wait for one", async () => {
  await page.load(PAGE);
  const changed = page.must("NextChange", { limit_ms: 600_000 }).then(() => page.evaluate("out.textContent"));
  await page.must("Ping");
  await page.evaluate("say('Changed')");
  assert.equal(await changed, "Changed");
});

describe("of the messages that have come and gone", () => {
  for (const [rule, message, passed] of [
    ["a notice is kept, with the text before it", "Saved", [["Status:", "Saved"]]],
    ["progress is not", "Saving…", []],
    ["nor is what nobody could see", "<i style='opacity: 0'>Saved</i>", []],
  ]) {
    test(rule, async () => {
      await page.load(PAGE.replace("<span id=toast role=status></span>", "<p id=toast role=status></p>"));
      await page.must("Watch", { requests: false, containment });
      await page.evaluate(`toast.innerHTML = "${message}"; sleep(400).then(() => toast.replaceChildren())`);
      assert.deepEqual((await page.walk({ passed: true })).passed, passed);
    });
  }
});
