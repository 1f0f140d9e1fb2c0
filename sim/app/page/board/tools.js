// The tools above the chart, which draw a route, a zone or land by clicks, or measure.

import { edit } from "../battle.js";
import { button, h } from "../dom.js";
import { entriesAt, freeName } from "../forms/paths.js";
import { choose } from "../setup/choosing.js";
import { redraw, state } from "../state.js";
import { chosenPiece } from "./geometry.js";

const TOOLS = {
  move: { title: "Move" },
  route: { title: "Route", least: 1, hint: "Click each point that she is to steer through." },
  zones: { title: "Zone", least: 3, hint: "Click the corners of the zone." },
  land: { title: "Land", least: 3, hint: "Click along the shore, all the way round." },
  measure: { title: "Measure", hint: "Click two points." },
};

/** @type {{ name: string, points: import("../types.d.ts").Spot[], pointer?: import("../types.d.ts").Spot }} */
export const tool = { name: "move", points: [] };

export function takeUp(name) {
  Object.assign(tool, { name, points: [], pointer: undefined });
  redraw();
}

export function addPoint(spot) {
  if (tool.name === "measure" && tool.points.length === 2) tool.points = [];
  tool.points.push(spot);
  redraw();
}

const canFinish = () => tool.points.length >= TOOLS[tool.name].least && (tool.name !== "route" || chosenPiece());

export function finish() {
  if (!canFinish()) return;
  const taken = entriesAt(state.view.table, [tool.name]).map(([name]) => name);
  const owner = tool.name === "route"
    ? chosenPiece().guide
    : [tool.name, freeName(tool.name === "land" ? "island" : "zone", taken)];
  edit({
    do: "draw",
    path: [...owner, tool.name === "route" ? "route" : "outline"],
    through: tool.points.map(({ x, y }) => [x, y]),
  });
  choose(owner);
  takeUp("move");
}

export const toolButtons = () =>
  Object.entries(TOOLS).map(([name, { title }]) =>
    button(title, () => takeUp(name), { "aria-pressed": tool.name === name })
  );

export function toolHint() {
  const { hint, least } = TOOLS[tool.name];
  return hint && h(
    "p.hint",
    {},
    h("span", {}, tool.name === "route" && !chosenPiece() ? "Click the ship that is to steer the route." : hint),
    least && button("Done", finish, { class: "primary", disabled: !canFinish() }),
    button(least ? "Cancel" : "Done", () => takeUp("move")),
  );
}
