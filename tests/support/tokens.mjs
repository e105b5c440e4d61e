import { createRequire } from "node:module";

let encoder;

/** The length of `text` in o200k_base tokens. The table takes a second to load, so only tests that count pay for it. */
export function tokens(text) {
  if (!encoder) {
    const require = createRequire(import.meta.url);
    const { Tiktoken } = require("js-tiktoken/lite");
    const ranks = require("js-tiktoken/ranks/o200k_base");
    encoder = new Tiktoken(ranks.default ?? ranks);
  }
  return encoder.encode(text, [], []).length;
}
