// Between what is typed in a field and what the file holds. Units are left as text, for the loader to read.

import { grouped } from "../../../report/playback/chart/measures.js";
import { isGiven, isTable } from "./paths.js";

const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})?(\.\d+)?$/;
const SPREADS = {
  triangular: {
    pattern: /^(.+?) to (.+?),? likeliest (.+)$/,
    order: [0, 2, 1],
    words: (low, mode, high) => `${low} to ${high}, likeliest ${mode}`,
  },
  uniform: { pattern: /^(.+?)(?: to |\.\.)(.+)$/, order: [0, 1], words: (low, high) => `${low} to ${high}` },
  normal: {
    pattern: /^(.+?)(?:±|\+\/?-|,? give or take )(.+)$/,
    order: [0, 1],
    words: (mean, deviation) => `${mean} ± ${deviation}`,
  },
};

/** A bare number is written as one. "0138" stays text, since it may be a time. */
function figureIn(typed) {
  const text = typed.trim();
  return /\d/.test(text) && PLAIN_NUMBER.test(text) ? Number(text) : text;
}

/** In "4 to 6 nm" both are miles. */
export function sharingUnit(texts) {
  const figures = texts.map((text) => figureIn(String(text)));
  const unit = figures.map((own) => String(own).match(/^-?[\d.,]+ ?([\p{L}%][\p{L}/ ]*)$/u)?.[1]).findLast(Boolean);
  return figures.map((own) => (unit && /^-?[\d.,]+$/.test(String(own)) ? `${own} ${unit}` : own));
}

/**
 * Null for a blank, which removes the key.
 * @param {import("../types.d.ts").Field} field
 */
export function valueIn(typed, field) {
  const text = typed.trim();
  if (!text || field.kind === "text") return text || null;
  if (/^[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  if (field.kind === "formula") return { true: true, false: false }[text] ?? figureIn(text);
  for (const [shape, { pattern, order }] of field.is_uncertain ? Object.entries(SPREADS) : []) {
    const figures = text.match(pattern)?.slice(1);
    if (figures) return { [shape]: order.map((place) => sharingUnit(figures)[place]) };
  }
  return figureIn(text);
}

export function textOf(value) {
  if (!isGiven(value)) return "";
  const [shape, figures] = (isTable(value) && Object.entries(value)[0]) || [];
  if (Object.hasOwn(SPREADS, shape) && Array.isArray(figures)) return SPREADS[shape].words(...figures);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export const unitName = (unit) => ({ deg: "°", rpm: "a min" })[unit] ?? unit;

/** Whether it still needs its field's unit after it. */
export const isBare = (text) => !/[\p{L}%:'"°]/u.test(text.replace(/ to |likeliest/g, ""));

/**
 * A value for reading.
 * @param {import("../types.d.ts").Field} field
 */
export function inWords(value, field) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  const choice = field.choices?.find(({ name }) => name === value);
  if (choice) return choice.title.length > 1 ? choice.title.toLowerCase() : choice.title;
  if (field.kind === "pair" && Array.isArray(value)) {
    return value.map((own) => inWords(own, { ...field, kind: "number" })).join(
      field.ends[0] === "start" ? " to " : ", ",
    );
  }
  const text = typeof value === "number" && field.unit ? grouped(value) : textOf(value);
  return field.unit && isBare(text) ? `${text}${field.unit === "deg" ? "" : " "}${unitName(field.unit)}` : text;
}
