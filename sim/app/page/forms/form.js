// Forms, made from the schema. A mistake is shown at the deepest field on its path.

import { set } from "../battle.js";
import { button, h, select } from "../dom.js";
import { searchBox } from "../search.js";
import { draft, state } from "../state.js";
import { choicesOf, control } from "./controls.js";
import { choicesNamed, coverable, entryTitle, fieldAt, suits } from "./names.js";
import { at, capital, dotted, freeName, isGiven, isSame, isTable, startsWith } from "./paths.js";
import { inWords } from "./typing.js";

/** @typedef {import("../types.d.ts").Field} Field */
/** @typedef {import("../types.d.ts").Source} Source */

const MOST_UNFOLDED = 60; // Any more are searched.
const BLANKS = { group: {}, named: {}, list: [], pair: [0, 0], text: "" };

/** @returns {Source} */
const theFile = () => ({ ...state.view, set });

export const idOf = (path) => `field-${dotted(path)}`;
const isAtFault = (path, source) => source.mistakes.some((own) => startsWith(own.path, path));
const foldOf = (path) => `open ${dotted(path)}`;

function problems(path, source, isWhole = false) {
  const here = source.mistakes.filter((own) => (isWhole ? startsWith(own.path, path) : isSame(own.path, path)));
  return here.length > 0 &&
    h("p.problem", { role: "alert", id: `${idOf(path)}-problem` }, here.map(({ problem }) => `${capital(problem)}. `));
}

/**
 * The fields of the table at `path`: the common ones and those that are given, and the rest on request.
 * @param {import("../types.d.ts").Path} path
 * @param {{ source?: Source, only?: string[], without?: string[], form?: string }} [options]
 */
export function form(path, { source = theFile(), only, without = [], form: name = fieldAt(path).form } = {}) {
  const all = state.library.forms[name].filter(({ key }) => !without.includes(key));
  const fields = only ? only.map((key) => all.find((own) => own.key === key)) : all;
  const holder = path[0] === "rules" ? source.own : source.table;
  const matters = ({ key }) => at(holder, [...path, key]) !== undefined || isAtFault([...path, key], source);
  const isFirst = (field) => Boolean(only) || matters(field) || (field.is_common && suits(field, path));
  const rest = fields.filter((field) => !isFirst(field) && suits(field, path));
  const fold = `more ${dotted(path)}`;
  const isShown = (field) =>
    isFirst(field) || ((state.drafts[fold] || state.drafts[foldOf([...path, field.key])]) && rest.includes(field));
  const finder = () =>
    searchBox({
      id: idOf([...path, "*"]),
      label: "Find a key",
      placeholder: `Search all ${rest.length}…`,
      items: () => rest.map(({ key, label, help }) => ({ key, title: label, about: help })),
      onPick: ({ key }) => draft(foldOf([...path, key]), true),
    });
  const toggle = button(
    state.drafts[fold] ? "Fewer" : `More (${rest.length})`,
    () => draft(fold, !state.drafts[fold]),
    {
      class: "more",
      title: rest.slice(0, 30).map(({ label }) => label).join(", "),
    },
  );
  const rows = fields.map((field) => isShown(field) && row(field, [...path, field.key], source));
  return h(
    "div.form",
    { key: `${dotted(path)} ${only} ${state.refusals}` },
    path.length > 0 && problems(path, source),
    rows,
    rest.length > MOST_UNFOLDED ? finder() : rest.length > 0 && toggle,
  );
}

/** A file may give a list or a table in short, as `mounts = 4` does. */
function isNested(field, value) {
  const isInShort = isGiven(value) && (field.kind === "list" ? !Array.isArray(value) : !isTable(value));
  return ["group", "list", "named"].includes(field.kind) && !isInShort;
}

/** @param {Field} field */
function row(field, path, source) {
  if (isNested(field, at(source.table, path))) {
    const help = field.help && h("p.help", {}, field.help);
    return h("fieldset", { id: idOf(path) }, h("legend", {}, field.label), help, nested(field, path, source));
  }
  const [id, problem] = [idOf(path), problems(path, source, true)];
  const props = { id, "aria-invalid": Boolean(problem), "aria-describedby": `${id}-${problem ? "problem" : "help"}` };
  const help = [field.help, field.is_uncertain && "If unsure, type a range, such as 5 to 10."].filter(Boolean).join(
    " ",
  );
  return h(
    "div.field",
    { class: (field.kind === "pair" || ["start", "source"].includes(field.key)) && "is-wide" },
    h("label", { for: id }, field.label),
    control(field, path, source, props),
    problem,
    h("p.help", { id: `${id}-help` }, help),
  );
}

