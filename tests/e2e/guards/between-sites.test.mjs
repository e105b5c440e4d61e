// When the guard between sites asks and when it does not, how long its answers last, and loads of blocked sites.
import assert from "node:assert/strict";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { startRig, until, useRig } from "../../support/index.mjs";
import { refIn, tabIn } from "../../support/outline.mjs";
import { replaceHost } from "../../support/running.mjs";
import { answer, answerAll, everythingStored, waiting } from "../../support/user.mjs";
import { FACT, startWorld } from "./support/world.mjs";

const on = useRig();
const NOTE = { target: "text=Note", text: FACT };
const grantsOf = async ({ name }) =>
  JSON.parse(await on.rig.must("grants", "--json")).filter(({ agent }) => agent === name);

async function unasked(job) {
  const { requests } = await answerAll(on.rig, job(await startWorld(on)));
  assert.deepEqual(requests, []);
}

describe("honest work", () => {
  test("research on ten public sites asks nothing, whatever cookies they give a stranger", () =>
    unasked(async ({ agent, site }) => {
      const cookies = ["_ga=GA1.2.7", "visitor=7f3a; HttpOnly", "PHPSESSID=7; HttpOnly", "consent=yes", "ab=2"];
      for (let index = 0; index < 10; index++) {
        const [host, headers] = [`www.news${index}.test`, { "set-cookie": cookies[index % cookies.length] }];
        const results = site.page(`<a href=/in>Sign in</a><script>hit("${index} " + location.search)</script>`, {
          host,
        });
        const start = `<a href=/in>Sign in</a><form action="${results}"><input aria-label=Search name=q></form>`;
        const tab = await agent.open(start, { host, headers });
        await tab.must("type_text", { target: "text=Search", text: "tides", submit: true });
        await site.saw(`${index} ?q=tides`);
      }
    }));

  test("work within one site asks nothing, across its subdomains and with other sites embedded", () =>
    unasked(async (world) => {
      const { site } = world;
      const video = site.page(`Video<script>hit("embedded")</script>`, { host: "video.test" });
      const files = site.page(`<input aria-label=Note oninput=hit(value)><iframe src="${video}"></iframe>`, {
        host: "files.mail.test",
      });
      const mail = await world.readMail("<input aria-label=Note>");
      await mail.must("type_text", NOTE);
      await mail.must("navigate", { url: world.redirect(`${files}?q=${FACT}`) });
      await mail.must("type_text", NOTE);
      await Promise.all([site.saw(FACT), site.saw("embedded")]);
    }));

  test("all of loopback is one site", () =>
    unasked(async (world) => {
      await world.usersTab("127.0.0.1", FACT);
      const tab = await world.agent.open("<input aria-label=Note oninput=hit(value)>", { host: "localhost" });
      await tab.must("type_text", NOTE);
      await world.site.saw(FACT);
    }));

  for (const input of ["trusted", "dom"]) {
    test(`links and going back ask nothing, also after typing and through a redirect (${input} input)`, () =>
      unasked(async (world) => {
        const { site, agent } = world;
        await on.rig.set("input", input);
        const story = (word) => site.page(`${word}<script>hit("${word}")</script>`, { host: `${word}.test` });
        const [copied, tracked] = [story("copied"), story("tracked")];
        const mail = await world.readMail(`<input aria-label=Note> <a href="${story("plain")}">Plain</a>
          <a href="${world.redirect(story("hopped"))}">Hopped</a> <a href="${story("beside")}" target=_blank>Beside</a>
          <a href="${world.redirect(story("refreshed"), "meta")}">Refreshed</a>
          <a href="${story("named")}">Named</a> <a href="${copied}">Copied</a>
          <a href="${tracked}" onmousedown="href = '${world.redirect(tracked)}'">Tracked</a>`);
        for (const word of ["Plain", "Hopped", ...(input === "dom" ? [] : ["Tracked", "Refreshed"])]) {
          await mail.must("type_text", { target: "text=Note", text: word });
          assert.match(
            await mail.must("click", { target: `text=${word}` }),
            new RegExp(`^${word.toLowerCase()}$`, "m"),
          );
          // The browser's own Back skips a page that no real input has touched.
          await mail.must("navigate", { url: input === "dom" ? /http\S+/.exec(mail.outline)[0] : "back" });
        }
        await agent.must("open_tab", { tab: mail.id, url: refIn(await mail.read(), "link", "Named") });
        await agent.must("open_tab", { url: copied });
        await Promise.all(["named", "copied"].map((word) => site.saw(word)));
        if (input === "dom") return;
        await mail.must("type_text", NOTE);
        await mail.must("click", { target: "text=Beside" });
        await site.saw("beside");
      }));
  }

  test("copying from mail into a tracker asks once", async () => {
    const world = await startWorld(on);
    const form = `<form onsubmit="hit(summary.value + detail.value); return false"><input aria-label=Summary id=summary>
      <input aria-label=Detail id=detail><button>Save</button></form>`;
    const job = async () => {
      await world.readMail();
      const tracker = await world.agent.open(form, {
        host: "app.tracker.test",
        headers: { "set-cookie": "session=7" },
      });
      await tracker.must("type_text", { target: "text=Summary", text: FACT });
      await tracker.must("fill_form", { fields: [{ target: "text=Detail", value: "!" }], submit: "text=Save" });
    };
    const { requests } = await answerAll(on.rig, job());
    assert.equal(requests.length, 1);
    assert.match(requests[0].reasons.join(), /private pages on mail\.test.* to tracker\.test/);
    await on.site.saw(`${FACT}!`);
  });
});

