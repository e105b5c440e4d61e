// The end-to-end rig: the real binary, extension and Chromium, driven through the official MCP SDK.
export { controlsOf } from "./outline.mjs";
export { startRig } from "./rig.mjs";
export { tokens } from "./tokens.mjs";
export { until } from "./until.mjs";
export { useRig } from "./use-rig.mjs";
