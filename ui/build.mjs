// Bundles the window's script and styles into a folder.
// Usage: node ui/build.mjs OUT [PACKAGES], where PACKAGES holds node_modules (default: the repository).
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const source = dirname(fileURLToPath(import.meta.url));
const [out, packages = dirname(source)] = process.argv.slice(2).map((path) => resolve(path));
if (!out) {
  console.error("Name the output folder: node ui/build.mjs OUT");
  process.exit(64);
}

const esbuild = createRequire(join(packages, "package.json"))("esbuild");
await esbuild
  .build({
    absWorkingDir: source,
    entryPoints: ["src/main.tsx", "src/styles/main.css"],
    entryNames: "[name]",
    nodePaths: [join(packages, "node_modules")],
    loader: { ".ftl": "text" },
    bundle: true,
    format: "esm",
    // The web view is the system's, and macOS has the oldest.
    target: "safari16",
    outdir: out,
  })
  .catch((error) => {
    // esbuild has printed its own errors, with their source lines.
    if (error.errors) process.exit(1);
    throw error;
  });
