// The tray app with the sidecar, as this system's installer. Tauri's bundler makes it from binaries that are built.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { EXE, ROOT, run } from "../project.mjs";
import { debianDepends, debianFiles } from "./debian.mjs";
import { signing } from "./signing.mjs";

const ENDINGS = { deb: ".deb", appimage: ".AppImage", dmg: ".dmg", nsis: "-setup.exe" };

export function appInstallers({ binary, target, legal, url, appimage }) {
  const kinds = { darwin: ["dmg"], win32: ["nsis"] }[process.platform] ?? ["deb", ...(appimage ? ["appimage"] : [])];
  const built = dirname(binary);
  const [stage, bundles] = [join(built, "stage"), join(built, "bundle")];
  for (const folder of [stage, bundles]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(stage);
  const staged = (path, bytes) => {
    mkdirSync(dirname(join(stage, path)), { recursive: true });
    writeFileSync(join(stage, path), bytes);
    return join(stage, path);
  };

  // The bundler looks for a sidecar under its target's name, and installs it without that.
  copyFileSync(binary, join(stage, `tabrein-${target}${EXE}`));
  const bundle = { externalBin: [join(stage, "tabrein")], homepage: url };
  if (process.platform === "linux") {
    const entries = Object.entries(debianFiles({ binary, legal }));
    const files = Object.fromEntries(entries.map(([path, bytes]) => [`/usr/${path}`, staged(path, bytes)]));
    const depends = debianDepends([binary, join(built, "tabrein-app")], stage);
    bundle.linux = { deb: { files, depends }, appimage: { files } };
  } else {
    bundle.resources = Object.fromEntries(Object.entries(legal).map(([name, bytes]) => [staged(name, bytes), name]));
  }

  const signed = signing();
  const configs = [
    join(ROOT, "installers/app/tauri.json"),
    staged("tauri.json", JSON.stringify({ bundle: { ...bundle, ...signed.bundle } })),
  ];
  const tauri = createRequire(import.meta.url).resolve("@tauri-apps/cli/tauri.js");
  // Patching tells the updater, which Tabrein does not have, what kind of package it is in.
  const flags = ["--ci", "--no-binary-patching", ...configs.flatMap((config) => ["--config", config])];
  run(process.execPath, [tauri, "bundle", ...flags, "--bundles", ...kinds], { env: signed.env });

  return Object.fromEntries(
    kinds.map((kind) => {
      const name = readdirSync(join(bundles, kind)).find((file) => file.endsWith(ENDINGS[kind]));
      // Debian's files are named after the package, which is in lower case.
      return [kind === "deb" ? name.toLowerCase() : name, readFileSync(join(bundles, kind, name))];
    }),
  );
}
