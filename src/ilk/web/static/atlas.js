import { ask, failure, NO_SERVER } from "./loading.js";
import { mount } from "./map/map.js";

/** Fetch the points, and draw the same map that `ilk cluster --plot` writes. */
export async function draw(frame) {
  const points = await ask(frame.dataset.points)
    .then((response) => response.json())
    .catch(() => ({ error: NO_SERVER }));
  if (points.error) return frame.replaceChildren(failure(points.error));
  if (!points.ids.length) return (frame.firstElementChild.textContent = "No item passes the filters.");
  frame.replaceChildren();
  const onOpen = ({ id }) => location.assign(`/item?${new URLSearchParams({ id })}`);
  mount(frame, points, { onOpen });
}
