// Looks at a screenshot's pixels, with the browser as the decoder.

/** The picture's size, and the bounds and count of the pixels that are near each named colour. */
export function inspectPicture(browser, image, colours = {}) {
  const inspect = async (data, wanted) => {
    const bitmap = await createImageBitmap(await (await fetch(`data:;base64,${data}`)).blob());
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const pixels = context.getImageData(0, 0, width, height).data;
    const result = { width, height };
    for (const [name, colour] of Object.entries(wanted)) {
      const found = { count: 0, left: width, top: height, right: -1, bottom: -1 };
      for (let at = 0; at < pixels.length; at += 4) {
        if (colour.some((channel, index) => Math.abs(pixels[at + index] - channel) > 40)) continue;
        const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
        found.count++;
        [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x)];
        [found.top, found.bottom] = [Math.min(found.top, y), Math.max(found.bottom, y)];
      }
      result[name] = { ...found, centre: `${(found.left + found.right) / 2},${(found.top + found.bottom) / 2}` };
    }
    return result;
  };
  return browser.inWorker(`(${inspect})(${JSON.stringify(image.data)}, ${JSON.stringify(colours)})`);
}

/** A hash of the pixels in each `[x, y, width, height]`. */
export function hashAreas(browser, image, areas) {
  const hash = async (data, wanted) => {
    const bitmap = await createImageBitmap(await (await fetch(`data:;base64,${data}`)).blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const digests = wanted.map((area) => crypto.subtle.digest("SHA-256", context.getImageData(...area).data));
    return (await Promise.all(digests)).map((digest) => new Uint32Array(digest).join());
  };
  return browser.inWorker(`(${hash})(${JSON.stringify(image.data)}, ${JSON.stringify(areas)})`);
}
