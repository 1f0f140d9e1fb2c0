// Every figure of the open battle that a question can vary, in words, and a first guess at its range.

import { choicesOf } from "../forms/controls.js";
import { entryTitle, fallback, suits } from "../forms/names.js";
import { at, capital, dotted, isGiven, isTable, titleOf } from "../forms/paths.js";
import { inWords } from "../forms/typing.js";
import { state } from "../state.js";

/** @typedef {import("../types.d.ts").Field} Field */
/** @typedef {{ name: string, path: import("../types.d.ts").Path, field: Field, title: string, about: string, alias: string, also: string, value: any, rank: number }} Figure */

const NOT_FIGURES = ["title", "sources", "history", "base", "start", "line", "file"];
const OFTEN_ASKED = /^(sides\.[^.]+\.(accuracy|skill|preferred_range|break_off)|weather\.(visibility|sea_state))$/;
// Ours: the range to offer for a figure that has no value yet.
const USUAL_RANGES = { yd: [4000, 20000], deg: [0, 360], min: [0, 60], kn: [10, 25] };

const ALIASES = { postponed: "start time of day, hour, later, earlier, delay", life: "hull strength" };

let made = { table: undefined, figures: [] };

/** @returns {Figure[]} */
export function figures() {
  const { table } = state.view;
  if (made.table !== table) {
    made = {
      table,
      figures: [...figuresIn({ kind: "group", form: "scenario" }, [], [])].sort((one, two) => one.rank - two.rank),
    };
  }
  return made.figures;
}

export const isNumber = ({ field }) => ["number", "whole"].includes(field.kind);

/** @param {Field} field */
function* figuresIn(field, path, words) {
  const value = at(state.view.table, path);
  if (field.kind === "group") {
    for (
      const own of state.library.forms[field.form].filter((one) => !NOT_FIGURES.includes(one.key) && suits(one, path))
    ) {
      yield* figuresIn(own, [...path, own.key], own.item ? words : [...words, own.label]);
    }
  } else if (field.item) {
    for (const [key, own] of Object.entries(typeof value === "object" ? value : {})) {
      const [within, isListed] = [[...path, field.kind === "list" ? Number(key) : key], field.kind === "list"];
      const title = isListed ? `${capital(field.noun)} ${Number(key) + 1}` : entryTitle(field, within, own);
      // A ship is known without her side.
      if (field.key === "units" || field.key === "squadrons") yield* figuresIn(field.item, within, [titleOf(key, own)]);
      else yield* figuresIn(field.item, within, [...words, field.key === "batteries" ? `${title} battery` : title]);
    }
  } else if (field.kind === "pair") {
    for (const [place, end] of Array.isArray(value) ? field.ends.entries() : []) {
      yield* figuresIn({ kind: "number", unit: field.unit, help: field.help, is_common: field.is_common }, [
        ...path,
        place,
      ], [
        ...words.slice(0, -1),
        `${words.at(-1)}, ${end}`,
      ]);
    }
  } else if (field.kind !== "text" || field.names) {
    const [name, now] = [dotted(path), value ?? (field.key === "count" ? 1 : fallback(field, path))];
    const rank = OFTEN_ASKED.test(name) || (name === "postponed" && state.view.table.start)
      ? 0
      : path[2] === "units" && path[4] === "count" && isGiven(value)
      ? 0.5
      : path[0] === "rules"
      ? 9
      : (field.is_common ? 1 : 3) + Number(path.length > 5) + Number(!isGiven(value));
    const also = `${field.help ?? ""} ${path.join(" ").replaceAll("_", " ")}`;
    yield {
      name,
      path,
      field,
      title: words.join(" › "),
      about: isGiven(now) ? `now ${inWords(now, field)}` : "",
      alias: aliasOf(path),
      also,
      value: now,
      rank,
    };
  }
}

/** A flight is known by its aircraft and their type, whatever its title. */
function aliasOf(path) {
  const { table } = state.view;
  const built = path[2] === "units" && at(table, ["classes", at(table, [...path.slice(0, 4), "class"])]);
  if (built?.kind === "aircraft") return `aircraft planes ${built.title ?? ""} ${built.type ?? ""}`;
  return Object.hasOwn(ALIASES, path.at(-1)) ? ALIASES[path.at(-1)] : "";
}

/** @param {Figure} figure */
export function usualRange({ field, value }) {
  const spread = isTable(value) && Object.values(value)[0];
  const [, digits, unit] = String(spread ? spread[0] : value).match(/^(-?[\d,]*\.?\d+) ?([^(]*)/) ?? [];
  const now = Number(digits?.replaceAll(",", ""));
  if (field.key === "count") return [1, 2 * now + 2];
  if (field.key === "postponed") return [-60, 60];
  if (field.most <= 10) return [field.least ?? 0, field.most];
  if (!now || field.unit === "deg" || unit.startsWith(":")) return USUAL_RANGES[field.unit] ?? [now || 0, ""];
  const factors = ["kn", "tons", "ft/s"].includes(field.unit) ? [0.8, 1.2] : [0.5, 2];
  const ends = factors.map((
    factor,
  ) => (field.kind === "whole" ? Math.round(now * factor) : Number((now * factor).toPrecision(2))));
  return ends.sort((one, two) => one - two).map((end) => (unit ? `${end} ${unit.trim()}` : end));
}

/** @param {Figure} figure */
export const choicesFor = ({ field, path }) => choicesOf(field, path) ?? [];
