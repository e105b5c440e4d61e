// The MCP bundle: the sidecar, which registers itself with the browsers on its first run.
import { readFileSync } from "node:fs";
import { zip } from "../archive.mjs";
import { read, VERSION } from "../project.mjs";

/** The client puts the bundle's folder in place of the variable. */
const inBundle = (path) => `\${__dirname}/${path}`;
const ARGS = ["mcp", "--install"];

export function mcpBundle({ binary, target, legal, url, platform = process.platform }) {
  const isWindows = platform === "win32";
  const program = isWindows ? "bin/tabrein.exe" : "bin/tabrein";
  const start = isWindows
    ? { command: inBundle(program), args: ARGS }
    : { command: "/bin/sh", args: [inBundle("launch.sh"), ...ARGS] };
  const manifest = {
    ...JSON.parse(read("installers/mcpb/manifest.json")),
    version: VERSION,
    homepage: url,
    server: { type: "binary", entry_point: program, mcp_config: start },
    compatibility: { platforms: [platform] },
  };
  const files = {
    "manifest.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "icon.png": read("src-tauri/icons/icon.png"),
    [program]: readFileSync(binary),
    ...(!isWindows && { "launch.sh": read("installers/mcpb/launch.sh") }),
    ...legal,
  };
  return { [`tabrein-${VERSION}-${target}.mcpb`]: zip(files, [program]) };
}
