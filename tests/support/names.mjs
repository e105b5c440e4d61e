// Compares Tabrein's names for controls with Chromium's own accessibility tree.
import { controlsOf } from "./outline.mjs";

const ROLES = new Set(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox slider spinbutton DisclosureTriangle Date".split(
    " ",
  ),
);
const MAX_NAME_CHARS = 149;
const plain = (name) =>
  [
    ...name
      .replace(/[\ue000-\uf8ff]/g, "")
      .replace(/\s+/g, " ")
      .trim(),
  ]
    .slice(0, MAX_NAME_CHARS)
    .join("");

/**
 * Of the controls that Chromium names in the top frame of the page at `url`, those for which Tabrein has no control of
 * that name. The parts of a native control, such as a select's options or a date's day, are not controls of their own.
 */
export async function compareNames(browser, tab, url) {
  const { targetId } = (await browser.pages()).find((page) => page.url.startsWith(url));
  const { sessionId } = await browser.cdp("Target.attachToTarget", { targetId, flatten: true });
  const { nodes } = await browser.cdp("Accessibility.getFullAXTree", {}, sessionId);
  await browser.cdp("Target.detachFromTarget", { sessionId });
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const isPart = (node) => {
    const parent = byId.get(node.parentId);
    return Boolean(parent) && (["MenuListPopup", "Date"].includes(parent.role?.value) || isPart(parent));
  };
  const controls = nodes.filter((node) => !node.ignored && ROLES.has(node.role?.value) && !isPart(node));
  const theirs = controls.map((node) => plain(node.name?.value ?? "")).filter(Boolean);
  const ours = controlsOf((await tab.readAll({ mode: "controls" })).join("\n")).map(({ name }) => plain(name));
  const missing = theirs.filter((name) => {
    const at = ours.indexOf(name);
    if (at >= 0) ours.splice(at, 1);
    return at < 0;
  });
  return { total: theirs.length, missing, unmatched: ours };
}
