// The narrow build has no `chrome.debugger`. This stub acts as a browser that refuses every tab, which the rest
// of the worker must cope with anyway. It is imported first, since other modules add listeners as they load.

const refuse = (): Promise<never> => Promise.reject(new Error("Cannot access the debugger from the narrow build."));
const silent = { addListener() {}, removeListener() {} };

if (!chrome.debugger) {
  const refusing = { attach: refuse, detach: refuse, sendCommand: refuse, onEvent: silent, onDetach: silent };
  Object.assign(chrome, { debugger: refusing });
}
