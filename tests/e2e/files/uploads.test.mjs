// Uploads, judged by what the server received.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, beforeEach, describe, test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { denyFileUrls, refuses, switchOn } from "../../support/toolbox.mjs";
import { answer } from "../../support/user.mjs";

const shared = useRig({ headed: true });
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
let outbox;

beforeEach(async () => {
  ({ outbox } = await switchOn(shared.rig, "upload_file"));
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

  before(() => denyFileUrls(shared));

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
