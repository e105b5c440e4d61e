// Opens a page with one real third-party editor, whose own model a test can then read and replace.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { seeded } from "../support/random.mjs";
import { until } from "../support/until.mjs";

export const CODE_EDITORS = ["monaco-old", "monaco", "codemirror5", "codemirror6", "ace"];
export const RICH_EDITORS = ["tiptap", "lexical", "quill", "blocknote", "tinymce", "draft"];

const FIXTURE = `window[Symbol.for("fixture")]`;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const bundles = new Map();

/**
 * Opens pages/`name`.js in a background tab of the agent's. `content` is code for a code editor, HTML for a rich one,
 * the scrollback for "xterm" and rows of values for "univer". Resolves to `{ tab, evaluate, model, load }`, of which
 * the last three neither go through Tabrein nor move the focus. A rich editor's model is as blocks.js describes.
 */
export async function openEditor({ rig, site, agent }, name, content) {
  const url = await publish(site, name, content);
  const readyPages = () => site.hits.filter((hit) => hit === "ready").length;
  const readyBefore = readyPages();
  const tab = await agent.open(url);

  const { targetId } = await until(async () => (await rig.browser.pages()).find((page) => page.url === url));
  const evaluate = (expression) => evaluateIn(rig.browser, targetId, expression);
  // Unlike the hit, this says why an editor failed to start.
  await until(() => evaluate(`${FIXTURE}?.then(() => true)`));
  await until(() => readyPages() > readyBefore);
  return {
    tab,
    evaluate,
    model: () => evaluate(`${FIXTURE}.then(({ model }) => model())`),
    load: (next) => evaluate(`${FIXTURE}.then(async ({ load }) => void (await load(${JSON.stringify(next)})))`),
  };
}

export function editorRef(tab) {
  const [, ref] = /\[(e\d+) textbox "(Document|Rich Text)/.exec(tab.opening) ?? /\[(e\d+) textbox/.exec(tab.opening);
  return ref;
}

/** Documents made of `pieces`, each with a call of type_text and what that makes of it as a string. */
export function* randomEdits(name, pieces, count) {
  const random = seeded(`${name} ${process.env.SEED ?? 14}`);
  const text = (most) => Array.from({ length: random(most) }, () => pieces[random(pieces.length)]).join("");
  for (let number = 0; number < count; number++) {
    const [before, passage, after] = [`s${text(30)}`, `«${text(8)}»`, `${text(30)}e`];
    const [document, fresh] = [before + passage + after, text(8)];
    const [call, expected] = [
      [{ replace: passage, text: fresh }, before + fresh + after],
      [{ replace: passage, text: `«${fresh}»` }, `${before}«${fresh}»${after}`],
      [{ append: true, text: fresh }, document + fresh],
      [{ text: `n${fresh}`, overwrite: true }, `n${fresh}`],
    ][number % 4];
    yield { document, call, expected };
  }
}

async function publish(site, name, content) {
  if (!bundles.has(name)) bundles.set(name, bundle(name));
  site.serveFolder("/node_modules", here("node_modules"));
  const tags = (await bundles.get(name)).outputFiles.map(({ path, contents }) => {
    const isStyle = path.endsWith(".css");
    const headers = { "content-type": `text/${isStyle ? "css" : "javascript"}; charset=utf-8` };
    const url = site.route(`/editors/${name}.${isStyle ? "css" : "js"}`, (_, response) =>
      response.writeHead(200, headers).end(contents),
    );
    return isStyle ? `<link rel=stylesheet href="${url}">` : `<script defer src="${url}"></script>`;
  });
  return site.page(`<title>Editor</title>${tags.join("")}
    <script id=content type=application/json>${JSON.stringify(content).replaceAll("<", "\\u003c")}</script>
    <h1>Editor</h1><div id=editor style="height: 400px"></div>`);
}

function bundle(name) {
  return build({
    entryPoints: [here(`pages/${name}.js`)],
    define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
    conditions: ["production", "style"],
    bundle: true,
    outdir: "out",
    write: false,
  });
}

/** Detaches each time, since a session changes how a tab treats dialogs. */
async function evaluateIn(browser, targetId, expression) {
  const { sessionId } = await browser.cdp("Target.attachToTarget", { targetId, flatten: true });
  try {
    const params = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await browser.cdp("Runtime.evaluate", params, sessionId);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  } finally {
    await browser.cdp("Target.detachFromTarget", { sessionId });
  }
}
