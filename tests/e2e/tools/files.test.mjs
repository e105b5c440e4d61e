// Uploads and downloads, judged by what the server received and by what is on the disk.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as bodyOf } from "node:stream/consumers";
import { before, beforeEach, describe, test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { grant, refuses, switchOn } from "../../support/toolbox.mjs";
import { answer } from "../../support/user.mjs";

const shared = useRig({ headed: true });
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
let outbox, inbox;

beforeEach(async () => {
  ({ outbox, inbox } = await switchOn(shared.rig, "upload_file", "download_file"));
});

function file(name, bytes = randomBytes(3000)) {
  writeFileSync(join(outbox, name), bytes);
  return { path: join(outbox, name), name, hash: sha256(bytes) };
}

describe("upload_file", () => {
  const received = [];
  const SEND = `<script>const send = (files, by) => [...files].forEach((file) =>
    fetch("/receive?" + new URLSearchParams({ by, name: file.name, type: file.type }), { method: "POST", body: file }))</script>`;
  const FORM = `${SEND}<p><input type=file multiple aria-label=Plain onchange="send(files, 'Plain')">
    <p><label style="border: 1px solid">Labelled <input type=file hidden onchange="send(files, 'Labelled')"></label>
    <p><button onclick="unseen.click()">Styled</button><p><input type=file id=unseen hidden onchange="send(files, 'Styled')">
    <p><button id=made>Detached</button> <button onclick="hit('Other')">Other</button> <input type=file disabled aria-label=Off>
    <div id=zone style="padding: 30px">Zone</div><script>
    made.onclick = () => setTimeout(() => {
      const input = Object.assign(document.createElement("input"), { type: "file", onchange: () => send(input.files, "Detached") });
      input.click();
    }, 50);
    document.ondragover = document.ondrop = zone.ondragover = (event) => event.preventDefault();
    zone.ondrop = (event) => send(event.dataTransfer.files, "Zone")</script>`;
  const arrives = (by, { name, hash }) =>
    until(() => received.find((got) => got.by === by && got.name === name && got.hash === hash));

  // Loading an extension by a flag lets it read file URLs, which users' extensions may not.
  before(async () => {
    const { rig } = shared;
    const page = await rig.browser.openAsUser("chrome://extensions/");
    const change = { extensionId: rig.browser.extensionId, fileAccess: false };
    await page.evaluate("chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })");
    await page.evaluate(`chrome.developerPrivate.updateExtensionConfiguration(${JSON.stringify(change)})`);
    await until(() =>
      rig.browser.inWorker("chrome.extension.isAllowedFileSchemeAccess().then((is) => !is)").catch(() => false),
    );
    await until(async () => !(await shared.agent.call("list_tabs")).failed);
    await page.close();
  });

  beforeEach(() => {
    received.length = 0;
    shared.site.route("/receive", async (request, response) => {
      const hash = createHash("sha256");
      for await (const chunk of request) hash.update(chunk);
      received.push({
        ...Object.fromEntries(new URL(request.url, "http://site").searchParams),
        hash: hash.digest("hex"),
      });
      response.writeHead(204).end();
    });
  });

  for (const where of ["the page", "a cross-site frame"]) {
    test(`the server gets the same bytes through an input, a label, a styled button or a drop zone in ${where}`, async () => {
      const { site, agent } = shared;
      const framed = `<iframe width=900 height=500 src="${site.page(FORM, { host: "other.test" })}"></iframe>`;
      const tab = await agent.open(where === "the page" ? FORM : framed);
      for (const by of ["Plain", "Labelled", "Styled", "Detached", "Zone"]) {
        const one = file(`${by}.pdf`);
        const text = await tab.must("upload_file", { target: `text=${by}`, paths: [one.path] });
        assert.match(text, /^(gave|dropped) "\w+\.pdf" \(3000 bytes\) /m);
        assert.doesNotMatch(text, /^note/m);
        assert.equal((await arrives(by, one)).type, "application/pdf");
      }
      const direct = file("direct.txt");
      await tab.must("upload_file", { target: "css=#unseen", paths: [direct.path] });
      await arrives("Styled", direct);
      assert.equal(received.length, 6);
    });
  }

  test("several files at once: empty, oddly named, linked, and one of 100 MB", async () => {
    const tab = await shared.agent.open(FORM);
    const files = [file("empty", ""), file(`-é 報告 "a" $(b) #%20.tar.gz`), file("large.bin", randomBytes(100 << 20))];
    symlinkSync(files[1].path, join(outbox, "link.gz"));
    files.push({ ...files[1], path: "~/outbox/../outbox/link.gz", name: "link.gz" });

    // On a slow machine it takes more than one call.
    const upload = () => tab.call("upload_file", { target: "text=Plain", paths: files.map(({ path }) => path) });
    let [reply, left] = [await upload(), Number.POSITIVE_INFINITY];
    for (; reply.failed; reply = await upload()) {
      const now = Number(/^timeout: about (\d+) MiB/.exec(reply.text)?.[1]);
      assert.ok(now < left, reply.text);
      left = now;
    }

    for (const one of files) await arrives("Plain", one);
  });

  test("a target that takes no such files is refused, and is given none", async () => {
    const tab = await shared.agent.open(FORM);
    const paths = [file("a.txt").path, file("b.txt").path];
    for (const by of ["Labelled", "Styled", "Detached"])
      await refuses(tab.call("upload_file", { target: `text=${by}`, paths }), "bad_request", /one file at a time/);
    await refuses(tab.call("upload_file", { target: "text=Off", paths }), "not_actionable", /disabled/);
    await refuses(
      tab.call("upload_file", { target: "text=Other", paths }),
      "not_actionable",
      /no file chooser.*clicked/s,
    );
    assert.deepEqual(received, []);
  });

  test("nothing outside the upload folders is sent, however the path is spelt, and nothing of Tabrein's own", async () => {
    const { rig, agent } = shared;
    const tab = await agent.open(FORM);
    const upload = (...paths) => tab.call("upload_file", { target: "text=Plain", paths });
    const outside = join(rig.home, "outbox-private", "key");
    mkdirSync(join(outside, ".."), { recursive: true });
    writeFileSync(outside, "private");
    symlinkSync(outside, join(outbox, "link"));
    symlinkSync(join(outside, ".."), join(outbox, "door"));
    symlinkSync(join(outbox, "loop"), join(outbox, "loop"));
    execFileSync("mkfifo", [join(outbox, "pipe")]);
    const good = file("good.txt").path;

    const escapes = [
      "../outbox-private/key",
      "link",
      "door/key",
      "door/../outbox-private/key",
      "door/none",
      "loop",
      "good.txt\0",
    ];
    for (const path of [outside, "good.txt", "", ...escapes.map((rest) => `${outbox}/${rest}`)])
      await refuses(upload(good, path), "file_refused", /is not a file in an upload folder/);
    for (const path of [outbox, join(outbox, "pipe")])
      await refuses(upload(path), "file_refused", /folder or a device/);
    await refuses(upload(), "bad_request");
    truncateSync(file("huge").path, 300 << 20);
    await refuses(upload(join(outbox, "huge")), "too_large");

    await tab.must("release_tab");
    const policy = join(rig.home, "policy.toml");
    writeFileSync(policy, `[files]\nupload_roots = ${JSON.stringify([join(outbox, "door")])}`);
    const narrowed = await rig.agent("narrowed", "--policy", policy);
    for (const path of [good, outside])
      await refuses(narrowed.call("upload_file", { tab: tab.id, target: "text=Plain", paths: [path] }), "file_refused");
    await rig.set("files.upload_roots", ["~"]);
    await refuses(upload(join(rig.env.TABREIN_HOME, "settings.toml")), "file_refused", /Tabrein's own/);
    await rig.set("files.upload_roots", []);
    await refuses(upload(good), "file_refused", /no upload folder/);
    assert.deepEqual(received, []);
  });

  test("the user is asked about the real file and the frame's own site, and a blocked frame gets nothing", async () => {
    const { rig, site, agent } = shared;
    await rig.set("protected", ["upload_file"]);
    const tab = await agent.open(`<iframe src="${site.page(FORM, { host: "other.test" })}"></iframe>`);
    symlinkSync(file("taxes.pdf").path, join(outbox, "cat.png"));
    const upload = () => tab.call("upload_file", { target: "css=#unseen", paths: [join(outbox, "cat.png")] });

    const { request, reply } = await answer(rig, upload(), "deny");

    assert.match(`${request.site} ${request.summary}`, /^other\.test:\d+ upload ".*outbox\/taxes\.pdf" to /);
    assert.equal(reply.code, "denied");
    await rig.set("protected", []);
    await rig.set("sites.blocked", ["other.test"]);
    await refuses(upload(), "no_such_target");
    assert.deepEqual(received, []);
  });

  test("without the debugger, only an input that is not in the page is out of reach", async () => {
    const { rig, agent } = shared;
    await rig.set("input", "dom");
    const tab = await agent.open(FORM);
    const one = file("a.txt");
    for (const by of ["Plain", "Styled", "Zone"]) {
      await tab.must("upload_file", { target: `text=${by}`, paths: [one.path] });
      await arrives(by, one);
    }
    await refuses(tab.call("upload_file", { target: "text=Detached", paths: [one.path] }), "debugger_unavailable");
  });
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
