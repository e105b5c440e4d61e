// Draws the PNGs in this folder from the app's icon.svg. It needs `chromium`; run it after changing that icon.
import { readFileSync, writeFileSync } from "node:fs";
import { startRig } from "../../tests/support/rig.mjs";

const svg = readFileSync(new URL("../../src-tauri/icons/icon.svg", import.meta.url), "utf8");

async function draw(source, size) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  canvas.getContext("2d").drawImage(image, 0, 0, size, size);
  return canvas.toDataURL().split(",")[1];
}

const rig = await startRig();
try {
  const page = await rig.browser.openAsUser("about:blank");
  for (const size of [16, 32, 48, 128]) {
    const png = await page.evaluate(`(${draw})(${JSON.stringify(svg)}, ${size})`);
    writeFileSync(new URL(`icon-${size}.png`, import.meta.url), png, "base64");
  }
} finally {
  await rig.close();
}
