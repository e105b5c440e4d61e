// What the .deb has beyond the two programs, and what it depends on.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, read } from "../project.mjs";
import { manualsOf, under } from "../sidecar.mjs";

/** By path below /usr. */
export function debianFiles({ binary, legal }) {
  const manuals = manualsOf(binary, "vendor-completions");
  const icon = (size, kind) => `share/icons/hicolor/${size}/apps/tabrein-app.${kind}`;
  const sizes = [16, 32, 48, 128].map((size) => [
    icon(`${size}x${size}`, "png"),
    read(`extension/icons/icon-${size}.png`),
  ]);
  const copyright = [
    "Tabrein is under the MIT licence below or, at your option, the Apache License 2.0,",
    "which is in /usr/share/common-licenses/Apache-2.0.\n",
    legal["LICENSE-MIT"],
  ];
  return {
    ...manuals,
    ...Object.fromEntries(sizes),
    [icon("scalable", "svg")]: read("src-tauri/icons/icon.svg"),
    ...under("share/doc/tabrein", {
      copyright: copyright.join("\n"),
      "THIRD-PARTY-NOTICES": legal["THIRD-PARTY-NOTICES"],
      "getting-started.md": read("docs/getting-started.md"),
    }),
  };
}

/** The packages, with their least versions, whose libraries `programs` link. The bundler adds the tray's. */
export function debianDepends(programs, stage) {
  // It refuses to run outside a source package.
  mkdirSync(join(stage, "debian"), { recursive: true });
  writeFileSync(join(stage, "debian/control"), "");
  const options = { cwd: stage, stdio: "pipe" };
  const line = output("dpkg-shlibdeps", ["-O", ...programs], options)
    .toString()
    .trim();
  return line.replace("shlibs:Depends=", "").split(", ");
}
