// The control for one value. What the file itself gives is in ink, and what it inherits is faint.

import { edit } from "../battle.js";
import { h, select } from "../dom.js";
import { state } from "../state.js";
import { choicesNamed, fallback } from "./names.js";
import { at, capital, isGiven, isTable } from "./paths.js";
import { inWords, isBare, sharingUnit, textOf, unitName, valueIn } from "./typing.js";

/** @typedef {import("../types.d.ts").Field} Field */
/** @typedef {import("../types.d.ts").Source} Source */

const YES_OR_NO = [{ name: "true", title: "Yes" }, { name: "false", title: "No" }];

/** @param {Field} field */
export const choicesOf = (
  field,
  path,
) => (field.kind === "flag" ? YES_OR_NO : field.choices ?? choicesNamed(field.names, path));

/**
 * @param {Field} field
 * @param {Source} source
 */
export function control(field, path, source, props = {}) {
  const [own, whole] = [at(source.own, path), at(source.table, path)];
  const usual = own === undefined ? whole ?? fallback(field, path) : fallback(field, path);
  const [choices, enter] = [choicesOf(field, path), (value) => source.set(path, value)];
  if (choices) return menu(field, choices, own, usual, enter, props);
  if (field.names === "record") return recordBox(path[1], own ?? whole, enter, props);
  if (path.length === 1 && field.key === "start") return momentBox(own ?? whole, enter, props);
  const value = own ?? whole;
  if (field.kind !== "pair" || !(value === undefined || typeof value === "object")) {
    return textBox(field, own, usual, enter, props);
  }
  return pair(field, path, source, props);
}

export function textBox(field, value, usual, enter, props = {}) {
  const [text, placeholder] = [textOf(value), textOf(usual)];
  const onchange = ({ target }) => enter(valueIn(target.value, field));
  const unit = field.unit && isBare(text || placeholder) && h("span.unit", {}, unitName(field.unit));
  return h(
    "span.box",
    {},
    h("input", { value: text, placeholder, onchange, autocomplete: "off", spellcheck: "false", ...props }),
    unit,
  );
}

function menu(field, choices, own, usual, enter, props) {
  const titled = (value) => choices.find(({ name }) => name === String(value))?.title ?? capital(inWords(value, field));
  const blank = {
    name: "",
    title: isGiven(usual) ? titled(usual) + (isGiven(own) ? " (as usual)" : "") : field.is_required ? "Choose…" : "—",
  };
  const stray = isGiven(own) && !choices.some(({ name }) => name === String(own))
    ? [{ name: textOf(own), title: textOf(own) }]
    : [];
  const choose = (name) => enter(name === "" ? null : field.kind === "flag" ? name === "true" : name);
  return select([blank, ...stray, ...choices], textOf(own), choose, { class: !isGiven(own) && "is-blank", ...props });
}

/** A position that the file gives by latitude and longitude is shown so. */
function pair(field, path, source, props) {
  const [whole, isOwn] = [at(source.table, path), at(source.own, path) !== undefined];
  const ends = isTable(whole) ? [["lat", "latitude"], ["lon", "longitude"]] : [...field.ends.entries()];
  const one = { kind: "number", unit: isTable(whole) ? "deg" : field.unit, is_uncertain: field.key === "position" };
  const enter = (key, value) => {
    if (value === null) return source.set(path, null);
    return whole ? source.set([...path, key], value) : source.set(path, ends.map(([end]) => (end === key ? value : 0)));
  };
  return h(
    "span.pair",
    {},
    ends.map(([key, end], place) => {
      const own = {
        ...props,
        id: place ? undefined : props.id,
        "aria-label": `${props["aria-label"] ?? field.label}, ${end}`,
      };
      return h(
        "span",
        {},
        textBox(one, isOwn ? whole?.[key] : undefined, whole?.[key], (value) => enter(key, value), own),
        h("small", {}, end),
      );
    }),
  );
}

/** The file holds a time in seconds. */
function recordBox(metric, value, enter, props) {
  const figures = Array.isArray(value) ? value.join(" to ") : value;
  const isTime = metric.endsWith("_s") && state.view.chart?.ground.is_mapped;
  const record = (text) =>
    text === null ? enter(null) : edit({ do: "record", metric, figures: sharingUnit(text.split(/ to |–/)) });
  return textBox({ kind: "text" }, (isTime && state.view.records[metric]) || figures, undefined, record, props);
}

function momentBox(value, enter, props) {
  const signed = (text) =>
    text.trim().replace(
      /^([+-]?)(\d\d?)(?::?(\d\d))?$/,
      (_, sign, hours, minutes = "00") => `${sign || "+"}${hours.padStart(2, "0")}:${minutes}`,
    );
  // A book gives local time. Taken as Greenwich's, it would put the sun in the wrong place.
  const usual = signed(String(value ? 0 : Math.round((state.view.chart?.longitude ?? 0) / 15)));
  const [, local = "", offset = usual] = String(value ?? "").match(/^(.{10}.\d\d:\d\d)[\d:.]*(.+)?$/) ?? [];
  const submit = ({ target }) => {
    const [date, zone] = target.closest(".moment").querySelectorAll("input");
    const ahead = signed(zone.value) || offset;
    // A date that is half typed has no value, and must not remove the old one.
    if (date.validity.badInput || (date.value === local.replace(" ", "T") && (!local || ahead === offset))) return;
    enter(date.value ? `${date.value}:00${ahead}` : null);
  };
  // A browser reports each figure of a year as it is typed, so a change alone does not enter the date.
  const entering = {
    onblur: submit,
    onkeydown: (event) => {
      if (event.key === "Enter") submit(event);
    },
  };
  const zone = { value: offset, "aria-label": "Hours ahead of Greenwich", onchange: submit };
  return h(
    "span.pair.moment",
    {},
    h(
      "span",
      {},
      h("input", { type: "datetime-local", value: local.replace(" ", "T"), ...entering, ...props }),
      h("small", {}, "by the local clock"),
    ),
    h("span", {}, h("input", zone), h("small", {}, "from Greenwich")),
  );
}
