// Colours, and discs of them in an array of pixels.

import { NOISE } from "./items.js";

/** Hues a golden angle apart, as in the still pictures. */
export function colourOf(cluster, dark) {
  if (cluster === NOISE) return dark ? [84, 91, 101] : [188, 192, 198];
  const hue = (0.6 + cluster * 0.382) % 1;
  const light = (dark ? 0.52 : 0.38) + (cluster % 3) * 0.09;
  return [0, 8, 4].map((turn) => {
    const place = (turn + hue * 12) % 12;
    const wave = Math.max(-1, Math.min(place - 3, 9 - place, 1));
    return Math.round(255 * (light - 0.7 * Math.min(light, 1 - light) * wave));
  });
}

export const asPixel = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;

/** Pixels for noise and then for each cluster: as they are, in the background, and picked out. */
export function palettes(clusters, paper) {
  const dark = paper[1] < 128;
  const colours = Array.from({ length: clusters + 1 }, (_, place) => colourOf(place - 1, dark));
  const fade = (colour) => colour.map((part, at) => Math.round(0.2 * part + 0.8 * paper[at]));
  const full = Int32Array.from(colours, asPixel);
  return {
    paper: String(paper),
    full,
    faded: Int32Array.from(colours.map(fade), asPixel),
    picked: full.with(0, asPixel(dark ? [200, 205, 212] : [80, 86, 94])),
  };
}

/** Put a disc of its cluster's colour at each of some items. */
export function stamp(
  pixels,
  { width, height },
  { x, y, cluster },
  some,
  palette,
  radius,
  view,
  density,
) {
  const edge = Math.ceil(radius);
  const offsets = [];
  for (let down = -edge; down <= edge; down++) {
    for (let across = -edge; across <= edge; across++) {
      if (Math.hypot(across - 0.5, down - 0.5) <= radius) offsets.push(down * width + across);
    }
  }
  const [left, top, scale] = [view.left * density, view.top * density, view.scale * density];
  for (let place = 0; place < some.length; place++) {
    const at = some[place];
    const column = (left + x[at] * scale) | 0;
    const row = (top + y[at] * scale) | 0;
    if (column < edge || row < edge || column >= width - edge || row >= height - edge) continue;
    const middle = row * width + column;
    const colour = palette[cluster[at] + 1];
    for (let part = 0; part < offsets.length; part++) pixels[middle + offsets[part]] = colour;
  }
}
