// Dragging a ship, her heading or a corner. The chart follows the pointer, and the file is edited when it lets go.

import { edit, set } from "../battle.js";
import { isSame } from "../forms/paths.js";
import { choose, chosen } from "../setup/choosing.js";
import { state } from "../state.js";
import { bearingOf, chosenPiece, knobOf, lineOf, spotOf } from "./geometry.js";

const HANDLE_PX = 10;

/**
 * What lies under this pixel to be dragged, if anything.
 * @param {import("../../../report/playback/chart/chart.js").Chart} chart
 * @returns {{ begin?: () => void, move: (spot: import("../types.d.ts").Spot) => void, end: () => void } | undefined}
 */
export function gripAt(chart, left, top) {
  const { camera } = chart;
  const isUnder = ([x, y]) => Math.hypot(x - left, y - top) < HANDLE_PX;
  const [piece, path] = [chosenPiece(), chosen()];
  if (!state.view.chart?.ground.is_mapped) return undefined;
  if (piece && isUnder(knobOf(lineOf(piece)[0], camera))) return turning(lineOf(piece));
  for (const shape of state.view.chart.shapes.filter(({ owner }) => isSame(owner, path))) {
    const place = shape.points.findIndex((own) => isUnder(camera.toScreen(spotOf(own))));
    if (place >= 0) return reshaping(shape, place);
  }
  const near = chart.pieceNear(left, top)?.piece;
  return near && moving(near, camera.toChart(left, top));
}

function moving(piece, from) {
  const starts = lineOf(piece).map((own) => ({ own, x: own.x, y: own.y }));
  return {
    begin: () => choose(piece.path),
    move({ x, y }) {
      for (const start of starts) Object.assign(start.own, { x: start.x + x - from.x, y: start.y + y - from.y });
    },
    end: () =>
      edit({
        do: "place",
        path: [...piece.guide, "position"],
        to: [piece.x - piece.offset[0], piece.y - piece.offset[1]],
      }),
  };
}

function turning(line) {
  const [guide] = line;
  const [head, was] = [{ x: guide.x - guide.offset[0], y: guide.y - guide.offset[1] }, guide.heading];
  return {
    move(spot) {
      const heading = Math.round(bearingOf(head, spot)) % 360;
      const angle = ((heading - was) * Math.PI) / 180;
      for (const own of line) {
        const [east, north] = own.offset;
        const [x, y] = [
          east * Math.cos(angle) + north * Math.sin(angle),
          north * Math.cos(angle) - east * Math.sin(angle),
        ];
        Object.assign(own, { heading, x: head.x + x, y: head.y + y });
      }
    },
    end: () => set([...guide.guide, "heading"], guide.heading),
  };
}

function reshaping(shape, place) {
  return {
    move: ({ x, y }) => (shape.points[place] = [x, y]),
    end: () =>
      edit({ do: "place", path: shape.radius_yd ? shape.path : [...shape.path, place], to: shape.points[place] }),
  };
}
