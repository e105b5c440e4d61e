// Downloads, judged by what is on the disk.
import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as bodyOf } from "node:stream/consumers";
import { before, beforeEach, describe, test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { denyFileUrls, grant, refuses, switchOn } from "../../support/toolbox.mjs";

const shared = useRig({ headed: true });
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
let inbox;

beforeEach(async () => {
  ({ inbox } = await switchOn(shared.rig, "download_file"));
});

describe("download_file", () => {
  const BYTES = randomBytes(200_000);
  const attachment = (name, more) => ({
    "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
    ...more,
  });
  const serve = (path, name, bytes = BYTES) =>
    shared.site.route(path, (_, response) => response.writeHead(200, attachment(name)).end(bytes));
  const inChromesFolder = () =>
    existsSync(join(shared.rig.home, "Downloads")) ? readdirSync(join(shared.rig.home, "Downloads")) : [];
  function assertSaved(text, name, bytes) {
    const line = `saved ${JSON.stringify(join(inbox, name))} size=${Buffer.byteLength(bytes)} sha256=${sha256(bytes)} `;
    assert.ok(text.startsWith(line), `${text}\ndoes not begin with\n${line}`);
    assert.equal(sha256(readFileSync(join(inbox, name))), sha256(bytes));
    assert.doesNotMatch(text, /failed to load/);
  }

  before(() => denyFileUrls(shared));

  test("it needs the permission that the user grants in the panel", async () => {
    const { rig, agent } = shared;
    const tab = await agent.open("Files");
    const url = serve("/first", "first.txt");
    await refuses(tab.call("download_file", { url }), "needs_permission", /Allow beside "Downloads"/);

    await grant(rig, "downloads");

    assertSaved(await tab.must("download_file", { url }), "first.txt", BYTES);
  });

  for (const where of ["the page", "a cross-site frame"]) {
    test(`a link, a POST, a blob and a popup in ${where} each give path, size and hash`, async () => {
      const { site, agent } = shared;
      serve("/link", "link.bin");
      serve("/popup", "popup.bin");
      site.route("/hop", (_, response) => response.writeHead(302, { location: site.url("/link", "localhost") }).end());
      site.route("/post", async (request, response) =>
        response.writeHead(200, attachment("post.csv")).end(await bodyOf(request)),
      );
      const page = site.page(
        `<a href=/hop>Link</a> <a href=/popup target=_blank>Popup</a> <a href="data:,inline" download=data.txt>Data</a>
        <form method=post action=/post><button name=year value=2024>Post</button></form><button id=make>Blob</button><script>
        make.onclick = () => setTimeout(() => Object.assign(document.createElement("a"),
          { href: URL.createObjectURL(new Blob(["made here"])), download: "blob.txt" }).click(), 100)</script>`,
        { host: "localhost" },
      );
      const tab = await agent.open(where === "the page" ? page : `<iframe src="${page}"></iframe>`);

      for (const [target, name, bytes] of [
        ["Link", "link.bin", BYTES],
        ["Post", "post.csv", "year=2024"],
        ["Blob", "blob.txt", "made here"],
        ["Data", "data.txt", "inline"],
        ["Popup", "popup.bin", BYTES],
      ])
        assertSaved(await tab.must("download_file", { target: `text=${target}` }), name, bytes);
      assert.deepEqual(inChromesFolder(), []);
    });
  }

  test("a URL is fetched with the user's session; a name is cleaned, and nothing is overwritten or followed", async () => {
    const { rig, site, agent } = shared;
    const url = site.route("/mine", (request, response) =>
      request.headers.cookie?.includes("sid=7")
        ? response.writeHead(200, attachment("report.txt")).end("mine")
        : response.writeHead(403).end(),
    );
    const tab = await agent.open(`<a href="${url}?key=1">Mine</a>`, {
      headers: { "set-cookie": "sid=7; HttpOnly; SameSite=Strict" },
    });
    writeFileSync(join(inbox, "report.txt"), "the user's");
    symlinkSync(join(rig.home, "elsewhere"), join(inbox, "report (1).txt"));

    assertSaved(await tab.must("download_file", { url }), "report (2).txt", "mine");
    assertSaved(await tab.must("download_file", { url: await tab.ref("link", "Mine") }), "report (3).txt", "mine");
    assertSaved(await tab.must("download_file", { url: serve("/empty", "é $(x);.txt", "") }), "é _(x)_.txt", "");
    assert.match(
      await tab.must("download_file", { url: serve("/up", "../../.profile") }),
      /^saved ".*\/inbox\/[^./][^/]*profile"/,
    );
    await rig.set("input", "dom");
    assertSaved(await tab.must("download_file", { target: "text=Mine" }), "report (4).txt", "mine");

    assert.equal(readFileSync(join(inbox, "report.txt"), "utf8"), "the user's");
    assert.ok(!existsSync(join(rig.home, "elsewhere")));
  });

  test("what is dangerous, too large, broken off or from a blocked site is kept nowhere", async () => {
    const { rig, site, agent } = shared;
    await rig.set("sites.blocked", ["blocked.test"]);
    serve("/bank", "statement.txt");
    const moved = site.route("/moved", (_, response) =>
      response.writeHead(302, { location: site.url("/bank", "blocked.test") }).end(),
    );
    const announcing = (path, length, then) =>
      site.route(path, (_, response) =>
        response
          .writeHead(200, attachment("big.bin", { "content-length": length }))
          .write(BYTES, () => then?.(response)),
      );
    const tab = await agent.open(`<a href="${moved}">Moved</a><button onclick="this.after('Menu')">Nothing</button>`);
    const download = (args) => tab.call("download_file", args);

    await refuses(download({ url: serve("/risky", "add-on.crx") }), "file_refused", /the browser warns/);
    await refuses(download({ url: announcing("/huge", 2 ** 31) }), "too_large");
    await refuses(download({ url: announcing("/broken", 2 ** 20, (response) => response.destroy()) }), "load_failed");
    await refuses(download({ url: site.url("/none") }), "load_failed");
    for (const args of [{ url: site.url("/bank", "blocked.test") }, { url: moved }, { target: "text=Moved" }])
      assert.doesNotMatch(await refuses(download(args), "site_blocked"), /blocked\.test|statement/);
    await refuses(download({ url: "file:///etc/hostname" }), "unsupported_url");
    await refuses(download({}), "bad_request");
    assert.deepEqual(readdirSync(inbox), []);
    await until(() => inChromesFolder().length === 0);

    await rig.set("files.download_roots", [rig.env.TABREIN_HOME]);
    await refuses(download({ url: site.url("/bank") }), "file_refused", /no download folder/);
  });

  test("a download behind a dialog is collected by the same call; a pause cancels one", async () => {
    const { rig, site, agent } = shared;
    const tab = await agent.open(
      `<a href="${serve("/asked", "asked.bin")}" onclick="hit('click'); return confirm('Export?')">Export</a>`,
    );
    await refuses(tab.call("download_file", { target: "text=Export" }), "dialog_open");
    await tab.must("handle_dialog", { accept: true });
    await until(() => inChromesFolder().includes("asked.bin"));
    assertSaved(await tab.must("download_file", { target: "text=Export" }), "asked.bin", BYTES);
    assert.deepEqual(site.hits, ["click"]);

    const url = site.route("/slow", (_, response) => response.writeHead(200, attachment("slow.bin")).write(BYTES));
    const running = tab.call("download_file", { url });
    await until(() => inChromesFolder().length > 0);
    await rig.must("pause");
    await refuses(running, "paused");
    await until(() => inChromesFolder().length === 0);
  });

  test("a download that the user starts meanwhile is not taken, and the browser's own folder can be the download folder", async () => {
    const { rig, site, agent } = shared;
    const tab = await agent.open(`<button onclick="hit('click'); this.after('Menu')">Export</button>`);
    const call = tab.call("download_file", { target: "text=Export" });
    await site.saw("click");
    await rig.browser.cdp("Target.createTarget", { url: serve("/users", "users.bin"), background: true });

    await refuses(call, "not_actionable", /started no download.*Menu/s);

    await until(() => inChromesFolder().includes("users.bin"));
    inbox = join(inbox, "../Downloads");
    await rig.set("files.download_roots", ["~/Downloads"]);
    assertSaved(await tab.must("download_file", { url: serve("/own", "own.bin") }), "own.bin", BYTES);
    assert.deepEqual(inChromesFolder().sort(), ["own.bin", "users.bin"]);
  });
});
