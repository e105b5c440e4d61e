// The files in dist/ that need no installing.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, sha256 } from "../../installers/project.mjs";
import { storeFiles } from "../../installers/store/build.mjs";
import { emptyRig, inDist, must, readsAPage, useMcpBundle } from "../support/packages.mjs";

const DIST = join(ROOT, "dist");

test("the checksums hold, and cover every file", async () => {
  const checked = (await must("sha256sum", ["--check", "--strict", "SHA256SUMS"], { cwd: DIST })).match(
    /^.+(?=: OK$)/gm,
  );
  assert.deepEqual([...checked, "SHA256SUMS"].sort(), readdirSync(DIST).sort());
});

test("the store's files are those that this checkout gives again", async () => {
  for (const [name, bytes] of Object.entries(await storeFiles())) {
    assert.equal(sha256(readFileSync(join(DIST, name))), sha256(bytes), name);
  }
});

test("the tarball's sidecar needs no GUI library, reads a page, and completes in fish and zsh", async (t) => {
  const rig = await emptyRig(t);
  await must("tar", ["--extract", "--strip-components=1", "--file", inDist(/linux.*\.tar\.gz$/)], { cwd: rig.home });
  rig.binary = join(rig.home, "bin/tabrein");
  assert.doesNotMatch(await must("ldd", [rig.binary]), /gtk|webkit|glib|X11|dbus/);
  await rig.startBrowser();
  await readsAPage(rig);

  const options = { cwd: join(rig.home, "share"), env: rig.env };
  const fish = "source fish/vendor_completions.d/tabrein.fish; complete --do-complete 'tabrein doc'";
  assert.match(await must("fish", ["-c", fish], options), /^doctor\t/);
  const zsh =
    "fpath=($PWD/zsh/site-functions $fpath); autoload compinit; compinit -uD; autoload +X _tabrein; echo $_comps[tabrein]";
  assert.equal(await must("zsh", ["-ec", zsh], options), "_tabrein\n");
});

test("the .mcpb passes the official validator, and registers the host on its first run", async (t) => {
  await useMcpBundle(await emptyRig(t), inDist(/\.mcpb$/));
});

test("the formula is Ruby, and names the source archive and the crate in it", async () => {
  const [formula, source] = [inDist(/\.rb$/), inDist(/^tabrein-[\d.]+\.tar\.gz$/)];
  await must("ruby", ["-c", formula]);

  const text = readFileSync(formula, "utf8");
  assert.ok(text.includes(`sha256 "${sha256(readFileSync(source))}"`));
  const [, crate] = /path: "(.+?)"/.exec(text);
  const manifest = await must("tar", [
    "--extract",
    "--to-stdout",
    "--wildcards",
    "--file",
    source,
    `*/${crate}/Cargo.toml`,
  ]);
  assert.match(manifest, /^name = "tabrein"$/m);
});
