import { ask, NO_SERVER } from "./loading.js";

const SHOWN_CHARACTERS = 50_000;
const AS_JSON = { array: (text) => [text], integer: Number };

/** Send a form of the REST reference, and show the answer under it. */
export function offerTrial(form) {
  const output = form.querySelector("output");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    output.parentElement.hidden = false;
    output.value = await answer(...requestOf(form)).catch(() => NO_SERVER);
  });
}

function requestOf(form) {
  // A field may be called "method", which hides the form's own property.
  const [path, method] = ["action", "method"].map((name) => form.getAttribute(name));
  const filled = [...form.querySelectorAll("input")].filter((input) => input.value);
  if (method === "get") {
    return [`${path}?${new URLSearchParams(filled.map(({ name, value }) => [name, value]))}`];
  }
  const typed = ({ name, value, dataset }) => [name, (AS_JSON[dataset.type] ?? String)(value)];
  const body = JSON.stringify(Object.fromEntries(filled.map(typed)));
  return [path, { method, body, headers: { "content-type": "application/json" } }];
}

async function answer(address, options) {
  const response = await ask(address, options);
  const isJson = response.headers.get("content-type") === "application/json";
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  return `${response.status} ${address}\n\n${text.slice(0, SHOWN_CHARACTERS)}`;
}
