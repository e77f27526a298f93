// A map of clustered items on a canvas. `data` is what `Index.map` gives.
// Titles and names are hostile: they only ever become text nodes or canvas text.

const NOISE = -1;
const MOST_LISTED = 200;
const MOST_NAMES = 40;
const MOST_ZOOM = 5000;
// In CSS pixels: how near a pointer must be to a point, and how far it may slip in a click.
const REACH = 14;
const SLIP = 5;

/** Draw the map in `element`. `onOpen` gets `{id, title, url}` of an item that is chosen. */
export function mount(element, data, { onOpen = () => {}, noise = true } = {}) {
  const items = new Items(data, noise);
  const plane = new Plane(items);
  const open = (at) => onOpen({ id: data.ids[at], title: data.titles[at], url: data.urls[at] });
  listenToPointers(plane, open);
  listenToKeys(plane, open);
  const root = make("div", { className: "ilk-map" }, plane.element, sidebar(items, plane, open));
  element.append(root);

  const resizes = new ResizeObserver(() => plane.redraw());
  resizes.observe(plane.canvas);
  const themes = new MutationObserver(() => plane.redraw());
  themes.observe(document.documentElement, { attributes: true });
  const ended = new AbortController();
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  scheme.addEventListener("change", () => plane.redraw(), { signal: ended.signal });
  return {
    destroy() {
      resizes.disconnect();
      themes.disconnect();
      ended.abort();
      root.remove();
    },
  };
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The points, their clusters, and which of them are shown and picked out. */
class Items {
  constructor(data, noise) {
    this.data = data;
    this.x = Float32Array.from(data.x);
    this.y = Float32Array.from(data.y, (y) => 1 - y);
    this.cluster = Int32Array.from(data.cluster, (label) => (label % 1 ? NOISE : label));
    this.all = Array.from(data.ids.keys());
    this.members = data.clusters.map(() => []);
    for (const at of this.all) this.members[this.cluster[at]]?.push(at);
    this.largest = data.clusters.toSorted((a, b) => b.size - a.size);
    this.middles = this.members.map((members) => this.middleOf(members));
    this.show(noise, null);
  }

  /** `picked` is a list of items, or null for all. Noise is drawn first, under the rest. */
  show(noise, picked) {
    this.noise = noise;
    this.picked = picked && picked.filter((at) => noise || this.cluster[at] !== NOISE);
    const alone = noise ? this.all.filter((at) => this.cluster[at] === NOISE) : [];
    this.shown = Int32Array.from(alone.concat(this.all.filter((at) => this.cluster[at] !== NOISE)));
  }

  matching(query) {
    const { titles, ids } = this.data;
    this.folded ??= this.all.map((at) => `${titles[at]} ${ids[at]} ${this.nameOf(at)}`.toLowerCase());
    const words = query.toLowerCase().split(/\s+/);
    return this.all.filter((at) => words.every((word) => this.folded[at].includes(word)));
  }

  titleOf(at) {
    return this.data.titles[at] || this.data.ids[at];
  }

  nameOf(at) {
    return this.data.clusters[this.cluster[at]]?.name ?? "";
  }

  middleOf(members) {
    const median = (values) => Float32Array.from(members, (at) => values[at]).sort()[members.length >> 1];
    const [x, y] = [median(this.x), median(this.y)];
    const away = (at) => Math.abs(this.x[at] - x) + Math.abs(this.y[at] - y);
    return members.reduce((best, at) => (away(at) < away(best) ? at : best), members[0]);
  }
}

/** Hues a golden angle apart, as in the still pictures. */
function colourOf(cluster, dark) {
  if (cluster === NOISE) return dark ? [84, 91, 101] : [188, 192, 198];
  const hue = (0.6 + cluster * 0.382) % 1;
  const light = (dark ? 0.52 : 0.38) + (cluster % 3) * 0.09;
  return [0, 8, 4].map((turn) => {
    const place = (turn + hue * 12) % 12;
    const wave = Math.max(-1, Math.min(place - 3, 9 - place, 1));
    return Math.round(255 * (light - 0.7 * Math.min(light, 1 - light) * wave));
  });
}

const asPixel = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;

/** The canvas: what part of the map it shows, and the item in focus. */
class Plane {
  constructor(items) {
    this.items = items;
    this.centre = [0.5, 0.5];
    this.zoom = 1;
    this.focus = -1;
    this.canvas = make("canvas", { tabIndex: 0, role: "application" });
    this.canvas.ariaLabel =
      "Map. Arrows move, plus and minus zoom, 0 shows all, N and P step through items, Enter opens.";
    this.tip = make("div", { className: "ilk-map-tip", hidden: true, role: "status" });
    const button = (text, ariaLabel, onclick) => make("button", { type: "button", ariaLabel, onclick }, text);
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
    const radius = Math.min(5, Math.max(0.8, 110 * Math.sqrt(this.zoom / this.items.all.length)));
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
    if (this.palettes?.paper !== String(paper)) this.palettes = palettes(items.members.length, paper);
    const paint = (some, palette, size) =>
      stamp(pixels, image, items, some, palette, size * density, view, density);
    paint(items.shown, items.picked ? this.palettes.faded : this.palettes.full, radius);
    if (items.picked) paint(items.picked, this.palettes.picked, radius + (items.picked.length < 5000));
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
      if (boxes.some((box) => Math.abs(box.middle - middle) < box.half + half && Math.abs(box.y - y) < 18)) continue;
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

/** Pixels for noise and then for each cluster: as they are, in the background, and picked out. */
function palettes(clusters, paper) {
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
function stamp(pixels, { width, height }, { x, y, cluster }, some, palette, radius, view, density) {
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

/** Drag to move, wheel or pinch to zoom, click to open. A finger's first tap only shows the title. */
function listenToPointers(plane, open) {
  const { canvas } = plane;
  const pressed = new Map();
  let travelled = 0;
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
    travelled = pressed.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!pressed.has(pointerId)) return plane.focusOn(plane.nearest(x, y));
    const [fromX, fromY] = pressed.get(pointerId);
    pressed.set(pointerId, [x, y]);
    travelled += Math.hypot(x - fromX, y - fromY);
    const other = [...pressed].find(([id]) => id !== pointerId)?.[1];
    if (!other) return plane.moveBy(x - fromX, y - fromY);
    const apart = (x, y) => Math.hypot(x - other[0], y - other[1]) || 1;
    plane.zoomBy(apart(x, y) / apart(fromX, fromY), ...other);
  };
  canvas.onpointerup = (event) => {
    if (!pressed.delete(event.pointerId) || travelled > SLIP) return;
    const at = plane.nearest(event.offsetX, event.offsetY);
    if (at >= 0 && (at === plane.focus || event.pointerType !== "touch")) open(at);
    plane.focusOn(at);
  };
  canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
  canvas.onpointerleave = (event) => event.pointerType === "touch" || plane.focusOn(-1);
  const onWheel = (event) => {
    event.preventDefault();
    const perUnit = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    plane.zoomBy(Math.exp(-event.deltaY * perUnit), event.offsetX, event.offsetY);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

function listenToKeys(plane, open) {
  const step = (by) => {
    const some = plane.items.picked ?? plane.items.shown;
    const next = some.at((some.indexOf(plane.focus) + by) % some.length);
    plane.focusOn(next ?? -1, { reveal: true });
  };
  const actions = {
    ArrowLeft: () => plane.moveBy(60, 0),
    ArrowRight: () => plane.moveBy(-60, 0),
    ArrowUp: () => plane.moveBy(0, 60),
    ArrowDown: () => plane.moveBy(0, -60),
    "+": () => plane.zoomBy(1.5),
    "=": () => plane.zoomBy(1.5),
    "-": () => plane.zoomBy(1 / 1.5),
    0: () => plane.fit(plane.items.shown),
    n: () => step(1),
    p: () => step(-1),
    Enter: () => plane.focus >= 0 && open(plane.focus),
    Escape: () => plane.focusOn(-1),
  };
  plane.canvas.onkeydown = (event) => {
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}

/** The search box, and a list of the clusters or of the items that are picked out. */
function sidebar(items, plane, open) {
  const { data } = items;
  const search = make("input", { type: "search", placeholder: "Search", ariaLabel: "Search the map" });
  const noise = make("input", { type: "checkbox", checked: items.noise });
  const summary = make("small", { role: "status" });
  const list = make("div", { className: "ilk-map-list" });
  let chosen = null;

  const row = (cluster, text, aside, properties) => {
    const swatch = make("i", {});
    swatch.style.background = `rgb(${colourOf(cluster, false)})`;
    const parts = [swatch, make("span", {}, text), make("small", {}, aside)];
    return make("button", { type: "button", ...properties }, ...parts);
  };
  const choose = (cluster) => {
    chosen = cluster;
    update();
    plane.fit(items.picked ?? items.shown);
    list.firstChild?.focus();
  };
  const clusterRow = (cluster) =>
    row(cluster.number, cluster.name || `Cluster ${cluster.number}`, cluster.size.toLocaleString("en"), {
      onclick: () => choose(cluster),
    });
  const itemRow = (at) =>
    row(items.cluster[at], items.titleOf(at), data.ids[at].split(":")[0], {
      onclick: () => open(at),
      onpointerenter: () => plane.focusOn(at),
      onfocus: () => plane.focusOn(at, { reveal: true }),
    });

  function update() {
    const query = search.value.trim();
    items.show(noise.checked, query ? items.matching(query) : chosen && items.members[chosen.number]);
    const listed = items.picked ?? items.largest;
    const back = make("button", { type: "button", onclick: () => choose(null) }, "← All clusters");
    const rows = listed.slice(0, MOST_LISTED).map(items.picked ? itemRow : clusterRow);
    list.replaceChildren(...(chosen && !query ? [back] : []), ...rows);
    list.scrollTop = 0;
    const whole = `${counted(items.shown.length, "item")}, ${counted(listed.length, "cluster")}`;
    const part = `${counted(listed.length, "item")} ${query || !chosen ? "found" : `in ${chosen.name}`}`;
    const cut = listed.length > MOST_LISTED ? `; ${MOST_LISTED} listed` : "";
    summary.textContent = items.picked ? part + cut : `${whole} (${data.features}, ${data.algorithm})${cut}`;
    plane.focusOn(-1);
    plane.redraw();
  }
  search.oninput = noise.onchange = update;
  search.onkeydown = (event) => event.key === "Enter" && plane.fit(items.picked ?? items.shown);
  update();
  return make("div", { className: "ilk-map-side" }, search, make("label", {}, noise, "Show noise"), summary, list);
}
