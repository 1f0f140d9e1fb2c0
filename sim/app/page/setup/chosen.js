// The form of whatever is chosen on the chart or among the forces.

import { edit, set } from "../battle.js";
import { bearingOf, chosenPiece, nearestEnemy } from "../board/geometry.js";
import { button, h, select } from "../dom.js";
import { form } from "../forms/form.js";
import { at, entriesAt, isSame, titleOf } from "../forms/paths.js";
import { draft, go, state } from "../state.js";
import { choose, chosen, isUnit } from "./choosing.js";

const KINDS = { squadrons: "Squadron", zones: "Zone", land: "Land", weather: "Squall", sides: "Side" };
const FIRST_STEPS = [
  "Search the catalogue, under a side's name. Click a ship to add her, or drag her to the chart.",
  "Drop her on a friend to form a line.",
  "Drag a ship to move her, and the knob at her bow to turn her.",
  "Click a ship, a squadron or a side to set its orders here.",
  "The odds follow every change. Then go to Ask, or to Watch.",
];

export function chosenPanel() {
  const path = chosen();
  if (!path) return [h("h2", {}, "Setting up"), h("ol.steps", {}, FIRST_STEPS.map((words) => h("li", {}, words)))];
  const [table, kind] = [at(state.view.table, path), KINDS[path[2]] ?? KINDS[path[0]]];
  const remove = () => {
    isUnit(path)
      ? edit({ do: "remove-unit", side: path[1], unit: path[3] })
      : path[2] === "squadrons"
      ? disband(path[1], table)
      : set(path, null);
    choose(undefined);
  };
  const canGo = isUnit(path) ||
    (at(state.view.own, path) && (path.length > 2 || path[0] !== "sides" || state.view.sides.length > 2));
  const title = typeof path.at(-1) === "number" ? kind : titleOf(path.at(-1), table);
  return [
    h(
      "div.row.heading",
      {},
      h("h2", {}, title, !isUnit(path) && h("small", {}, kind)),
      canGo && button(path[2] === "squadrons" ? "Disband" : "Remove", remove),
    ),
    isUnit(path) && unitTools(path, table),
    form(path, { without: path[0] === "sides" ? ["units", "squadrons"] : [] }),
  ];
}

/** From the rear, so that each ship keeps the place that she had. */
function disband(side, { line }) {
  for (const unit of Array.isArray(line) ? line.toReversed() : []) edit({ do: "form-line", side, unit });
}

function unitTools(path, unit) {
  const piece = state.view.chart?.ground.is_mapped && chosenPiece();
  const figures = button(
    `Figures of ${titleOf(unit.class, at(state.view.table, ["classes", unit.class]))}`,
    () => go({ panel: "classes", class: unit.class }, { inPlace: true }),
    { class: "more" },
  );
  return h(
    "div.unit-tools",
    {},
    figures,
    piece && piece.kind !== "flight" && stationMenu(path),
    piece && rangeAndBearing(piece),
  );
}

function stationMenu([, side, , unit]) {
  const { table, chart } = state.view;
  const line = entriesAt(table, ["sides", side, "squadrons"]).map(([, own]) => own.line).find((own) =>
    own?.includes?.(unit)
  );
  const ahead = line?.[line.indexOf(unit) - 1];
  const isShip = (name) =>
    name === ahead ||
    chart.pieces.some((own) => own.kind !== "flight" && isSame(own.path, ["sides", side, "units", name]));
  const friends = entriesAt(table, ["sides", side, "units"]).filter(([name]) => name !== unit && isShip(name));
  const choices = [
    ...(line && !ahead ? [{ name: "/", title: "Leads her line" }] : []),
    { name: "", title: "On her own" },
    ...friends.map(([name, own]) => ({ name, title: `Astern of ${titleOf(name, own)}` })),
  ];
  const join = (name) => edit({ do: "form-line", side, unit, astern_of: name });
  return h(
    "div.field",
    {},
    h("label", { for: "station" }, "Station"),
    select(choices, line ? ahead ?? "/" : "", join, { id: "station" }),
  );
}

/** What dragging does, as a history would put it. */
function rangeAndBearing(piece) {
  const others = state.view.chart.pieces.filter(({ guide }) => !isSame(guide, piece.guide));
  const mark = others.find(({ name }) => name === state.drafts.mark) ?? nearestEnemy(piece) ?? others[0];
  if (!mark) return undefined;
  const { size, many, decimals } = state.view.chart.distance;
  const now = {
    distance: String(Number((Math.hypot(piece.x - mark.x, piece.y - mark.y) / size).toFixed(decimals))),
    bearing: String(Math.round(bearingOf(mark, piece)) % 360),
  };
  const box = (key, words, unit) => {
    const onchange = ({ target }) => {
      const origin = [mark.x - piece.offset[0], mark.y - piece.offset[1]];
      const typed = Object.fromEntries(Object.keys(now).map((name) => [name, target.form.elements[name].value]));
      edit({ do: "place-from", path: [...piece.guide, "position"], origin, ...typed });
    };
    return h(
      "span",
      {},
      h(
        "span.box",
        {},
        h("input", { name: key, value: now[key], "aria-label": words, onchange }),
        h("span.unit", {}, unit),
      ),
      h("small", {}, words.toLowerCase()),
    );
  };
  const marks = others.map(({ name }) => ({ name, title: name }));
  return h(
    "form.field",
    { key: state.refusals, onsubmit: (event) => event.preventDefault() },
    h("label", { for: "mark" }, "As seen from"),
    select(marks, mark.name, (name) => draft("mark", name), { id: "mark" }),
    h("span.pair", {}, box("distance", "Range", many), box("bearing", "Bearing", "°")),
  );
}