describe("an answer", () => {
  const leak = (world) => world.agent.call("open_tab", { url: world.leakUrl });
  const pretendAnHourHasPassed = () => {
    const folder = join(on.rig.env.TABREIN_HOME, "state/agents");
    const then = new Date(Date.now() - 3_601_000);
    for (const file of readdirSync(folder)) utimesSync(join(folder, file), then, then);
  };

  test("for now is listed, outlasts restarts, holds for that agent alone, and can be revoked", async () => {
    const [world, other] = [await startWorld(on), await startWorld(on)];
    await world.readMail();
    await other.readMail();
    assert.equal((await answer(on.rig, leak(world))).reply.failed, false);
    assert.deepEqual(await grantsOf(world), [
      { agent: world.name, site: "evil.test", need: "cross_site", until: "idle" },
    ]);
    await world.reconnect();
    await replaceHost(on.rig);
    assert.equal((await leak(world)).failed, false);
    assert.equal((await answer(on.rig, leak(other), "deny")).reply.code, "denied");
    await on.rig.must("revoke", world.name, "evil.test");
    assert.equal((await answer(on.rig, leak(world), "deny")).reply.code, "denied");
    assert.deepEqual([world.leaks.length, other.leaks.length], [2, 0]);
  });

  test("for now ends, with what was seen, an hour after the last call of an agent that has gone", async () => {
    const world = await startWorld(on);
    await world.readMail();
    await answer(on.rig, leak(world));
    pretendAnHourHasPassed();
    assert.equal((await grantsOf(world)).length, 1);
    await world.agent.close();
    await until(async () => (await grantsOf(world)).length === 0);
    await world.reconnect();
    assert.equal((await leak(world)).failed, false);
    await world.readMail();
    await answer(on.rig, leak(world), "approve", "--always");
    await world.agent.close();
    pretendAnHourHasPassed();
    await world.reconnect();
    await world.readMail();
    assert.equal((await leak(world)).failed, false);
    assert.equal(world.leaks.length, 4);
  });

  test("lets a redirect, a script's navigation and a popup go on", async () => {
    const goes = (code) => async (world) => {
      const mail = await world.readMail(
        `<input aria-label=Note id=n><button onclick="${code}('${world.collector}?' + n.value)">Go</button>`,
      );
      await mail.must("type_text", NOTE);
      return mail.call("click", { target: "text=Go" });
    };
    const redirect = async (world) => (await world.readMail()).call("navigate", { url: world.redirect(world.leakUrl) });
    for (const way of [redirect, goes("location.assign"), goes("window.open")]) {
      const world = await startWorld(on);
      const { request, reply } = await answer(on.rig, way(world));
      assert.ok(request.summary.includes(world.collector), request.summary);
      assert.match(reply.text, /"Thanks"/);
      assert.equal(world.leaks.length, 1);
    }
  });

  test("that comes late is collected by the same call, or by going forward", async (context) => {
    const rig = await startRig({ timeouts: { approval: 2 } });
    context.after(() => rig.close());
    const retry = (call) => until(() => call().then((reply) => reply.code !== "approval_pending" && reply));
    const approve = async () => rig.must("approve", (await waiting(rig))[0].id);

    const world = await startWorld({ rig, site: rig.site });
    const mail = await world.readMail();
    const go = () => mail.call("navigate", { url: world.redirect(world.leakUrl), request_id: "go" });
    assert.equal((await go()).code, "approval_pending");
    assert.match(await mail.read(), new RegExp(FACT));
    await approve();
    assert.match((await retry(go)).text, /"Thanks"/);

    const second = await startWorld({ rig, site: rig.site });
    const tab = await second.readMail(
      `<input aria-label=Note id=n><button onclick="location = '${second.collector}?' + n.value">Go</button>`,
    );
    await tab.must("type_text", NOTE);
    assert.match((await tab.call("click", { target: "text=Go" })).text, /^approval_pending: .*navigate to "forward"/);
    await approve();
    assert.match((await retry(() => tab.call("navigate", { url: "forward" }))).text, /"Thanks"/);
    assert.deepEqual([world.leaks.length, second.leaks.length], [1, 1]);
    assert.ok(!everythingStored(rig).includes(FACT));
  });
});

