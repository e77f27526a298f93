import { make } from "./elements.js";
import { NOISE } from "./items.js";
import { asPixel, palettes, stamp } from "./painting.js";

const MOST_NAMES = 40;
const MOST_ZOOM = 5000;
// How near a pointer must be to a point, in CSS pixels.
const REACH = 14;

/** The canvas: what part of the map it shows, and the item in focus. */
export class Plane {
  constructor(items) {
    this.items = items;
    this.centre = [0.5, 0.5];
    this.zoom = 1;
    this.focus = -1;
    this.canvas = make("canvas", { tabIndex: 0, role: "application" });
    this.canvas.ariaLabel =
      "Map. Arrows move, plus and minus zoom, 0 shows all, N and P step through items, Enter opens.";
    this.tip = make("div", { className: "ilk-map-tip", hidden: true, role: "status" });
    const button = (text, ariaLabel, onclick) =>
      make("button", { type: "button", ariaLabel, onclick }, text);
    const buttons = make(
      "div",
      { className: "ilk-map-zoom" },
      button("+", "Zoom in", () => this.zoomBy(2)),
      button("−", "Zoom out", () => this.zoomBy(0.5)),
      button("All", "Show all", () => this.fit(items.shown)),
    );
    this.element = make("div", { className: "ilk-map-plane" }, this.canvas, buttons, this.tip);
  }

  /** A point at (x, y) is drawn at (left + x * scale, top + y * scale), in CSS pixels. */
  get view() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = 0.9 * Math.min(width, height) * this.zoom;
    const [left, top] = [width / 2 - this.centre[0] * scale, height / 2 - this.centre[1] * scale];
    return { width, height, scale, left, top };
  }

  placeOf(at, { left, top, scale } = this.view) {
    return [left + this.items.x[at] * scale, top + this.items.y[at] * scale];
  }

  moveBy(dx, dy) {
    const { scale } = this.view;
    const within = (value) => Math.min(1, Math.max(0, value));
    this.centre = [within(this.centre[0] - dx / scale), within(this.centre[1] - dy / scale)];
    this.redraw();
  }

  /** Zoom so that what lies at (x, y) stays there. */
  zoomBy(factor, x = this.view.width / 2, y = this.view.height / 2) {
    const { width, height } = this.view;
    const zoom = Math.min(MOST_ZOOM, Math.max(0.5, this.zoom * factor));
    const slip = 1 - zoom / this.zoom;
    this.zoom = zoom;
    this.moveBy((x - width / 2) * slip, (y - height / 2) * slip);
  }

  fit(some) {
    if (!some.length) return;
    const spans = [this.items.x, this.items.y].map((values) => [
      some.reduce((least, at) => Math.min(least, values[at]), 1),
      some.reduce((most, at) => Math.max(most, values[at]), 0),
    ]);
    this.centre = spans.map(([least, most]) => (least + most) / 2);
    const span = Math.max(...spans.map(([least, most]) => most - least));
    this.zoom = Math.max(1, 0.7 / Math.max(span, 0.04));
    this.redraw();
  }

  nearest(x, y) {
    const { left, top, scale } = this.view;
    const { items } = this;
    let [best, least] = [-1, REACH * REACH];
    for (const at of items.picked ?? items.shown) {
      const square = (left + items.x[at] * scale - x) ** 2 + (top + items.y[at] * scale - y) ** 2;
      if (square <= least) [best, least] = [at, square];
    }
    return best;
  }

  focusOn(at, { reveal = false } = {}) {
    if (at === this.focus) return;
    this.focus = at;
    if (at >= 0) {
      const { items } = this;
      const label = items.data.cluster[at];
      const where = items.cluster[at] === NOISE ? "Noise" : `Cluster ${label}: ${items.nameOf(at)}`;
      this.tip.replaceChildren(
        make("strong", {}, items.titleOf(at)),
        make("small", {}, items.data.ids[at]),
        make("small", {}, label % 1 ? `${where} (${label})` : where),
      );
      if (reveal && !inside(this.placeOf(at), this.view)) this.centre = [items.x[at], items.y[at]];
    }
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      const view = this.view;
      if (view.width && view.height) this.draw(view);
    });
  }

  draw(view) {
    const { color: ink, backgroundColor: paper } = getComputedStyle(this.canvas);
    const context = this.canvas.getContext("2d");
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [view.width, view.height].map((side) => Math.ceil(side * density));
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.image = context.createImageData(width, height);
    }
    const radius = Math.min(5, Math.max(0.8, 150 * Math.sqrt(this.zoom / this.items.all.length)));
    this.paintPoints(view, density, radius, paper.match(/[\d.]+/g).map(Number));
    context.putImageData(this.image, 0, 0);
    context.setTransform(density, 0, 0, density, 0, 0);
    Object.assign(context, { fillStyle: ink, strokeStyle: paper, lineWidth: 3, lineJoin: "round" });
    this.writeNames(context, view, radius);
    context.strokeStyle = ink;
    this.markFocus(context, view, radius);
  }

  /** Pixels are set directly: a canvas call for each of 100,000 points would take many frames. */
  paintPoints(view, density, radius, paper) {
    const { items, image } = this;
    const pixels = new Int32Array(image.data.buffer).fill(asPixel(paper));
    if (this.palettes?.paper !== String(paper))
      this.palettes = palettes(items.members.length, paper);
    const paint = (some, palette, size) =>
      stamp(pixels, image, items, some, palette, size * density, view, density);
    paint(items.shown, items.picked ? this.palettes.faded : this.palettes.full, radius);
    if (items.picked)
      paint(items.picked, this.palettes.picked, radius + (items.picked.length < 5000));
  }

  writeNames(context, view, radius) {
    const { items } = this;
    Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "center" });
    const boxes = [];
    let tries = 5 * MOST_NAMES;
    for (const { number, name } of items.largest) {
      const [x, y] = this.placeOf(items.middles[number], view);
      if (!inside([x, y], view)) continue;
      if (boxes.length === MOST_NAMES || !tries--) break;
      const half = context.measureText(name).width / 2 + 6;
      const middle = Math.min(view.width - half, Math.max(half, x));
      if (
        boxes.some(
          (box) => Math.abs(box.middle - middle) < box.half + half && Math.abs(box.y - y) < 18,
        )
      )
        continue;
      boxes.push({ middle, y, half });
      context.globalAlpha = items.picked ? 0.5 : 1;
      context.strokeText(name, middle, y - radius - 4);
      context.fillText(name, middle, y - radius - 4);
    }
    context.globalAlpha = 1;
  }

  markFocus(context, view, radius) {
    const { tip } = this;
    tip.hidden = this.focus < 0 || !inside(this.placeOf(this.focus, view), view);
    if (tip.hidden) return;
    const [x, y] = this.placeOf(this.focus, view);
    context.lineWidth = 2;
    context.beginPath();
    context.arc(x, y, radius + 4, 0, 2 * Math.PI);
    context.stroke();
    const left = Math.max(0, Math.min(x + REACH, view.width - tip.offsetWidth));
    const below = y + REACH + tip.offsetHeight < view.height;
    tip.style.translate = `${left}px ${below ? y + REACH : y - REACH - tip.offsetHeight}px`;
  }
}

const inside = ([x, y], { width, height }) => x >= 0 && y >= 0 && x <= width && y <= height;
