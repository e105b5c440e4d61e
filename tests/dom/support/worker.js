// Stands in for Tabrein's worker: injects the page script and the probe as it does, and passes commands on.
const waiting = new Map();
let port;
let target;
let lastId = 0;

/** The number of styles that a walk asks for is a measure of its work that does not depend on the machine. */
function countStyles() {
  const original = getComputedStyle;
  globalThis.styles = 0;
  globalThis.getComputedStyle = (...given) => {
    globalThis.styles++;
    return original(...given);
  };
}

globalThis.stylesRead = async () =>
  (await chrome.scripting.executeScript({ target, func: () => globalThis.styles }))[0].result;

globalThis.connect = async () => {
  const [tab] = await chrome.tabs.query({});
  target = { tabId: tab.id };
  await chrome.scripting.executeScript({ target, func: countStyles });
  await chrome.scripting.executeScript({ target, files: ["page.js"] });
  await chrome.scripting.executeScript({ target, world: "MAIN", files: ["probe.js"] });
  port = chrome.tabs.connect(tab.id, { frameId: 0 });
  port.onMessage.addListener(({ id, ...answer }) => waiting.get(id)(answer));
};

globalThis.ask = (name, params) =>
  new Promise((resolve) => {
    waiting.set(++lastId, resolve);
    port.postMessage({ id: lastId, name, params });
  });
