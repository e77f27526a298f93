import { make } from "./elements.js";
import { colourOf } from "./painting.js";

const MOST_LISTED = 200;

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The search box, and a list of the clusters or of the items that are picked out. */
export function sidebar(items, plane, open) {
  const { data } = items;
  const search = make("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search the map",
  });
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
    row(
      cluster.number,
      cluster.name || `Cluster ${cluster.number}`,
      cluster.size.toLocaleString("en"),
      {
        onclick: () => choose(cluster),
      },
    );
  const itemRow = (at) =>
    row(items.cluster[at], items.titleOf(at), data.ids[at].split(":")[0], {
      onclick: () => open(at),
      onpointerenter: () => plane.focusOn(at),
      onfocus: () => plane.focusOn(at, { reveal: true }),
    });

  function update() {
    const query = search.value.trim();
    items.show(
      noise.checked,
      query ? items.matching(query) : chosen && items.members[chosen.number],
    );
    const listed = items.picked ?? items.largest;
    const back = make("button", { type: "button", onclick: () => choose(null) }, "← All clusters");
    const rows = listed.slice(0, MOST_LISTED).map(items.picked ? itemRow : clusterRow);
    list.replaceChildren(...(chosen && !query ? [back] : []), ...rows);
    list.scrollTop = 0;
    const whole = `${counted(items.shown.length, "item")}, ${counted(listed.length, "cluster")}`;
    const part = `${counted(listed.length, "item")} ${query || !chosen ? "found" : `in ${chosen.name}`}`;
    const cut = listed.length > MOST_LISTED ? `; ${MOST_LISTED} listed` : "";
    summary.textContent = items.picked
      ? part + cut
      : `${whole} (${data.features}, ${data.algorithm})${cut}`;
    plane.focusOn(-1);
    plane.redraw();
  }
  search.oninput = noise.onchange = update;
  search.onkeydown = (event) => event.key === "Enter" && plane.fit(items.picked ?? items.shown);
  update();
  return make(
    "div",
    { className: "ilk-map-side" },
    search,
    make("label", {}, noise, "Show noise"),
    summary,
    list,
  );
}
