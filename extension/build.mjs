// Bundles the extension into a folder, and prints the version it was given.
// Usage: node extension/build.mjs OUT [PACKAGES], where PACKAGES holds node_modules (default: the repository).
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const source = dirname(fileURLToPath(import.meta.url));
const [out, packages = dirname(source)] = process.argv.slice(2).map((path) => resolve(path));
if (!out) {
  console.error("Name the output folder: node extension/build.mjs OUT");
  process.exit(64);
}

const esbuild = createRequire(join(packages, "package.json"))("esbuild");
const manifest = JSON.parse(readFileSync(join(source, "manifest.json"), "utf8"));

const { outputFiles } = await esbuild
  .build({
    absWorkingDir: source,
    entryPoints: [
      { in: "src/background/main.ts", out: "background" },
      { in: "src/page/main.ts", out: "page" },
      ...["popup", "panel"].flatMap((page) =>
        ["ts", "html", "css"].map((kind) => ({ in: `src/panel/${page}.${kind}`, out: page })),
      ),
      ...Object.values(manifest.icons).map((name) => ({ in: `icons/${name}`, out: basename(name, ".png") })),
    ],
    loader: { ".html": "copy", ".png": "copy" },
    nodePaths: [join(packages, "node_modules")],
    bundle: true,
    format: "iife",
    target: `chrome${manifest.minimum_chrome_version}`,
    outdir: out,
    write: false,
  })
  .catch((error) => {
    // esbuild has printed its own errors, with their source lines.
    if (error.errors) process.exit(1);
    throw error;
  });

// Chrome keeps running the worker it has cached until the manifest's version changes, so the version follows the
// content. It has room for four numbers of 16 bits; people see version_name.
const hash = createHash("sha256").update(JSON.stringify(manifest));
for (const file of outputFiles) hash.update(file.contents);
const digest = hash.digest();
const [major, minor] = manifest.version.split(".");
const version = [major, minor, digest.readUInt16BE(0), digest.readUInt16BE(2)].join(".");

mkdirSync(out, { recursive: true });
for (const file of outputFiles) writeFileSync(file.path, file.contents);
const built = { ...manifest, version, version_name: manifest.version };
writeFileSync(join(out, "manifest.json"), `${JSON.stringify(built, null, 2)}\n`);
console.log(version);
