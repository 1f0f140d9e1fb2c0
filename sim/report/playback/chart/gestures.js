// Mouse and touch on the chart: drag to pan, wheel or pinch to zoom, tap to choose.

const TAP_PX = 8;

/** A chart that `fillsPage` has no page around it to scroll, and takes every gesture at once. */
export function watchGestures(canvas, camera, { onTap, onMove, fillsPage = false }) {
  const fingers = new Map();
  const hasFocus = () => fillsPage || document.activeElement === canvas;
  let travel = 0;

  /** The middle of the fingers that are down, and how far apart they are. */
  const grip = () => {
    const [one, other = one] = fingers.values();
    const spread = Math.hypot(one[0] - other[0], one[1] - other[1]);
    return { left: (one[0] + other[0]) / 2, top: (one[1] + other[1]) / 2, spread };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    travel = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = grip();
    fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    const { left, top, spread } = grip();
    travel += Math.hypot(left - before.left, top - before.top);
    // A finger that is about to scroll the page must not move the chart first.
    if (travel < TAP_PX || (event.pointerType === "touch" && fingers.size === 1 && !hasFocus())) return;
    camera.pan(left - before.left, top - before.top);
    if (before.spread) camera.zoom(spread / before.spread, left, top);
    onMove();
  });

  canvas.addEventListener("pointerup", (event) => {
    if (fingers.delete(event.pointerId) && travel < TAP_PX) onTap(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));

  canvas.addEventListener("wheel", (event) => {
    // Until the chart is clicked, the wheel goes on scrolling the page around it.
    if (!event.ctrlKey && !hasFocus()) return;
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    onMove();
  });
}
