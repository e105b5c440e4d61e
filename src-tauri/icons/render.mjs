// Draws the PNG, ICO and ICNS files in this folder, and the extension's, from icon.svg. It needs `chromium`.
import { readFileSync, writeFileSync } from "node:fs";
import { startRig } from "../../tests/support/rig.mjs";

const here = (name) => new URL(name, import.meta.url);
const icon = readFileSync(here("icon.svg"), "utf8");

const grey = icon.replaceAll("#0d8f94", "#6b7780").replaceAll("#7fe3ea", "#c3cad0").replaceAll("#06474f", "#394148");
const badged = (svg, colour, mark) =>
  svg.replace(
    "</svg>",
    `<circle cx="92" cy="92" r="33" fill="${colour}" stroke="#fff" stroke-width="6"/>
     <path d="${mark}" fill="none" stroke="#fff" stroke-width="10" stroke-linecap="round" stroke-linejoin="round"/>
     </svg>`,
  );
// Each state has a shape of its own as well as a colour.
const TRAY = {
  ready: icon,
  disconnected: badged(grey, "#394148", "M80 80l24 24M104 80l-24 24"),
  working: badged(icon, "#2563eb", "M85 78l20 14-20 14z"),
  paused: badged(grey, "#d97706", "M82 79v26M102 79v26"),
  waiting: badged(icon, "#dc2626", "M92 75v18M92 109v0"),
};

async function draw(svg, size) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  canvas.getContext("2d").drawImage(image, 0, 0, size, size);
  return canvas.toDataURL().split(",")[1];
}

/** An ICO of square PNGs, given as `[size, png]`. */
function ico(images) {
  const header = Buffer.from([0, 0, 1, 0, images.length, 0]);
  let offset = header.length + 16 * images.length;
  const entries = images.map(([size, png]) => {
    const entry = Buffer.from([size % 256, size % 256, 0, 0, 1, 0, 32, 0, ...Array(8).fill(0)]);
    entry.writeUInt32LE(png.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += png.length;
    return entry;
  });
  return Buffer.concat([header, ...entries, ...images.map(([, png]) => png)]);
}

function icnsChunk(type, body) {
  const header = Buffer.from(`${type}\0\0\0\0`);
  header.writeUInt32BE(header.length + body.length, 4);
  return Buffer.concat([header, body]);
}

const rig = await startRig();
try {
  const page = await rig.browser.openAsUser("about:blank");
  const png = async (svg, size) =>
    Buffer.from(await page.evaluate(`(${draw})(${JSON.stringify(svg)}, ${size})`), "base64");
  for (const [state, svg] of Object.entries(TRAY)) writeFileSync(here(`tray-${state}.png`), await png(svg, 64));
  writeFileSync(here("icon.png"), await png(icon, 256));
  for (const size of [16, 32, 48, 128])
    writeFileSync(here(`../../extension/icons/icon-${size}.png`), await png(icon, size));
  const sizes = await Promise.all([32, 16, 48, 256].map(async (size) => [size, await png(icon, size)]));
  writeFileSync(here("icon.ico"), ico(sizes));
  writeFileSync(here("icon.icns"), icnsChunk("icns", icnsChunk("ic09", await png(icon, 512))));
} finally {
  await rig.close();
}
