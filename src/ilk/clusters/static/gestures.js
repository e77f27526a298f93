// How far a pointer may slip in a click, in CSS pixels.
const SLIP = 5;

/** Drag to move, wheel or pinch to zoom, click to open. A finger's first tap only shows the title. */
export function listenToPointers(plane, open) {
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

export function listenToKeys(plane, open) {
  const step = (by) => {
    const some = plane.items.picked ?? plane.items.shown;
    const at = some.indexOf(plane.focus);
    const next = some.at(at < 0 ? Math.min(by, 0) : (at + by) % some.length);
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
