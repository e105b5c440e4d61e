// The extension's popup and side panel. Input goes in as the user's would, and they are read as a screen reader would.
import { until } from "./until.mjs";

export async function attach(browser, file) {
  const { targetId } = await until(async () =>
    (await browser.cdp("Target.getTargets")).targetInfos.find(({ url }) => url.endsWith(`/${file}`)),
  );
  const { sessionId } = await browser.cdp("Target.attachToTarget", { targetId, flatten: true });
  const send = (method, params) => browser.cdp(method, params, sessionId);
  const evaluate = async (expression) =>
    (await send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
  const text = async () => (await evaluate("document.body?.innerText")) ?? "";
  const stateOf = (node, state) => node?.properties.find((it) => it.name === state)?.value.value;
  /** `about` is part of the control's description, which tells one request's buttons from another's. */
  const control = async (name, about = "") =>
    (await send("Accessibility.getFullAXTree")).nodes.find(
      (node) =>
        ["switch", "button", "textbox"].includes(node.role?.value) &&
        node.name?.value === name &&
        (node.description?.value ?? "").includes(about),
    );
  const usable = (name, about) =>
    until(async () => {
      const node = await control(name, about);
      return !stateOf(node, "disabled") && node;
    });
  const moveTo = (point) => send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point });
  async function pressAt(point) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
    }
  }
  /** The point, if the control is still there after the move. A page that has just opened has no size yet. */
  async function moveOnto(backendNodeId) {
    await send("DOM.scrollIntoViewIfNeeded", { backendNodeId });
    const [left, top, , , right, bottom] = (await send("DOM.getBoxModel", { backendNodeId })).model.content;
    const point = { x: (left + right) / 2, y: (top + bottom) / 2 };
    await moveTo(point);
    const { result } = await send("Runtime.callFunctionOn", {
      objectId: (await send("DOM.resolveNode", { backendNodeId })).object.objectId,
      functionDeclaration: `function () { return this.contains(document.elementFromPoint(${point.x}, ${point.y})) }`,
    });
    return result.value && point;
  }
  return {
    targetId,
    send,
    evaluate,
    text,
    control,
    usable,
    clickAt: (point) => moveTo(point).then(() => pressAt(point)),
    shows: (words) => until(async () => (await text()).includes(words)),
    has: async (name, state, about) => stateOf(await control(name, about), state),
    /** Answers with the point. */
    async click(name, about) {
      const point = await until(async () => moveOnto((await usable(name, about)).backendDOMNodeId));
      await pressAt(point);
      return point;
    },
    async press(key, windowsVirtualKeyCode, text) {
      await send("Input.dispatchKeyEvent", { type: "keyDown", key, windowsVirtualKeyCode, text });
      await send("Input.dispatchKeyEvent", { type: "keyUp", key, windowsVirtualKeyCode });
    },
  };
}

export async function openPopup(browser) {
  await browser.inWorker("chrome.action.openPopup()");
  return attach(browser, "popup.html");
}

/** By the popup's button. */
export async function openPanel(browser, button = "Open the panel") {
  const popup = await openPopup(browser);
  await popup.click(button).catch((error) => {
    // The popup closes itself, and may do so before it acknowledges the click.
    if (!error.message.startsWith("Input.dispatchMouseEvent")) throw error;
  });
  return attach(browser, "panel.html");
}

export function badgeShows(browser, text, title) {
  const read = "Promise.all([chrome.action.getBadgeText({}), chrome.action.getTitle({})])";
  return until(async () => {
    const shown = await browser.inWorker(read);
    return shown[0] === text && shown[1].startsWith(`Tabrein: ${title}`);
  });
}
