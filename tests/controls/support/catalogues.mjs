// The translations that the installed applications ship.
import { execFileSync } from "node:child_process";
import { chownSync, cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { IS_ROOT } from "../../self-hosted/support/hosting.mjs";

const NOBODY = 65534;
const CACHE = process.env.TABREIN_APPS ?? fileURLToPath(new URL("../../../target/apps", import.meta.url));
/** Each language's code in gettext, MediaWiki and Gitea. */
export const LANGUAGES = {
  German: ["de", "de", "de-DE"],
  French: ["fr", "fr", "fr-FR"],
  Spanish: ["es", "es", "es-ES"],
  Portuguese: ["pt_BR", "pt-br", "pt-BR"],
  "Simplified Chinese": ["zh_Hans", "zh-hans", "zh-CN"],
  "Traditional Chinese": ["zh_Hant", "zh-hant", "zh-TW"],
  Japanese: ["ja", "ja", "ja-JP"],
};
const READ_MO = `import gettext, json, pathlib, sys
files = sorted(pathlib.Path(__import__(sys.argv[1]).__file__).parent.glob(f"**/{sys.argv[2]}/LC_MESSAGES/*.mo"))
pairs = [pair for file in files for pair in gettext.GNUTranslations(file.open("rb"))._catalog.items()]
print(json.dumps([pair for pair in pairs if isinstance(pair[0], str)]))`;
const PLACEHOLDER = /%\(\w+\)[sd]|%(?:\[\d\])?[sd]|\$\d/g;

const output = (program, args, options) =>
  execFileSync(program, args, { ...options, encoding: "utf8", maxBuffer: 1 << 28 });
const gettext = (module, code) =>
  JSON.parse(output(join(CACHE, "wagtail/venv/bin/python"), ["-c", READ_MO, module, code]));
const paired = (english, other) =>
  Object.keys(english).flatMap((key) => (typeof other[key] === "string" ? [[english[key], other[key]]] : []));
const wiki = (code) =>
  JSON.parse(readFileSync(join(CACHE, `mediawiki/usr/share/mediawiki/languages/i18n/${code}.json`)));

function gitea(code) {
  // Gitea refuses to run as root, and another user may be unable to reach the cache.
  const cwd = mkdtempSync(join(tmpdir(), "rein-app-"));
  cpSync(join(CACHE, "gitea/template/gitea"), join(cwd, "gitea"));
  if (IS_ROOT) chownSync(cwd, NOBODY, NOBODY);
  const options = { cwd, env: { HOME: cwd }, ...(IS_ROOT && { uid: NOBODY, gid: NOBODY }) };
  const ini = output("./gitea", ["embedded", "view", `options/locale/locale_${code}.ini`], options);
  rmSync(cwd, { recursive: true });
  const entriesOf = (section) =>
    [...section.matchAll(/^([\w.-]+) ?= ?[`"]?(.*?)[`"]?$/gm)].map(([, key, text]) => [
      `${section.split("]")[0]}.${key}`,
      text,
    ]);
  return Object.fromEntries(`[]\n${ini}`.split(/^\[/m).flatMap(entriesOf));
}

const PAIRS = {
  django: ([code]) => gettext("django", code),
  gitea: ([, , code]) => paired(gitea("en-US"), gitea(code)),
  mediawiki: ([, code]) => paired(wiki("en"), wiki(code)),
  wagtail: ([code]) => gettext("wagtail", code),
};
export const TRANSLATED = Object.keys(PAIRS);

/** Returns a function from an English text to its translation, if it has one. */
export function catalogueOf(application, language) {
  const bare = (text) =>
    text
      .replace(/<[^>]*>/g, "")
      .replace(/\{\{[A-Z]+:[^|}]*\|([^|}]*)[^}]*\}\}/g, "$1")
      .trim();
  const pairs = PAIRS[application](LANGUAGES[language])
    .map((pair) => pair.map(bare))
    .filter(([english]) => english);
  const exact = new Map(pairs.toReversed().map(([english, other]) => [english.toLowerCase(), other]));
  const templates = pairs.flatMap(([english, other]) => {
    const parts = english.split(PLACEHOLDER);
    const source = parts
      .map((part) => part.replace(/[^\w\s]/g, (sign) => (sign < "\x7f" ? `\\${sign}` : sign)))
      .join("(.+)");
    return parts.length > 1 && parts.join("").length > 6 ? [[new RegExp(`^${source}$`), other]] : [];
  });
  const filled = (text) => {
    const [pattern, other] = templates.find(([one]) => one.test(text)) ?? [];
    const values = pattern?.exec(text).slice(1);
    return other?.replace(PLACEHOLDER, () => values.shift() ?? "");
  };
  const known = new Map();
  return (text) => {
    if (!known.has(text))
      known.set(text, exact.get(text.toLowerCase()) ?? exact.get(text.toLowerCase().replace(/:$/, "")) ?? filled(text));
    return known.get(text);
  };
}
