// Parses, blends and compares CSS colours.

export type Colour = [red: number, green: number, blue: number, alpha: number];

/** Below this, two colours cannot be told apart. */
export const LOWEST_CONTRAST = 1.08;

const colours = new Map<string, Colour>();
let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

/** A canvas converts from every colour space that CSS has. */
export function colourOf(css: string): Colour {
  let colour = colours.get(css);
  if (colour) return colour;
  let channels = css.startsWith("rgb") ? css.match(/[\d.]+/g)?.map(Number) : undefined;
  if (!channels) {
    canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (canvas) canvas.fillStyle = css;
    canvas?.clearRect(0, 0, 1, 1);
    canvas?.fillRect(0, 0, 1, 1);
    channels = [...(canvas?.getImageData(0, 0, 1, 1).data ?? [])].map((value, at) => (at === 3 ? value / 255 : value));
  }
  const [red = 0, green = 0, blue = 0, alpha = 1] = channels;
  colour = [red, green, blue, alpha];
  if (colours.size > 5000) colours.clear();
  colours.set(css, colour);
  return colour;
}

export function blend(top: Colour, below: Colour | undefined): Colour | undefined {
  const alpha = top[3];
  if (alpha === 1) return top;
  const mix = (at: 0 | 1 | 2): number => top[at] * alpha + (below?.[at] ?? 0) * (1 - alpha);
  return below && [mix(0), mix(1), mix(2), 1];
}

/** WCAG's contrast ratio, but colours of equal brightness and different hue count as distinct too. */
export function contrast(one: Colour, other: Colour): number {
  if (Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]) + Math.abs(one[2] - other[2]) > 90) return Infinity;
  const luminance = ([red, green, blue]: Colour): number =>
    0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2 + 0.05;
  return Math.max(luminance(one) / luminance(other), luminance(other) / luminance(one));
}
