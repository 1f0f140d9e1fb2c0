// The choices for a key whose text names something else in the battle.

import { measures } from "../battle.js";
import { state } from "../state.js";
import { at, entriesAt, isTable, titleOf } from "./paths.js";

const named = (path, prefix = "") =>
  entriesAt(state.view.table, path).map(([name, own]) => ({ name: prefix + name, title: titleOf(name, own) }));

export const sides = () => named(["sides"]);
export const unitsOf = (some) => some.flatMap(({ name }) => named(["sides", name, "units"], `${name}.`));

export function classes() {
  const own = named(["classes"]);
  const others = state.library.classes.filter(({ name }) => !own.some((one) => one.name === name));
  return [...own, ...others.toSorted((one, two) => one.title.localeCompare(two.title))];
}

/** The keys beside a table of sources, which they may cover. */
export function coverable(path) {
  const holder = at(state.view.table, path.slice(0, path.lastIndexOf("sources")));
  const keys = (table, within) =>
    Object.entries(table ?? {}).filter(([key, own]) =>
      own !== null && !["title", "sources", "base", "format", "history", "kind"].includes(key)
    )
      .flatMap((
        [key, own],
      ) => [
        [...within, key],
        ...(isTable(own) && within.length < 4 && key !== "rules" && key !== "classes"
          ? keys(own, [...within, key])
          : []),
      ]);
  return keys(holder, []).map((own) => ({
    name: own.join("."),
    title: own.map((key) => key.replaceAll("_", " ")).join(" › "),
  }));
}

/**
 * Nothing, if any text will do.
 * @returns {import("../types.d.ts").Choice[] | undefined}
 */
export function choicesNamed(names, path) {
  const side = path[0] === "victory" ? path[2] : path[1];
  const kinds = {
    side: sides,
    unit: () => unitsOf(sides()),
    enemy: () => unitsOf(sides().filter(({ name }) => name !== side)),
    friend: () => named(["sides", side, "units"]),
    squadron: () => named(["sides", side, "squadrons"]),
    force: () => [...kinds.squadron(), ...kinds.friend()],
    zone: () => named(["zones"]),
    attack: () => named(["rules", "attacks"]),
    class: classes,
    gun: () =>
      state.library.guns.map(({ name, title, about }) => ({
        name,
        title: `${title} (${titleOf(about.split(" ")[0])})`,
      })),
    ruleset: () => state.library.rulesets,
    keys: () => coverable(path),
    measure: () => [
      { name: "outcome", title: "Who won" },
      ...measures().filter(({ name }) => name.includes(".") || name === "duration_s"),
    ],
    record:
      () => (path[1] === "outcome"
        ? [...sides(), { name: "draw", title: "A draw" }, { name: "undecided", title: "Undecided" }]
        : undefined),
  };
  return kinds[names]?.();
}

/** The title of an entry in a table of names. A record may be of a sum. */
export function entryTitle(field, path, entry) {
  const [choices, name] = [field.names && choicesNamed(field.names, path), String(path.at(-1))];
  const title = (term) => choices?.find((own) => own.name === term.trim())?.title ?? titleOf(term.trim(), entry);
  return field.names === "measure" ? name.split("+").map(title).join(" + ") : title(name);
}

/** What a blank field falls back on: a squadron's conduct or its side's, a guide's course, or the default. */
export function fallback(field, path) {
  const { table } = state.view;
  const [top, side, within, name] = path;
  if (top !== "sides" || path.length !== 5) return field.default;
  const squadron = within === "units" &&
    entriesAt(table, [top, side, "squadrons"]).find(([, own]) => own.line?.includes?.(name))?.[1];
  const guide = squadron && ["heading", "speed"].includes(field.key) &&
    at(table, [top, side, within, squadron.line[0]]);
  const isConduct = field.key !== "title" && fieldAt([top, side, field.key]);
  return [guide, isConduct && squadron, isConduct && table.sides[side]].map((own) => at(own, [field.key])).find((own) =>
    own !== undefined
  ) ?? field.default;
}

/** @returns {import("../types.d.ts").Field} */
export function fieldAt(path) {
  const { forms } = state.library;
  const inner = (
    field,
    key,
  ) => (field?.kind === "group" ? forms[field.form].find((own) => own.key === key) : field?.item);
  return path.reduce(inner, { kind: "group", form: "scenario" });
}

/** Ships and aircraft each have keys that the other must not. */
export function suits(field, path) {
  if (!field.suits) return true;
  const { table } = state.view;
  const built = at(table, ["classes", path[0] === "classes" ? path[1] : at(table, [...path.slice(0, 4), "class"])]);
  const flies = built?.kind === "aircraft" && (path[0] === "classes" || built.life === undefined);
  return flies === (field.suits === "aircraft");
}
