// The chart on which a battle is set up. The drawing and the camera are the player's.

import { Chart } from "../../../report/playback/chart/chart.js";
import { watchGestures } from "../../../report/playback/chart/gestures.js";
import { clamp } from "../../../report/playback/chart/measures.js";
import { edit } from "../battle.js";
import { button, h } from "../dom.js";
import { isSame, startsWith } from "../forms/paths.js";
import { choose, chosen } from "../setup/choosing.js";
import { DRAGGED_CLASS } from "../setup/forces.js";
import { state } from "../state.js";
import { gripAt } from "./dragging.js";
import { chosenPiece, isInside, mainBodies, spotOf } from "./geometry.js";
import { drawOverlay } from "./overlay.js";
import { addPoint, finish, takeUp, tool, toolButtons, toolHint } from "./tools.js";

const [ZOOM, DRAG_PX, MARGIN] = [1.5, 4, 1.25];
const OPEN_SEA = { grid: "open", shores: [], is_mapped: true };
const EMPTY_SEA = [{ x: -2000, y: 0 }, { x: 18000, y: 0 }];

const canvas = Object.assign(document.createElement("canvas"), {
  tabIndex: 0,
  role: "img",
  ariaLabel: "Chart of the battle",
});
export const chart = new Chart(canvas, OPEN_SEA, { size: 1, one: "yd", many: "yd" }, 20);
const { camera } = chart;
let framed = { battle: "", mark: "", names: new Set() };
let drag;
let frame = 0;

export function board() {
  const zoom = (factor) => () => drawAfter(() => chart.zoom(factor));
  return h(
    "div.board",
    {},
    h(
      "div.toolbar",
      {},
      h("div.row", { role: "group", "aria-label": "Tools" }, state.view.chart?.ground.is_mapped && toolButtons()),
      h(
        "div.row",
        {},
        button("Show all", () => drawAfter(frameAll)),
        button("−", zoom(1 / ZOOM), { "aria-label": "Zoom out" }),
        button("+", zoom(ZOOM), { "aria-label": "Zoom in" }),
      ),
    ),
    h("div.sea", {}, canvas, toolHint()),
  );
}

function drawAfter(change) {
  change();
  frame ||= requestAnimationFrame(drawBoard);
}

function frameAll({ pieces = [], shapes = [] } = state.view.chart ?? {}) {
  const places = [...pieces, ...shapes.flatMap(({ points }) => points.map(spotOf))];
  const isLonely = new Set(pieces.map(({ side }) => side)).size < 2;
  camera.frame(isLonely ? [...places, ...EMPTY_SEA] : places, 1);
  camera.scale /= MARGIN;
}

/** A battle is framed when it is opened, and again when a piece that was added, or the chosen one, is out of view. */
function keepInView() {
  const { battle, stamp, chart: { pieces } } = state.view;
  const [from, to] = camera.corners;
  const isOut = ({ x, y }) => x < from.x || x > to.x || y < from.y || y > to.y;
  const mark = `${stamp} ${state.route.chosen}`;
  const isNews = (piece) => !framed.names.has(piece.name) || piece === chosenPiece();
  const isSameBattle = [battle, state.copiedFrom[battle]].includes(framed.battle);
  if (!isSameBattle) frameAll({ pieces: mainBodies(pieces) });
  else if (framed.mark !== mark && !drag && pieces.filter(isOut).some(isNews)) frameAll({ pieces });
  framed = { battle, mark, names: new Set(pieces.map(({ name }) => name)) };
}

export function drawBoard() {
  cancelAnimationFrame(frame);
  frame = 0;
  if (!canvas.isConnected || !chart.hasRoom) return;
  const drawn = state.view.chart;
  if (!drawn) return Object.assign(chart, { ground: OPEN_SEA }).draw([]);
  keepInView();
  Object.assign(chart, { ground: drawn.ground, distance: drawn.distance });
  const path = chosen();
  const line = path?.[2] === "squadrons" && state.view.table.sides[path[1]].squadrons[path[3]].line;
  const isChosen = (own) =>
    isSame(own.path, path) ||
    (Array.isArray(line) && startsWith(own.path, path.slice(0, 2)) && line.includes(own.path[3]));
  // In a fleet, ships shrink so that a line does not become a blot.
  const size = drawn.pieces.length > 40 ? clamp(camera.scale * 45, 0.45, 1) : 1;
  const pieces = drawn.pieces.map((piece) => ({ ...piece, piece, size, isChosen: isChosen(piece) }));
  chart.draw(
    pieces.sort((one, two) => Number(two.isChosen) - Number(one.isChosen)),
    (pen) => drawOverlay(pen, camera, tool),
  );
}

function tap(left, top) {
  const [piece, spot] = [chart.pieceNear(left, top)?.piece, camera.toChart(left, top)];
  if (tool.name === "measure") return addPoint(piece ?? spot);
  if (tool.name !== "move" && (tool.name !== "route" || chosenPiece())) {
    // The second click of a double one ends the line.
    const last = tool.points.at(-1);
    return last && Math.hypot(last.x - spot.x, last.y - spot.y) * camera.scale < DRAG_PX ? finish() : addPoint(spot);
  }
  return choose(
    piece?.path ?? state.view.chart?.shapes.findLast((own) => own.kind !== "route" && isInside(own, spot))?.owner,
  );
}

// These come before the camera's own gestures, from which they keep a pointer that has hold of something.
canvas.addEventListener("pointerdown", (event) => {
  const grip = tool.name === "move" && event.isPrimary && !event.button && gripAt(chart, event.offsetX, event.offsetY);
  if (!grip) return;
  event.stopImmediatePropagation();
  canvas.setPointerCapture(event.pointerId);
  drag = { grip, from: [event.offsetX, event.offsetY], spot: undefined };
  grip.begin?.();
});

canvas.addEventListener("pointermove", ({ offsetX: left, offsetY: top }) => {
  const spot = camera.toChart(left, top);
  if (drag && (drag.spot || Math.hypot(left - drag.from[0], top - drag.from[1]) > DRAG_PX)) {
    drawAfter(() => drag.grip.move(drag.spot = spot));
  } else if (tool.name !== "move") drawAfter(() => (tool.pointer = spot));
  canvas.style.cursor = tool.name !== "move" ? "crosshair" : drag || gripAt(chart, left, top) ? "move" : "grab";
});

for (const type of ["pointerup", "pointercancel"]) {
  canvas.addEventListener(type, () => {
    if (drag?.spot) drag.grip.end();
    drag = undefined;
  });
}

watchGestures(canvas, camera, { onTap: tap, onMove: () => drawAfter(() => {}), fillsPage: true });

canvas.addEventListener("keydown", ({ key }) => {
  if (key === "Enter") finish();
  if (key === "Escape") tool.name === "move" ? choose(undefined) : takeUp("move");
});

canvas.addEventListener(
  "dragover",
  (event) => event.dataTransfer.types.includes(DRAGGED_CLASS) && event.preventDefault(),
);
canvas.addEventListener("drop", (event) => {
  event.preventDefault();
  const adding = JSON.parse(event.dataTransfer.getData(DRAGGED_CLASS));
  const [{ x, y }, under] = [
    camera.toChart(event.offsetX, event.offsetY),
    chart.pieceNear(event.offsetX, event.offsetY),
  ];
  edit({ ...adding, to: [x, y], astern_of: under?.path[1] === adding.side ? under.path[3] : "" });
});

new ResizeObserver(() => {
  chart.measure();
  drawBoard();
}).observe(canvas);
