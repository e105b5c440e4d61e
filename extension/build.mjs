// Bundles the extension into a folder, and prints the version it was given.
// Usage: node extension/build.mjs [--narrow] OUT [PACKAGES], where PACKAGES holds node_modules (default: the repository).
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { bundle } from "./bundle.mjs";

const args = process.argv.slice(2);
const [out, packages] = args.filter((arg) => arg !== "--narrow").map((path) => resolve(path));
if (!out) {
  console.error("Name the output folder: node extension/build.mjs [--narrow] OUT");
  process.exit(64);
}

const { manifest, files } = await bundle({ narrow: args.includes("--narrow"), packages }).catch((error) => {
  // esbuild has printed its own errors, with their source lines.
  if (error.errors) process.exit(1);
  throw error;
});
for (const [name, content] of files) {
  mkdirSync(dirname(join(out, name)), { recursive: true });
  writeFileSync(join(out, name), content);
}
console.log(manifest.version);
