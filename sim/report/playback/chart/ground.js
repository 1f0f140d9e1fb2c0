// What lies under the units: sea or land, shores, and a game's grid.

import { rule } from "./marks.js";
import { grouped } from "./measures.js";

const [SEA, LAND, GRID] = ["#f1f6fa", "#f6f4ea", "#c9d5df"];
const [ISLAND, SHORE] = ["#e9e2c9", "#a39a78"];
const LEAST_CELL_PX = 5;

/** Returns what the grid means, if there is one. */
export function drawGround(pen, camera, { grid, cell_yd: cell, shores, is_land: isLand }) {
  pen.fillStyle = isLand ? LAND : SEA;
  pen.fillRect(0, 0, camera.width, camera.height);
  drawShores(pen, camera, shores);
  if (grid === "open") return "";
  const note = `${grid} of ${grouped(cell)} yd`;
  const every = 5 ** Math.max(Math.ceil(Math.log(LEAST_CELL_PX / (cell * camera.scale)) / Math.log(5)), 0);
  if (grid === "hexes" && every > 1) return `${note}: zoom in to see them`;
  rule(pen, grid === "hexes" ? hexLines(camera, cell) : squareLines(camera, cell, every), GRID);
  return every > 1 ? `${note}, ruled every ${every}` : note;
}

/** A lake's shore runs the other way round, and so is left unfilled. */
function drawShores(pen, camera, shores) {
  pen.save();
  pen.beginPath();
  for (const shore of shores) {
    shore.forEach(([x, y], place) => pen[place ? "lineTo" : "moveTo"](...camera.toScreen({ x, y })));
    pen.closePath();
  }
  Object.assign(pen, { fillStyle: ISLAND, strokeStyle: SHORE, lineWidth: 1 });
  pen.fill();
  pen.stroke();
  pen.restore();
}

/** The whole numbers that span `from` to `to`, with one to spare at each end. */
export function spanning(from, to) {
  const first = Math.floor(from) - 1;
  return Array.from({ length: Math.ceil(to) + 2 - first }, (_, place) => first + place);
}

/** Pieces stand in the middle of squares, at whole multiples of the cell. */
function squareLines(camera, cell, every) {
  const [[from, to], step] = [camera.corners, cell * every];
  const edge = (count) => camera.toScreen({ x: count * step - cell / 2, y: count * step - cell / 2 });
  return [
    ...spanning(from.x / step, to.x / step).map(edge).map(([left]) => [[left, 0], [left, camera.height]]),
    ...spanning(from.y / step, to.y / step).map(edge).map(([, top]) => [[0, top], [camera.width, top]]),
  ];
}

/** Hexes stand in columns, every other one half a hex to the north. Each draws its three northern sides. */
function hexLines(camera, cell) {
  const [[from, to], radius] = [camera.corners, cell / Math.sqrt(3)];
  const corners = [[-radius, 0], [-radius / 2, cell / 2], [radius / 2, cell / 2], [radius, 0]];
  return spanning(from.x / (1.5 * radius), to.x / (1.5 * radius)).flatMap((column) =>
    spanning(from.y / cell, to.y / cell).map((row) => {
      const [x, y] = [1.5 * radius * column, cell * (row + (column & 1) / 2)];
      return corners.map(([east, north]) => camera.toScreen({ x: x + east, y: y + north }));
    }),
  );
}
