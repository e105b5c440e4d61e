// The extension's `_locales` folders, through an install, a repair, an upgrade, an uninstall and a store's ZIP.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { read } from "../../../installers/project.mjs";
import { storeFiles } from "../../../installers/store/build.mjs";
import { startRig } from "../../support/index.mjs";

const CATALOGUES = ["en", "zh_CN"].map((language) => `_locales/${language}/messages.json`);

async function installed(t, ...flags) {
  const rig = await startRig({ browser: false });
  t.after(() => rig.close());
  const install = () => rig.must("install", ...flags, "--user-data-dir", join(rig.home, "profile"));
  await install();
  const folder = await rig.must("extension-path");
  const isWhole = () => {
    for (const name of CATALOGUES) assert.deepEqual(readFileSync(join(folder, name)), read(`extension/${name}`));
  };
  return { rig, folder, install, isWhole };
}

for (const build of ["--full", "--narrow"]) {
  test(`install ${build} unpacks each language, the doctor misses and restores one, and uninstall leaves none`, async (t) => {
    const { rig, folder, isWhole } = await installed(t, build);
    isWhole();

    rmSync(join(folder, "_locales/zh_CN"), { recursive: true });
    assert.match((await rig.cli("doctor")).stdout, /FAIL +The extension's files/);
    await rig.cli("doctor", "--fix");
    isWhole();

    await rig.must("uninstall");
    assert.equal(existsSync(folder), false);
  });
}

test("an upgrade takes away the folder of a language that is gone, which would keep the extension from loading", async (t) => {
  const { rig, folder, install, isWhole } = await installed(t);
  const file = join(rig.env.TABREIN_HOME, "installed.json");
  const record = JSON.parse(readFileSync(file, "utf8"));
  record.extension_files.push("_locales/fr/messages.json");
  writeFileSync(file, JSON.stringify(record));
  mkdirSync(join(folder, "_locales/fr"));
  writeFileSync(join(folder, "_locales/fr/messages.json"), "{}");

  await install();

  assert.deepEqual(readdirSync(join(folder, "_locales")).sort(), ["en", "zh_CN"]);
  isWhole();
});

test("each of a store's ZIPs has each language, with a description that a store takes", async () => {
  const zips = Object.entries(await storeFiles()).filter(([name]) => name.endsWith(".zip"));
  assert.equal(zips.length, 2);
  for (const [, zip] of zips) {
    const json = (name) => JSON.parse(Buffer.from(unzipSync(zip)[name]));
    const [, key] = /^__MSG_(\w+)__$/.exec(json("manifest.json").description);
    for (const name of CATALOGUES) assert.ok(json(name)[key].message.length <= 132, name);
  }
});
