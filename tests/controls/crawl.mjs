// Writes what `FindTrigger` says of every control of each application to target/controls. Arguments choose among them.
import { mkdirSync, writeFileSync } from "node:fs";
import { startRig } from "../support/rig.mjs";
import { APPLICATIONS } from "./support/applications.mjs";
import { startVisitor } from "./support/visitor.mjs";

const MAX_PAGES = 60;
const FOLDER = new URL("../../target/controls/", import.meta.url);
/** Links that act, end the session or download. */
const NOT_FOLLOWED =
  /nonce|token|log_?out|feed|rss|atom|export|\/(raw|archive|api|assets|media)\/|\.(diff|patch|txt|zip)|swagger|Random|_cherrypick|printable|customize/i;

/** Pages of one shape differ only in their records, or in the values of a filter. */
function shapeOf({ pathname, searchParams }) {
  const kept = ["title", "action", "page"].flatMap((key) => searchParams.get(key) ?? []);
  return [pathname, ...kept].join(" ").replace(/[0-9a-f]{40}|\d+/g, "N");
}

async function crawl(visitor, { paths, states }) {
  const pages = [];
  const queue = paths.map((path) => new URL(path, visitor.origin));
  const seen = new Set(queue.map(shapeOf));
  for (const url of queue) {
    if (pages.length >= MAX_PAGES) break;
    console.log(`  ${url.pathname}${url.search}`);
    await visitor.open(url.href);
    const controls = await visitor.survey();
    pages.push({ page: shapeOf(url), controls });
    for (const link of controls.flatMap(({ href }) => (href && URL.canParse(href) ? new URL(href) : []))) {
      if (link.origin !== visitor.origin || NOT_FOLLOWED.test(link.href) || seen.has(shapeOf(link))) continue;
      seen.add(shapeOf(link));
      queue.push(link);
    }
  }
  for (const [page, [path, ...steps]] of Object.entries(states)) {
    await visitor.open(new URL(path, visitor.origin).href);
    for (const step of steps) await visitor.run(step);
    pages.push({ page, controls: await visitor.survey() });
  }
  return pages;
}

mkdirSync(FOLDER, { recursive: true });
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(APPLICATIONS)) {
  const rig = await startRig({ browser: false });
  try {
    const visitor = await startVisitor(rig);
    const pages = await crawl(visitor, await APPLICATIONS[name](rig, visitor.signingIn));
    writeFileSync(new URL(`${name}.json`, FOLDER), JSON.stringify(pages));
    console.log(`${name}: ${pages.length} pages`);
  } finally {
    await rig.close();
  }
}
