// The inputs of questions about a moment of a battle: what had happened by then, and the orders to give.

import { measures } from "../battle.js";
import { button, h, select } from "../dom.js";
import { textBox } from "../forms/controls.js";
import { form, summary } from "../forms/form.js";
import { fieldAt, sides } from "../forms/names.js";
import { entriesAt, isGiven, titleOf, withValue } from "../forms/paths.js";
import { inWords } from "../forms/typing.js";
import { searchBox } from "../search.js";
import { state } from "../state.js";

const TIME = /** @type {const} */ ({ kind: "number", unit: "min" });
const TIMING = ["at", "when", "delay"];

const removal = (title, onclick) => button("×", onclick, { class: "bare", "aria-label": `Remove ${title}` });
const unitsOf = (side) =>
  entriesAt(state.view.table, ["sides", side, "units"]).filter(([, unit]) => unit.present !== false);

/** Whoever can be given an order. */
function addressees() {
  return sides().flatMap(({ name: side, title }) => {
    const squadrons = entriesAt(state.view.table, ["sides", side, "squadrons"]);
    const named = [...squadrons, ...unitsOf(side)].map(([name, own]) => ({
      name: `${side}.${name}`,
      title: titleOf(name, own),
    }));
    return [{ name: side, title: `All of ${title}` }, ...named];
  });
}

const pathOf = (to) => ["sides", to.split(".")[0], "units", to, "orders", 0];
const ordersIn = (held) => addressees().filter(({ name }) => Object.hasOwn(held ?? {}, name));
const ordersMade = (held) => ordersIn(held).filter(({ name }) => Object.keys(held[name]).length);

/** @type {import("./inputs.js").Kind} */
export const orders = {
  form(held = {}, hold, input) {
    const order = ({ name, title }) => {
      const path = pathOf(name);
      const own = withValue(undefined, path, held[name]);
      const set = (within, value) => hold({ ...held, [name]: withValue(held[name], within.slice(path.length), value) });
      return h(
        "div.item.is-table",
        { key: name },
        h("div.row", {}, h("b.figure", {}, title), removal(title, () => hold(withValue(held, [name], null)))),
        form(path, { source: { own, table: own, mistakes: [], set }, without: TIMING }),
      );
    };
    const others = [
      { name: "", title: "Choose who is to get one…" },
      ...addressees().filter(({ name }) => !Object.hasOwn(held, name)),
    ];
    const menu = select(others, "", (name) => hold({ ...held, [name]: {} }), {
      id: `input-${input.key}`,
      class: "is-blank",
    });
    return h("div", {}, h("div", {}, ordersIn(held).map(order)), menu);
  },
  answer: (
    held,
  ) => (ordersMade(held).length
    ? Object.fromEntries(ordersMade(held).map(({ name }) => [name, held[name]]))
    : undefined),
  words: (held) =>
    ordersMade(held).map(({ name, title }) => `${title}: ${summary(fieldAt(pathOf(name)), pathOf(name), held[name])}`)
      .join("; "),
};

/** A single ship's fate needs no figure. Anything else that is measured needs a range. */
function happenings() {
  const ships = sides().flatMap(({ name: side }) => unitsOf(side).map(([name, own]) => ({ side, name, own })));
  const isShip = ({ side, name, own }) => !own.count && measures().some((one) => one.name === `${side}.${name}.lost`);
  const fates = ships.filter(isShip).flatMap(({ side, name, own }) =>
    ["crippled", "lost"].map((fate) => ({
      name: `${side}.${name}.${fate}`,
      title: `${titleOf(name, own)} was ${fate}`,
      also: "sunk",
      isFate: true,
    }))
  );
  return [
    ...fates,
    ...measures().filter(({ name }) => name.includes(".") && !fates.some((fate) => fate.name === name)),
  ];
}

/** @type {import("./inputs.js").Kind} */
export const conditions = {
  form(held = [], hold, input) {
    const row = (own, place) => {
      const box = (key, label, field = { kind: "number" }) =>
        textBox(field, own[key], undefined, (value) => hold(held.with(place, { ...own, [key]: value })), {
          "aria-label": label,
        });
      return h(
        "div.item.is-table",
        {},
        h("div.row", {}, h("b.figure", {}, own.title), removal(own.title, () => hold(held.toSpliced(place, 1)))),
        h(
          "div.row.range",
          {},
          !own.isFate && ["at least", box("low", "At least"), "at most", box("high", "At most")],
          "by",
          box("at", "By", TIME),
        ),
      );
    };
    const onPick = (item) => hold([...held, { ...item, at: 30 }]);
    const placeholder = "Find a ship that was crippled or lost, or hits that were taken…";
    return h(
      "div",
      {},
      h("div", {}, held.map(row)),
      searchBox({ id: `input-${input.key}`, label: input.label, placeholder, items: happenings, onPick }),
    );
  },
  answer: (held) =>
    held?.length
      ? held.map(({ name, at, isFate, low, high }) => ({
        at: at ?? "",
        metric: name,
        value: isFate ? 1 : [low ?? 0, high ?? 1e9],
      }))
      : undefined,
  words: (held = []) =>
    held.map(({ title, at, low, high }) =>
      [title, isGiven(low) && `at least ${low}`, isGiven(high) && `at most ${high}`, `by ${inWords(at, TIME)}`].filter(
        Boolean,
      ).join(" ")
    ).join("; "),
};
