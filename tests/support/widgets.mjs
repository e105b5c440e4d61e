// Bundles a page of third-party widgets from tests/apps/widgets, and publishes it.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { until } from "./until.mjs";

const bundles = new Map();

export async function widgetPage(site, entry) {
  if (!bundles.has(entry)) {
    const entryPoints = [fileURLToPath(new URL(`../apps/widgets/${entry}`, import.meta.url))];
    const define = { "process.env.NODE_ENV": '"production"' };
    bundles.set(
      entry,
      await build({ entryPoints, define, bundle: true, jsx: "automatic", outdir: "out", write: false }),
    );
  }
  const tags = bundles.get(entry).outputFiles.map(({ path, contents }) => {
    const isStyle = path.endsWith(".css");
    const headers = { "content-type": `text/${isStyle ? "css" : "javascript"}; charset=utf-8` };
    const url = site.route(`/${entry}.${isStyle ? "css" : "js"}`, (_, response) =>
      response.writeHead(200, headers).end(contents),
    );
    return isStyle ? `<link rel=stylesheet href="${url}">` : `<script defer src="${url}"></script>`;
  });
  return site.page(`${tags.join("")}<div id=root></div>`);
}

/** Resolves to the agent's tab. `input` is the setting: "trusted" or "dom". */
export async function openWidgets({ rig, site, agent }, entry, input) {
  await rig.set("input", input);
  const url = await widgetPage(site, entry);
  if (input === "trusted") return agent.open(url);
  // Without the debugger a hidden tab draws nothing, and these widgets wait for frames.
  await rig.browser.openAsUser(url);
  return agent.userTab(url);
}

/** The widgets' own state, which each page sends when its button "Report" is clicked. */
export async function reportOf(site, tab) {
  site.forget();
  await tab.must("click", { target: "text=Report" });
  return until(() => site.hits[0]);
}