function nested(field, path, source) {
  if (field.kind === "group") return form(path, { source, form: field.form });
  const items = at(source.table, path) ?? BLANKS[field.kind];
  const keys = field.kind === "list" ? [...items.keys()] : Object.keys(items);
  return h(
    "div.items",
    {},
    problems(path, source),
    h("div", {}, keys.map((key) => item(field, [...path, key], source))),
    adder(field, path, items, source),
  );
}

function item(holder, path, source) {
  const [value, key, isListed] = [at(source.table, path), path.at(-1), holder.kind === "list"];
  const field = { ...holder.item, names: isListed ? holder.names : undefined, is_required: true };
  const title = isListed ? `${capital(holder.noun)} ${key + 1}` : entryTitle(holder, path, value);
  const canGo = isListed || at(source.own, path) !== undefined;
  const remove = canGo &&
    button("×", () => source.set(path, null), { class: "bare", "aria-label": `Remove ${title}`, title: "Remove" });
  if (!isNested(field, value)) {
    const own = control(field, path, source, { id: idOf(path), "aria-label": title });
    return h(
      "div.item",
      {},
      h("div.row", {}, !isListed && h("span", {}, title), own, remove),
      problems(path, source, true),
    );
  }
  const isOpen = Boolean(state.drafts[foldOf(path)]) || isAtFault(path, source);
  const head = button(
    [h("b", {}, title), !isOpen && h("small", {}, summary(field, path, value))],
    () => draft(foldOf(path), !isOpen),
    {
      class: "fold",
      "aria-expanded": isOpen,
    },
  );
  // Once opened for a mistake, it must not shut in the user's face when that is mended.
  if (isOpen) state.drafts[foldOf(path)] = true;
  return h(
    "div.item.is-table",
    { id: idOf(path) },
    h("div.row", {}, head, remove),
    isOpen && nested(field, path, source),
  );
}

/** A table's values, in one line. */
export function summary(field, path, table) {
  const fields = field.kind === "group" ? state.library.forms[field.form] : [];
  const told = fields.filter(({ key }) =>
    isGiven(table?.[key]) && !["title", "source", "sources", "covers"].includes(key)
  ).map(
    (own) => {
      const [value, within] = [table[own.key], [...path, own.key]];
      if (own.kind === "group" && isTable(value)) return value.title ?? summary(own, within, value);
      if (isNested(own, value)) return `${own.label.toLowerCase()} (${Object.keys(value).length})`;
      if (own.names === "record" && state.view.records[path[1]]) return state.view.records[path[1]];
      const choice = own.names && choicesOf(own, within)?.find(({ name }) => name === value);
      if (own.names === "record" && choice) return choice.title;
      return `${own.label.toLowerCase()} ${
        choice?.title ?? inWords(value, own.names === "record" ? { kind: "pair", ends: ["start"] } : own)
      }`;
    },
  );
  return told.filter(Boolean).join("; ");
}

function adder(field, path, items, source) {
  const blank = BLANKS[field.item.kind] ?? 0;
  const add = (key, value = blank) => {
    state.drafts[foldOf([...path, key])] = true;
    source.set([...path, key], value);
  };
  const words = `Add ${field.noun === "entry" ? `to ${field.label?.toLowerCase() ?? "these"}` : field.noun}`;
  const choices = field.kind === "list"
    ? choicesOf({ ...field.item, names: field.names }, path)
    : choicesNamed(field.names, path);
  const choose = (name) => (field.kind === "list" ? add(items.length, name) : add(name));
  const unused = choices?.filter(({ name }) => !Object.hasOwn(items, name));
  if (field.names === "measure") {
    return searchBox({
      id: idOf(path),
      label: words,
      placeholder: "Add a figure from the record…",
      items: () => unused,
      onPick: ({ name }) => choose(name),
    });
  }
  if (choices) {
    return select([{ name: "", title: `${words}…` }, ...unused], "", choose, {
      class: "is-blank",
      "aria-label": words,
    });
  }
  if (field.kind === "list") {
    return button(
      words,
      () => add(items.length, field.item.kind === "pair" ? items.at(-1) : field.key === "orders" ? { at: 0 } : blank),
      { class: "add" },
    );
  }
  if (field.key === "sources") {
    // What the user has typed into a class is what her book is a source for.
    const covers = path[0] === "classes"
      ? coverable(path).map(({ name }) => name).filter((key) =>
        !key.includes(".") && key !== "points" && at(source.own, [...path.slice(0, -1), key])
      )
      : [];
    return button("Add a source", () => add(freeName("book", Object.keys(items)), { covers, grade: "B" }), {
      class: "add",
    });
  }
  const onchange = ({ target }) => {
    if (target.value.trim()) add(freeName(target.value, Object.keys(items)));
    target.value = "";
  };
  return h("input.add", { placeholder: `${words}: type its name`, "aria-label": words, onchange });
}
