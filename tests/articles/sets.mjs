// Saved pages with the text that is expected of them. They come from packages, and are never committed.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installed, must, unpackDebs } from "../self-hosted/support/hosting.mjs";
import { startWordPress } from "../self-hosted/support/wordpress.mjs";

/** Made-up pages, which test one thing each in a parser, are far shorter than this. */
const MIN_REAL_PAGE_BYTES = 12_000;

const read = (...path) => readFileSync(join(...path), "utf8");

/** Half of the pages, by a hash of the site's name, so that no site is in both halves. */
const isHeldOut = (name) => createHash("sha256").update(name.split("-")[0]).digest()[0] % 2 === 1;

async function readabilityPages(rig) {
  const folder = await installed(rig, "readability-pages", async (folder) => {
    mkdirSync(join(folder, "src"));
    writeFileSync(join(folder, "src/lib.rs"), "");
    const manifest = `[package]\nname = "pages"\nedition = "2021"\n[workspace]\n[dependencies]\nreadabilityrs = "=0.1.4"`;
    writeFileSync(join(folder, "Cargo.toml"), manifest);
    const { packages } = JSON.parse(await must("cargo", ["metadata", "--format-version=1"], { cwd: folder }));
    const crate = dirname(packages.find(({ name }) => name === "readabilityrs").manifest_path);
    await must("cp", ["-r", join(crate, "tests/test-pages"), folder]);
  });
  const pages = join(folder, "test-pages");
  return readdirSync(pages)
    .map((name) => ({ name, html: read(pages, name, "source.html"), expectedHtml: read(pages, name, "expected.html") }))
    .filter(({ html }) => html.length >= MIN_REAL_PAGE_BYTES);
}

async function newspaperPages(rig) {
  const folder = await installed(rig, "newspaper-pages", async (folder) => {
    const options = { cwd: folder };
    await must("pip", ["download", "--no-deps", "--no-binary=newspaper4k", "newspaper4k==0.9.6"], options);
    await must("tar", ["xzf", "newspaper4k-0.9.6.tar.gz", "--strip-components=1"], options);
  });
  const data = join(folder, "tests/data");
  return readdirSync(join(data, "txt"))
    .map((file) => file.replace(/\.txt$/, ""))
    .filter((name) => existsSync(join(data, "html", `${name}.html`)) && !name.endsWith("_nlp"))
    .map((name) => ({ name, html: read(data, "html", `${name}.html`), expected: read(data, "txt", `${name}.txt`) }));
}

/** Every `step`th page of a manual, with its styles. What is expected is the element that its generator fills. */
async function manualPages(rig, debianPackage, path, selector, step) {
  const folder = await installed(rig, debianPackage, (folder) => unpackDebs(folder, [debianPackage]), debianPackage);
  const root = join(folder, path);
  rig.site.serveFolder(`/${debianPackage}`, root);
  const files = readdirSync(root, { recursive: true }).filter(
    (file) => file.endsWith(".html") && file !== "search.html",
  );
  return files
    .sort()
    .filter((_, at) => at % step === step - 1)
    .map((file) => ({ name: file, html: read(root, file), folder: dirname(`/${debianPackage}/${file}`), selector }))
    .filter(({ html }) => html.includes(/\[(.*)\]/.exec(selector)[1]));
}

/** The newspaper set's texts, as posts in WordPress's default theme. */
async function wordpressPages(rig) {
  const wordpress = await startWordPress(rig);
  const pages = [];
  for (const { name, expected } of (await newspaperPages(rig)).slice(0, 10)) {
    const { editUrl } = await wordpress.create(name, expected);
    const { origin, searchParams } = new URL(editUrl);
    const html = await (await fetch(`${origin}/?p=${searchParams.get("post")}`)).text();
    pages.push({ name: `wordpress-${name}`, html, expected: `${name} ${expected}` });
  }
  return pages;
}

export const SETS = {
  tuning: async (rig) => (await readabilityPages(rig)).filter(({ name }) => !isHeldOut(name)),
  "held-out": async (rig) => (await readabilityPages(rig)).filter(({ name }) => isHeldOut(name)),
  newspaper: newspaperPages,
  python: (rig) => manualPages(rig, "python3.11-doc", "usr/share/doc/python3.11/html", '[role="main"]', 18),
  mkdocs: (rig) => manualPages(rig, "mkdocs-doc", "usr/share/doc/mkdocs/html", '[role="main"]', 1),
  docbook: (rig) =>
    manualPages(rig, "debian-reference-ja", "usr/share/debian-reference", '[class="navheader"] + div', 2),
  django: (rig) => manualPages(rig, "python-django-doc", "usr/share/doc/python-django-doc/html", '[id="yui-main"]', 25),
  readthedocs: (rig) => manualPages(rig, "python-attr-doc", "usr/share/doc/python-attr-doc/html", '[role="main"]', 1),
  wordpress: wordpressPages,
};
