// The server draws every view. Scripts only add what needs no new page.

import { paste, tune } from "./forms.js";
import { load } from "./loading.js";
import { suggest } from "./suggestions.js";

const all = (selector) => document.querySelectorAll(selector);

all("[role=combobox]").forEach(suggest);
all("#tuning").forEach(tune);
all("#paste").forEach(paste);
all("[data-load]").forEach((part) => load(part, "main", part.dataset.load));
all("[data-points]").forEach(async (frame) => (await import("./atlas.js")).draw(frame));
all(".trial").forEach(async (form) => (await import("./trials.js")).offerTrial(form));

const narrow = matchMedia("(max-width: 56rem)");
const fold = () => all(".folding").forEach((side) => (side.open = !narrow.matches));
narrow.addEventListener("change", fold);
fold();

const closeMenus = (spared) =>
  all(".menu[open]").forEach((menu) => (menu.open = menu.contains(spared)));
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus(null);
  const box = document.querySelector("[name=q][type=search]");
  if (event.key !== "/" || !box || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  box.focus();
  box.select();
});
