// Debian's MediaWiki, on SQLite and PHP's own server. It edits pages in VisualEditor.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freeAddress, freshCopy, installed, must, PASSWORD, servePhp, signInAt, USER, unpackDebs } from "./hosting.mjs";

const CODE = "usr/share/mediawiki";

// Follows what the installer wrote. Each copy's folder and address come from its environment.
const SETTINGS = `<?php
require __DIR__ . '/LocalSettings.php';
$wgServer = getenv('WIKI_ORIGIN');
$wgSQLiteDataDir = __DIR__;
$wgObjectCaches[CACHE_DB]['server']['dbDirectory'] = __DIR__;
$wgLocalisationCacheConf['storeServer']['dbDirectory'] = __DIR__;
$wgJobTypeConf['default']['server']['dbDirectory'] = __DIR__;
// Debian points these into /var.
$wgCacheDirectory = false;
$wgDBerrorLog = false;
$wgDebugLogGroups = [];

$wgPingback = false;
$wgEnableEmail = false;
$wgJobRunRate = 0;
wfLoadExtension('VisualEditor');
$wgVisualEditorShowBetaWelcome = false;
$wgDefaultUserOptions['visualeditor-hidebetawelcome'] = 1;
$wgDefaultUserOptions['visualeditor-hideusered'] = 1;
`;

export async function startMediaWiki(rig) {
  const cache = await installed(rig, "mediawiki", install);
  const folder = freshCopy(rig, join(cache, "template"));
  const { host, origin } = await freeAddress("wiki");
  const settings = join(folder, "Settings.php");
  writeFileSync(settings, SETTINGS);
  const env = { PATH: process.env.PATH, TMPDIR: folder, MW_CONFIG_FILE: settings, WIKI_ORIGIN: origin };
  const options = { cwd: join(cache, CODE), env };
  await servePhp(rig, host, options.cwd, env);

  return {
    signIn: (agent) =>
      signInAt(rig, agent, `${origin}/index.php?title=Special:UserLogin`, {
        user: "css=#wpName1",
        password: "css=#wpPassword1",
        submit: "css=#wpLoginAttempt",
        signedIn: "css=#pt-userpage",
      }),
    async create(name, content) {
      const source = join(folder, "page.wiki");
      writeFileSync(source, content);
      await must("sh", ["-c", 'php maintenance/edit.php --user "$1" "$2" < "$3"', "sh", USER, name, source], options);
      return {
        editUrl: `${origin}/index.php?title=${encodeURIComponent(name)}&veaction=edit`,
        // The script ends what it prints with a line break.
        stored: async () => (await must("php", ["maintenance/getText.php", name], options)).replace(/\n$/, ""),
      };
    },
  };
}

async function install(cache) {
  await unpackDebs(cache, ["mediawiki", "mediawiki-classes"]);
  const template = join(cache, "template");
  mkdirSync(template);
  const database = ["--dbtype=sqlite", `--dbpath=${template}`, `--confpath=${template}`];
  const site = ["--server=http://127.0.0.1", "--scriptpath=", "--skins=Vector", `--pass=${PASSWORD}`, "Office", USER];
  await must("php", ["maintenance/install.php", ...database, ...site], { cwd: join(cache, CODE) });
}
