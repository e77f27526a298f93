// Forms whose results change in place, and whose state lives in the address.

import { load } from "./loading.js";

const SETTLE_MS = 80;
const results = document.getElementById("results");

/** Rank the families anew as a slider moves. Letting go of it makes a step for Back. */
export function tune(form) {
  const fields = [...form.elements].filter((field) => field.name);
  const address = () => {
    const changed = fields.filter(({ value, dataset }) => value && value !== dataset.default);
    return `/families?${new URLSearchParams(changed.map(({ name, value }) => [name, value]))}`;
  };
  let timer;
  form.addEventListener("input", ({ target }) => {
    if (target.type === "range") target.previousElementSibling.value = target.value;
    clearTimeout(timer);
    timer = setTimeout(() => load(results, "#results", address()), SETTLE_MS);
  });
  form.addEventListener("change", () => history.pushState(null, "", address()));
  form.querySelector("#reset").addEventListener("click", ({ target }) => {
    const weights = fields.filter(({ type, name }) => type === "range" && name !== "threshold");
    for (const slider of weights) slider.value = slider.dataset.default;
    target.href = address();
  });
  addEventListener("popstate", () => location.reload());
}

/** The text goes after the # of the address: that can be shared, and reaches no proxy's log. */
export function paste(form) {
  function show() {
    const body = new URLSearchParams(location.hash.slice(1));
    if (location.hash && !body.has("text")) return;
    for (const name of ["text", "language"]) form.elements[name].value = body.get(name) ?? "";
    if (body.has("text")) load(results, "#results", "/paste", { method: "POST", body });
    else results.replaceChildren();
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    history.pushState(null, "", `#${new URLSearchParams(new FormData(form))}`);
    show();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  addEventListener("popstate", show);
  if (location.hash) show();
}
