// Paths into a battle's table, and names.

/** @typedef {import("../types.d.ts").Path} Path */

export const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const isGiven = (value) => value !== undefined && value !== null;

/** @param {Path} path */
export const at = (table, path) =>
  path.reduce(
    (node, key) => (typeof node === "object" && node && Object.hasOwn(node, key) ? node[key] ?? undefined : undefined),
    table,
  );

/**
 * The tables within a table, whatever a faulty file has in their place.
 * @returns {[string, import("../types.d.ts").Table][]}
 */
export const entriesAt = (table, path) =>
  Object.entries(isTable(at(table, path)) ? at(table, path) : {}).filter(([, own]) => isTable(own));

export const startsWith = (path, start) => start.every((key, place) => String(path[place]) === String(key));
export const isSame = (one, other) => one?.length === other?.length && startsWith(one, other);

/** As a study file has it. */
export const dotted = (path) => path.map((key) => (String(key).includes(".") ? `"${key}"` : key)).join(".");

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const titleOf = (name, table) => String(table?.title || String(name).split(/[-_]/).map(capital).join(" "));

export function freeName(title, taken) {
  const stem = title.toLowerCase().replaceAll("'", "").match(/[\p{L}\p{N}_]+/gu)?.join("-").slice(0, 40) ?? "unnamed";
  let name = stem;
  for (let number = 2; taken.includes(name); number += 1) name = `${stem}-${number}`;
  return name;
}

/** A copy with one key set, or with it removed. */
export function withValue(node, path, value) {
  const [key, ...rest] = path;
  const copy = node === undefined ? (typeof key === "number" ? [] : {}) : structuredClone(node);
  const inner = rest.length ? withValue(copy[key], rest, value) : value;
  if (isGiven(inner) && !(rest.length && isTable(inner) && !Object.keys(inner).length)) copy[key] = inner;
  else if (Array.isArray(copy)) copy.splice(key, 1);
  else delete copy[key];
  return copy;
}
