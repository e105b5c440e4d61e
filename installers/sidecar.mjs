// The archive of the sidecar alone. It is laid out as a prefix, so it can be unpacked over ~/.local or /usr/local.
import { readFileSync } from "node:fs";
import { gzip, tarGz, zip } from "./archive.mjs";
import { EXE, output, VERSION } from "./project.mjs";

/** The man page and the completions, under the paths where each program looks below a prefix. */
export function manualsOf(binary, zshFolder = "site-functions") {
  const completions = (shell) => output(binary, ["completions", shell]);
  return {
    "share/man/man1/tabrein.1.gz": gzip(output(binary, ["man"])),
    "share/bash-completion/completions/tabrein": completions("bash"),
    "share/fish/vendor_completions.d/tabrein.fish": completions("fish"),
    [`share/zsh/${zshFolder}/_tabrein`]: completions("zsh"),
  };
}

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]));

/** `legal` is the licence texts, by name. */
export function sidecarArchive({ binary, target, legal }) {
  const name = `tabrein-${VERSION}-${target}`;
  const isWindows = process.platform === "win32";
  const files = under(name, {
    [`bin/tabrein${EXE}`]: readFileSync(binary),
    ...(isWindows ? { "share/tabrein.ps1": output(binary, ["completions", "powershell"]) } : manualsOf(binary)),
    ...under("share/doc/tabrein", legal),
  });
  const programs = [`${name}/bin/tabrein${EXE}`];
  return isWindows ? { [`${name}.zip`]: zip(files, programs) } : { [`${name}.tar.gz`]: tarGz(files, programs) };
}
