// Each side's squadrons and units, and the catalogue from which it gets more.

import { colourOf } from "../../../report/playback/chart/marks.js";
import { edit, set } from "../battle.js";
import { button, h } from "../dom.js";
import { at, capital, entriesAt, freeName, isSame, startsWith, titleOf } from "../forms/paths.js";
import { searchBox, wordsIn } from "../search.js";
import { go, state } from "../state.js";
import { choose, chosen } from "./choosing.js";

export const DRAGGED_CLASS = "application/x-weathergage-class";

export function forcesList() {
  const addSide = () => {
    const title = `Side ${state.view.sides.length + 1}`;
    set(["sides", freeName(title, state.view.sides)], { title });
  };
  return h(
    "aside.forces",
    { "aria-label": "Forces" },
    h("div", {}, state.view.sides.map(sideList)),
    button("Add a side", addSide, { class: "more" }),
  );
}

function sideList(side, place) {
  const { table } = state.view;
  const [title, units] = [titleOf(side, table.sides[side]), new Map(entriesAt(table, ["sides", side, "units"]))];
  const squadrons = entriesAt(table, ["sides", side, "squadrons"]).map(([name, own]) => {
    const line = (Array.isArray(own.line) ? own.line : []).filter((unit) => units.has(unit));
    return { name, line, title: own.title || `${titleOf(line[0] ?? name, units.get(line[0]))}'s line` };
  });
  const alone = [...units.keys()].filter((name) => !squadrons.some(({ line }) => line.includes(name)));
  const unit = (name) => unitEntry(["sides", side, "units", name], units.get(name));
  return h(
    "section",
    { "aria-label": title },
    entry(["sides", side], "side", h("i.swatch", { style: `background: ${colourOf(place)}` }), title),
    catalogueBox(side, title),
    h(
      "div.units",
      {},
      squadrons.map((own) =>
        h("div.squadron", {}, entry(["sides", side, "squadrons", own.name], "line", own.title), own.line.map(unit))
      ),
      alone.map(unit),
    ),
  );
}

function entry(path, kind, ...words) {
  const isAtFault = state.view.mistakes.some((own) =>
    startsWith(own.path, path) && (path.length > 2 || own.path.length < 4)
  );
  return button(words, () => choose(path), {
    class: `entry is-${kind} ${isAtFault ? "fault" : ""}`,
    "aria-pressed": isSame(chosen(), path),
  });
}

function unitEntry(path, unit) {
  const built = at(state.view.table, ["classes", unit.class]);
  const about = unit.present === false ? "left out" : String(built?.type ?? "").replace("-", " ");
  const name = h("span", {}, unit.count > 1 && `${unit.count} × `, titleOf(path.at(-1), unit));
  return entry(path, unit.present === false ? "absent" : "unit", name, h("small", {}, about));
}

/** A search for "Kent" finds the Monmouth class, and the ship is then called Kent. */
function shipSought({ title }, query) {
  const sought = wordsIn(query);
  const ships = title.match(/ class\b.*\((.*)\)$/)?.[1].split(", ") ?? [];
  const isTaken = (ship) => state.view.chart?.pieces.some(({ name }) => name === ship);
  const matches = (ship) =>
    sought.length && sought.every((start) => wordsIn(ship).some((word) => word.startsWith(start)));
  return ships.find((ship) => matches(ship) && !/\d/.test(ship) && !isTaken(ship)) ?? "";
}

function catalogueBox(side, title) {
  const { classes } = state.library;
  const items = () => {
    const own = entriesAt(state.view.table, ["classes"]).filter(([name]) => !classes.some((one) => one.name === name));
    return [
      ...own.map(([name, built]) => ({ name, title: titleOf(name, built), about: "This battle's own class" })),
      ...classes,
    ];
  };
  const adding = (item, query) => ({ do: "add-unit", side, of: item.name, title: shipSought(item, query) });
  return searchBox({
    id: `catalogue-${side}`,
    label: `Add to ${title}`,
    placeholder: "Add a ship or aircraft…",
    items,
    last: (query) => ({
      isLast: true,
      title: query ? `Enter “${query}” from a book…` : "Enter a ship from a book…",
      about: "A class of your own",
    }),
    onPick: (
      item,
      query,
    ) => (item.isLast ? addClass(side, capital(query.trim()) || "My ship") : edit(adding(item, query))),
    onDrag: (event, item, query) => event.dataTransfer.setData(DRAGGED_CLASS, JSON.stringify(adding(item, query))),
  });
}

function addClass(side, title) {
  const taken = [
    ...entriesAt(state.view.table, ["classes"]).map(([name]) => name),
    ...state.library.classes.map(({ name }) => name),
  ];
  const name = freeName(title, taken);
  edit({ do: "add-class", side, name, title });
  go({ panel: "classes", class: name }, { inPlace: true });
}
