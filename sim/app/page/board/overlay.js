// What the chart room draws under the pieces: areas, routes, reach and sight, ranges and handles.

import { colourOf, FAINT, INK, rule, write } from "../../../report/playback/chart/marks.js";
import { apart, clamp, distanceInWords } from "../../../report/playback/chart/measures.js";
import { isSame } from "../forms/paths.js";
import { chosen } from "../setup/choosing.js";
import { state } from "../state.js";
import { bearingOf, chosenPiece, knobOf, lineOf, nearestEnemies, nearestEnemy, spotOf } from "./geometry.js";

/** @typedef {import("../../../report/playback/chart/camera.js").Camera} Camera */
/** @typedef {import("../types.d.ts").Shape} Shape */

const FILLS = { zone: "#009e730f", squall: "#55626f22" };
const WIDEST_RING_PX = 20000; // A dashed ring any wider takes a browser seconds to draw.
const NAME_PX = { across: 170, down: 24 }; // the room between a ring's name and a ship with hers

export function drawOverlay(pen, camera, tool) {
  const { shapes, pieces, ground } = state.view.chart;
  const [path, piece, nearest] = [chosen(), chosenPiece(), nearestEnemies(pieces)];
  for (const shape of shapes) {
    (shape.kind === "route" ? drawRoute : drawArea)(pen, camera, shape, isSame(shape.owner, path));
  }
  if (ground.is_mapped && piece) drawChosen(pen, camera, piece);
  else if (ground.is_mapped && nearest && tool.name !== "measure") drawRange(pen, camera, ...nearest);
  const points = [...tool.points, ...(tool.points.length && tool.pointer ? [tool.pointer] : [])];
  if (tool.name === "measure" && points.length > 1) drawRange(pen, camera, points[0], points[1]);
  else if (points.length) {
    rule(
      pen,
      [[...(tool.name === "route" && piece ? [piece] : []), ...points].map((own) => camera.toScreen(own))],
      INK,
      { dash: [5, 3] },
    );
  }
  for (const point of tool.points) drawHandle(pen, camera.toScreen(point));
}

function drawChosen(pen, camera, piece) {
  const [enemy, [guide]] = [nearestEnemy(piece), lineOf(piece)];
  const taken = enemy && drawRange(pen, camera, piece, enemy);
  drawRing(pen, camera, piece, piece.reach_yd, "guns reach", colourOf(piece.side), -0.35, taken);
  drawRing(pen, camera, piece, state.view.chart.sight_yd, "sight, at best,", FAINT, 0.35, taken);
  rule(pen, [[camera.toScreen(guide), knobOf(guide, camera)]], INK);
  drawHandle(pen, knobOf(guide, camera), 6);
}

const inWords = (yards) => distanceInWords(yards, state.view.chart.distance);

function centred(pen, words, left, top, colour = INK) {
  const [across, room] = [pen.measureText(words).width, pen.canvas.width / devicePixelRatio];
  if (left > 0 && left < room) write(pen, words, clamp(left - across / 2, 4, room - across - 4), top, colour);
}

/** Gives the spot of its words, if it has room for any. */
function drawRange(pen, camera, from, to) {
  const [one, two] = [camera.toScreen(from), camera.toScreen(to)];
  const bearing = String(Math.round(bearingOf(from, to)) % 360).padStart(3, "0");
  rule(pen, [[one, two]], FAINT, { dash: [2, 4] });
  const length = apart(from, to) * camera.scale;
  if (length < 120) return undefined;
  const above = length < 2 * NAME_PX.across ? 52 : 22; // Along a short line, the ships' own names lie close by.
  const spot = [(one[0] + two[0]) / 2, (one[1] + two[1]) / 2 - above];
  centred(pen, `${inWords(apart(from, to))}, bearing ${bearing}°`, spot[0], spot[1]);
  return spot;
}

/** Its name goes where the ring crosses the view, to one side of the line to the middle, and clear of other words. */
function drawRing(pen, camera, centre, yards, words, colour, aside, taken) {
  const [[left, top], radius] = [camera.toScreen(centre), yards * camera.scale];
  if (radius < 20 || radius > WIDEST_RING_PX) return;
  pen.save();
  pen.beginPath();
  pen.arc(left, top, radius, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: colour, globalAlpha: 0.7, lineWidth: 1 }).setLineDash(
    colour === FAINT ? [7, 5] : [],
  );
  pen.stroke();
  pen.restore();
  const spots = [1, 1.5, 2, 2.5, 3, 4, 5].map((steps) => {
    const angle = Math.atan2(camera.height / 2 - top, camera.width / 2 - left) +
      steps * aside * Math.min(1, 300 / radius);
    return [left + radius * Math.cos(angle), top + radius * Math.sin(angle)];
  });
  const others = [...state.view.chart.pieces.map((own) => camera.toScreen(own)), ...(taken ? [taken] : [])];
  const isClear = ([x, y]) =>
    others.every((own) => Math.abs(own[0] - x) > NAME_PX.across || Math.abs(own[1] - y) > NAME_PX.down);
  const inView = spots.filter(([x, y]) =>
    x > 0 && x < camera.width && y > NAME_PX.down && y < camera.height - NAME_PX.down
  );
  const spot = inView.find(isClear) ?? (radius > NAME_PX.across / 2 ? inView[0] : undefined);
  if (spot) centred(pen, `${words} ${inWords(yards)}`, spot[0], spot[1], colour);
}

function drawHandle(pen, [left, top], radius = 4) {
  pen.beginPath();
  pen.arc(left, top, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: "#fff", strokeStyle: INK, lineWidth: 1.5 }).fill();
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, camera: Camera, shape: Shape, isChosen: boolean) => void} */
function drawRoute(pen, camera, { owner, points, is_later: isLater }, isChosen) {
  const piece = state.view.chart.pieces.find(({ path }) => isSame(path, owner));
  const spots = points.map((own) => camera.toScreen(spotOf(own)));
  const line = [...(piece && !isLater ? [camera.toScreen(piece)] : []), ...spots];
  rule(pen, [line], colourOf(state.view.sides.indexOf(String(owner[1]))), { width: isChosen ? 2 : 1, dash: [6, 4] });
  for (const spot of isChosen ? spots : []) drawHandle(pen, spot);
}

/** @type {typeof drawRoute} */
function drawArea(pen, camera, { kind, name, points, radius_yd: radius }, isChosen) {
  const spots = points.map((own) => camera.toScreen(spotOf(own)));
  pen.beginPath();
  if (radius) pen.arc(spots[0][0], spots[0][1], radius * camera.scale, 0, 2 * Math.PI);
  else for (const [left, top] of spots) pen.lineTo(left, top);
  pen.closePath();
  Object.assign(pen, { fillStyle: FILLS[kind] ?? "#0000", strokeStyle: isChosen ? INK : "#55626f66", lineWidth: 1 })
    .fill();
  pen.stroke();
  const middle = (axis) => spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length;
  centred(pen, name, middle(0), middle(1) - 8, FAINT);
  for (const spot of isChosen ? spots : []) drawHandle(pen, spot);
}
