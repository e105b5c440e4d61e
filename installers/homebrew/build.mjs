// The Homebrew formula, and the archive of the last commit that it builds. From source, one formula serves every system.
import { pathToFileURL } from "node:url";
import { gzip } from "../archive.mjs";
import { output, read, sha256, VERSION } from "../project.mjs";

/** A Ruby string. `#` would start an interpolation. */
const quoted = (text) => JSON.stringify(text).replaceAll("#", "\\#");

/** Without the project's `url`, the formula takes the archive from `dist`, which is enough to try it. */
export function homebrew({ url, dist }) {
  const name = `tabrein-${VERSION}.tar.gz`;
  const source = gzip(output("git", ["-c", "core.autocrlf=false", "archive", `--prefix=tabrein-${VERSION}/`, "HEAD"]));
  const folder = url ? `${url}/releases/download/v${VERSION}` : pathToFileURL(dist).href;
  const values = { HOMEPAGE: url ?? folder, URL: `${folder}/${name}`, SHA256: sha256(source) };
  const template = read("installers/homebrew/tabrein.rb.in").toString();
  return { [name]: source, "tabrein.rb": template.replace(/@(\w+)@/g, (_, key) => quoted(values[key])) };
}