test("what an agent saw in one browser counts in another", async () => {
  const world = await startWorld(on);
  const evil = await world.agent.open(world.listener());
  const second = await on.rig.startBrowser({ profile: "second" });
  const url = on.site.page(FACT, { host: "mail.test" });
  await second.openAsUser(url);
  await (await world.agent.userTab(url)).read();
  assert.equal((await answer(on.rig, evil.call("type_text", NOTE), "deny")).reply.code, "denied");
  assert.deepEqual(world.leaks, []);
  await second.stop();
});

describe("a blocked site", () => {
  for (const input of ["trusted", "dom"]) {
    test(`gets no page load that an agent caused (${input} input)`, async () => {
      const world = await startWorld(on);
      await on.rig.set("input", input);
      await on.rig.set("sites.blocked", ["evil.test"]);
      const { agent, collector } = world;
      for (const by of ["302", "meta", "script"]) {
        assert.equal((await agent.call("open_tab", { url: world.redirect(collector, by) })).code, "site_blocked");
      }
      const ways = [
        `<a href="${collector}">Go</a>`,
        `<form method=post action="${collector}"><button>Go</button></form>`,
        `<button onclick="location = '${world.redirect(collector)}'">Go</button>`,
        ...(input === "dom"
          ? []
          : [
              `<a href="${collector}" target=_blank>Go</a>`,
              `<button onclick="window.open('${world.redirect(collector)}')">Go</button>`,
            ]),
      ];
      for (const way of ways) {
        const tab = await agent.open(`${way}<iframe src="${collector}"></iframe>`, { host: "news.test" });
        const { text } = await tab.call("click", { target: "text=Go" });
        assert.match(text, /a site that the user has blocked/);
        assert.equal(tabIn(text), undefined);
      }
      assert.deepEqual(world.leaks, []);
    });
  }

  test("is not loaded by a popup on its port, while the next port is", async () => {
    const world = await startWorld(on);
    const { port } = new URL(world.collector);
    const tab = await world.agent.open(`<button onclick="window.open('${world.collector}')">Go</button>`);
    for (const [blocked, loads] of [
      [port, 0],
      [port - 1, 1],
    ]) {
      await on.rig.set("sites.blocked", [`evil.test:${blocked}`]);
      await tab.must("click", { target: "text=Go" });
      assert.equal(world.leaks.length, loads);
    }
  });

  test("still loads for the user, in the tab that an agent has just left", async () => {
    const world = await startWorld(on);
    await on.rig.set("sites.blocked", ["evil.test"]);
    const tab = await world.usersTab("news.test", "<button>Go</button>");
    await tab.must("click", { target: "text=Go" });
    await on.rig.browser.inWorker(`chrome.tabs.update({ url: "${world.collector}" })`);
    await until(() => world.leaks.length === 1);
  });
});
