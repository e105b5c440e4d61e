// The Windows that `cargo xtask wine` has started, as a test sees it from outside.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../support/process.mjs";

const { PATH, WINEPREFIX, WINEDEBUG, WINEDLLOVERRIDES, TABREIN_EXE } = process.env;
assert(WINEPREFIX && TABREIN_EXE, "run this through `cargo xtask wine`");

export const BUILT = TABREIN_EXE;
export const env = {
  PATH,
  WINEPREFIX,
  WINEDEBUG,
  WINEDLLOVERRIDES,
  HOME: WINEPREFIX,
  TMPDIR: tmpdir(),
  LC_ALL: "C.UTF-8",
};

export const wine = (program, ...args) => run("wine", [program, ...args], { env });

/** The output of a Windows program that has to succeed. */
export async function must(program, ...args) {
  const { status, stdout, stderr } = await wine(program, ...args);
  assert.equal(status, 0, `${program} ${args.join(" ")}: ${stderr}${stdout}`);
  return stdout.trim();
}

/** Where a path on drive C: is, outside. */
export function outside(path) {
  assert.match(path, /^C:\\/i);
  return join(WINEPREFIX, "drive_c", ...path.split("\\").slice(1));
}

/** A registry key's default value, read by Wine's own tool. Undefined if there is no such key. */
export async function defaultValue(key) {
  const { status, stdout } = await wine("reg", "query", key, "/ve");
  return status === 0 ? /REG_SZ\s+(.*?)\r?$/m.exec(stdout)[1] : undefined;
}

/** Makes `script` a Linux program that stands for a Windows one, with `last` after the arguments it is given. */
export function bridge(script, program, ...last) {
  const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
  // Wine finds its server through TMPDIR, and the caller may have another.
  const line = `TMPDIR=${quoted(env.TMPDIR)} exec wine ${quoted(program)} "$@" ${last.map(quoted).join(" ")}`;
  writeFileSync(script, `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  return script;
}
