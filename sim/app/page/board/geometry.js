// Ranges and bearings among the pieces, and which of them is chosen.

import { apart } from "../../../report/playback/chart/measures.js";
import { isSame } from "../forms/paths.js";
import { chosen } from "../setup/choosing.js";
import { state } from "../state.js";

/** @typedef {import("../types.d.ts").Piece} Piece */

const KNOB_PX = 44;

export const spotOf = ([x, y]) => ({ x, y });
export const bearingOf = (from, to) => ((Math.atan2(to.x - from.x, to.y - from.y) * 180) / Math.PI + 360) % 360;

export function chosenPiece() {
  const path = chosen();
  return state.view.chart?.pieces.find((piece) => isSame(piece.path, path));
}

/** The ships that keep station on the same guide, and so move as one. The guide is first. */
export const lineOf = (piece) =>
  state.view.chart.pieces.filter(({ guide }) => isSame(guide, piece.guide)).sort((one, two) =>
    Math.hypot(...one.offset) - Math.hypot(...two.offset)
  );

export function nearestEnemy(piece) {
  const enemies = state.view.chart.pieces.filter(({ side }) => side !== piece.side);
  return enemies.sort((one, two) => apart(one, piece) - apart(two, piece))[0];
}

/**
 * The first side's unit that is nearest to an enemy, and that enemy. Flights do not count.
 * @returns {[Piece, Piece] | undefined}
 */
export function nearestEnemies(pieces) {
  let nearest = { range: Infinity, pair: undefined };
  const ships = pieces.filter(({ kind }) => kind !== "flight");
  for (const one of ships.filter(({ side }) => side === 0)) {
    for (const two of ships) {
      if (two.side && apart(one, two) < nearest.range) nearest = { range: apart(one, two), pair: [one, two] };
    }
  }
  return nearest.pair;
}

/** All but a few that are far from where the sides will meet. */
export function mainBodies(pieces) {
  const [one, two] = nearestEnemies(pieces) ?? [];
  if (!one) return pieces;
  const ranges = pieces.map((piece) => apart(piece, one)).sort((near, far) => near - far);
  const reach = 2 * Math.max(apart(one, two), ranges[Math.floor(0.75 * ranges.length)]);
  return pieces.filter((piece) => apart(piece, one) <= reach);
}

/**
 * Where on the screen the handle is that turns her.
 * @returns {[number, number]}
 */
export function knobOf(guide, camera) {
  const [[left, top], angle] = [camera.toScreen(guide), (guide.heading * Math.PI) / 180];
  return [left + KNOB_PX * Math.sin(angle), top - KNOB_PX * Math.cos(angle)];
}

/** @param {import("../types.d.ts").Shape} shape */
export function isInside({ points, radius_yd: radius }, spot) {
  if (radius) return apart(spotOf(points[0]), spot) < radius;
  const crosses = ([x, y], place) => {
    const [lastX, lastY] = points.at(place - 1);
    return y > spot.y !== lastY > spot.y && spot.x < x + ((lastX - x) * (spot.y - y)) / (lastY - y);
  };
  return points.filter(crosses).length % 2 === 1;
}
