import { make } from "./map/elements.js";

const running = new WeakMap();

export const NO_SERVER = "The server does not answer. Is ilk serve still running?";

export const failure = (message) =>
  make("p", { className: "notice failure", role: "alert" }, message);

/** Relative to the origin, as an address that was opened with a password cannot be fetched. */
export const ask = (address, options) => fetch(new URL(address, location.origin), options);

/** Fill `element` with a part of another view, or with its error. The latest request wins. */
export async function load(element, selector, address, options = {}) {
  running.get(element)?.abort();
  const request = new AbortController();
  running.set(element, request);
  element.ariaBusy = "true";
  try {
    const response = await ask(address, { ...options, signal: request.signal });
    const view = new DOMParser().parseFromString(await response.text(), "text/html");
    const part = view.querySelector(response.ok ? selector : ".failure p");
    if (response.ok) element.replaceChildren(...part.childNodes);
    else element.replaceChildren(failure(part?.textContent ?? `Error ${response.status}.`));
  } catch {
    if (request.signal.aborted) return;
    element.replaceChildren(failure(NO_SERVER));
  }
  element.ariaBusy = "false";
}
