// The long document that the rich-text editors are given, and the judge's way of editing its source.
import assert from "node:assert/strict";

const SECTIONS = 6;
const PARAGRAPHS = 10;

/** The passage to replace and its replacement, in paragraph 52. */
export const OLD = "leaves depot 52 at dawn";
export const NEW = "waits in yard 7 until noon";
/** The phrase to make bold, in paragraph 37. */
export const PHRASE = "signs for crate 37";

/** The document's blocks, as `markup` writes them: it has `heading`, `paragraph`, `list`, `link` and `bold`. */
export function handbook(markup) {
  const blocks = [];
  for (let section = 1; section <= SECTIONS; section++) {
    blocks.push(markup.heading(`Region ${section}`));
    if (section === 2) blocks.push(markup.list(["Check the seals", "Weigh the load", "Stamp the papers"]));
    for (let n = (section - 1) * PARAGRAPHS + 1; n <= section * PARAGRAPHS; n++) {
      const route = n % 4 === 0 ? markup.link(`route ${n}`, `https://example.test/routes/${n}`) : `route ${n}`;
      const driver = n % 3 === 1 ? markup.bold("Zoë") : "The driver";
      const first = `The van on ${route} leaves depot ${n} at dawn, and calls at every café along the river.`;
      blocks.push(markup.paragraph(`${first} ${driver} signs for crate ${n} on arrival.`));
    }
  }
  return blocks;
}

/** `source` after each `[passage, replacement]`. A passage has to be there exactly once. */
export function edited(source, ...edits) {
  return edits.reduce((text, [passage, replacement]) => {
    const parts = text.split(passage);
    assert.equal(parts.length, 2, `"${passage}" is not in the document exactly once`);
    return parts.join(replacement);
  }, source);
}
