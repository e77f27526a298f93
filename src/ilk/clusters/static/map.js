// A map of clustered items on a canvas. `data` is what `Index.map` gives.
// Titles and names are hostile: they only ever become text nodes or canvas text.

import { make } from "./elements.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import { Items } from "./items.js";
import { Plane } from "./plane.js";
import { sidebar } from "./sidebar.js";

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
