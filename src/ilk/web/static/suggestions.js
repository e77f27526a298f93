import { ask } from "./loading.js";
import { make } from "./map/elements.js";

const SHOWN = 8;

/** Make a search field a combobox that suggests as the user types. */
export function suggest(input) {
  const list = document.getElementById(input.getAttribute("aria-controls"));
  let typed = input.value;
  let chosen = -1;
  let request;

  function show(texts) {
    const option = (text, at) => make("li", { role: "option", id: `suggestion-${at}` }, text);
    list.replaceChildren(...texts.map(option));
    list.hidden = !texts.length;
    input.ariaExpanded = String(!list.hidden);
    choose(-1);
  }

  function choose(at) {
    chosen = at;
    [...list.children].forEach((option, place) => (option.ariaSelected = String(place === at)));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  function close() {
    request?.abort();
    show([]);
  }

  input.addEventListener("input", async () => {
    typed = input.value;
    if (!typed.trim()) return close();
    request?.abort();
    const { signal } = (request = new AbortController());
    try {
      const query = new URLSearchParams({ q: typed, n: SHOWN });
      const response = await ask(`/api/suggest?${query}`, { signal });
      show(response.ok ? await response.json() : []);
    } catch {
      // The search itself will say what is wrong.
      if (!signal.aborted) show([]);
    }
  });

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
    if (list.hidden || step === undefined || event.isComposing) return;
    event.preventDefault();
    // The typed text is one more stop on the way round.
    const stops = list.children.length + 1;
    if (step) choose(((chosen + 1 + step + stops) % stops) - 1);
    else close();
    input.value = list.children[chosen]?.textContent ?? typed;
  });

  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    if (target === list) return;
    input.value = target.textContent;
    input.form.requestSubmit();
  });
}
