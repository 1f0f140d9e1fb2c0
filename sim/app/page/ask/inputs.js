// The kinds of input that a question may declare.
//
// Each has a `form` for what has been `held` so far, the `answer` that goes into the study file, and perhaps `words`
// for the list of answers. An answer that is undefined is left out.

import { measures, send } from "../battle.js";
import { button, h, select } from "../dom.js";
import { control, textBox } from "../forms/controls.js";
import { classes, entryTitle, fieldAt, sides } from "../forms/names.js";
import { dotted, entriesAt, isGiven, titleOf, withValue } from "../forms/paths.js";
import { inWords, sharingUnit } from "../forms/typing.js";
import { addWhatIf } from "../header.js";
import { searchBox } from "../search.js";
import { notify, state } from "../state.js";
import { choicesFor, figures, isNumber, usualRange } from "./figures.js";
import { conditions, orders } from "./moments.js";

/**
 * @typedef {object} Kind
 * @property {(held: any, hold: (value: any, others?: object) => void, input: import("../types.d.ts").Input) => any} form
 * @property {(held: any, input: import("../types.d.ts").Input) => any} answer
 * @property {(held: any, input?: import("../types.d.ts").Input) => string} [words]
 * @property {(held: any) => string | undefined} [gap] The title of a row that was begun and left blank.
 */

const idOf = ({ key }) => `input-${key}`;
const some = (table) => (Object.keys(table).length ? table : undefined);
const titled = (choices, name) => choices.find((own) => own.name === name)?.title ?? name;

/** The rows whose figures the battle still has. */
const rowsOf = (held = []) =>
  held.map((row) => ({ ...row, figure: figures().find(({ name }) => name === row.name) })).filter(({ figure }) =>
    figure
  );

/** A list of figures, each with a form of its own, and a box that finds one more. */
function figureList({ accepts, first, body, most = Infinity }) {
  return (held = [], hold, input) => {
    const change = (name, parts) => hold(held.map((row) => (row.name === name ? { ...row, ...parts } : row)));
    const row = (own) =>
      h(
        "div.item.is-table",
        { key: own.name, id: `${idOf(input)}-${own.name}` },
        h(
          "div.row",
          {},
          h("span.figure", {}, h("b", {}, own.figure.title), h("small", {}, own.figure.about)),
          button("×", () => hold(held.filter(({ name }) => name !== own.name)), {
            class: "bare",
            "aria-label": `Remove ${own.figure.title}`,
          }),
        ),
        body(own, (parts) => change(own.name, parts)),
      );
    const finder = searchBox({
      id: idOf(input),
      label: input.label,
      placeholder: "Find a figure: visibility, a ship's speed, her armour…",
      items: () => figures().filter((figure) => accepts(figure) && !held.some(({ name }) => name === figure.name)),
      onPick(figure) {
        hold([...held, { name: figure.name, ...first(figure) }]);
        // Its value is what the user types next.
        queueMicrotask(() => {
          const field = document.getElementById(`${idOf(input)}-${figure.name}`)?.querySelector("input, select");
          /** @type {HTMLElement} */ (field)?.focus();
          if (field instanceof HTMLInputElement) field.select();
        });
      },
    });
    return h("div", {}, h("div", {}, rowsOf(held).map(row)), rowsOf(held).length < most && finder);
  };
}

function rangeBody({ figure, ends, chosen }, change) {
  if (!isNumber(figure)) return ticks(choicesFor(figure), chosen, (names) => change({ chosen: names }));
  const box = (place) =>
    textBox(
      { kind: "number", unit: figure.field.unit },
      ends[place],
      undefined,
      (value) => change({ ends: ends.with(place, value ?? "") }),
      { "aria-label": ["From", "To"][place] },
    );
  return h("div.row.range", {}, "from", box(0), "to", box(1));
}

function ticks(choices, chosen, onChange) {
  const toggle = (name) => onChange(chosen.includes(name) ? chosen.filter((own) => own !== name) : [...chosen, name]);
  return h(
    "div.ticks",
    {},
    choices.map(({ name, title }) =>
      h(
        "label",
        {},
        h("input", { type: "checkbox", checked: chosen.includes(name), onchange: () => toggle(name) }),
        title,
      )
    ),
  );
}

const firstRange = (
  figure,
) => (isNumber(figure)
  ? { ends: usualRange(figure) }
  : { chosen: choicesFor(figure).slice(0, 4).map(({ name }) => name) });
const valuesOf = (
  { figure, ends, chosen },
) => (ends ? sharingUnit(ends) : chosen.map((name) => (figure.field.kind === "flag" ? name === "true" : name)));
const factorOf = (row) => (row.ends ? { low: valuesOf(row)[0], high: valuesOf(row)[1] } : { values: valuesOf(row) });
const byName = (held, make) => some(Object.fromEntries(rowsOf(held).map((row) => [row.name, make(row)])));

/** @returns {Kind} */
const ranges = (accepts, answer, most = Infinity) => ({
  form: figureList({ accepts, first: firstRange, body: rangeBody, most }),
  answer,
  gap: (held) => rowsOf(held).find(({ ends, chosen }) => (ends ? ends.includes("") : !chosen.length))?.figure.title,
  words: (held) =>
    rowsOf(held).map((row) =>
      `${row.figure.title}: ${
        valuesOf(row).map((own) => inWords(own, row.figure.field)).join(row.ends ? " to " : " or ")
      }`
    ).join("; "),
});

const changeList = figureList({
  accepts: () => true,
  first: ({ field, value }) => ({ value: field.kind === "flag" ? !value : undefined }),
  body({ figure: { field, path }, value }, change) {
    const own = withValue(undefined, path.map(String), value);
    const source = { own, table: own, mistakes: [], set: (_, typed) => change({ value: typed ?? undefined }) };
    return h(
      "div.row.range",
      {},
      "becomes",
      control({ ...field, default: undefined }, path, source, { "aria-label": "Becomes", placeholder: "" }),
    );
  },
});

const changesMade = (held) => rowsOf(held).filter(({ value }) => isGiven(value));

function whatIfSaver(held, hold) {
  const save = ({ target }) => {
    const name = target.parentElement.querySelector("input");
    const title = name.value.trim() || name.placeholder;
    const variant = addWhatIf(title);
    send({ variant, actions: changesMade(held).map(({ figure, value }) => ({ do: "set", path: figure.path, value })) });
    hold([], { variant: [variant] });
    notify(`“${title}” is now one of the battle's what-ifs.`);
  };
  return h(
    "div.row",
    {},
    h("input", { "aria-label": "Name of the what-if", placeholder: KINDS.changes.words(held) }),
    button("Save as a what-if", save),
  );
}

const whatIfsIn = (held) => (held ?? [state.view.variant]).filter((name) => Object.hasOwn(state.view.variants, name));
const ownClasses = () =>
  entriesAt(state.view.table, ["classes"]).map(([name, built]) => ({ name, title: titleOf(name, built) }));

/** @type {Kind} */
const typed = {
  form: (held, hold, input) => textBox({ kind: "number" }, held, input.default, hold, { id: idOf(input) }),
  answer: (
    held,
    input,
  ) => (typeof held === "string" && /^[\d,]+$/.test(held) ? Number(held.replaceAll(",", "")) : held ?? input.default),
};

/** @type {Record<string, Kind>} */
export const KINDS = {
  number: typed,
  time: { ...typed, words: (held) => (isGiven(held) ? `at ${inWords(held, { kind: "number", unit: "min" })}` : "") },
  orders,
  conditions,
  share: {
    ...typed,
    answer: (held) => (String(held).endsWith("%") || held > 1 ? parseFloat(held) / 100 : held ?? undefined),
  },
  flag: {
    form: (held, hold, input) =>
      h("input", { type: "checkbox", id: idOf(input), checked: Boolean(held), onchange: () => hold(!held) }),
    answer: (held) => held || undefined,
  },
  side: {
    form: (held, hold, input) =>
      select(
        [...(input.may_be_blank ? [{ name: "", title: "—" }] : []), ...sides()],
        KINDS.side.answer(held, input) ?? "",
        hold,
        { id: idOf(input) },
      ),
    answer: (held, input) =>
      sides().find(({ name }) => name === held)?.name ?? (input.may_be_blank ? undefined : sides()[0].name),
    words: (held, input) => (input.may_be_blank ? "" : `for ${titled(sides(), KINDS.side.answer(held, input))}`),
  },
  measure: {
    form: (held, hold, input) =>
      held
        ? h(
          "div.item.is-table.row",
          {},
          h("b.figure", {}, titled(measures(), held)),
          button("×", () => hold(undefined), { class: "bare", "aria-label": "Judge by who wins" }),
        )
        : searchBox({
          id: idOf(input),
          label: input.label,
          placeholder: "Who wins. Or find another measure: ships lost, hits…",
          items: measures,
          onPick: ({ name }) => hold(name),
        }),
    answer: (held) => held ?? undefined,
    words: (held) => (held ? `judged by: ${titled(measures(), held)}` : ""),
  },
  "what-ifs": {
    form(held, hold) {
      const choices = Object.entries(state.view.variants).map(([name, title]) => ({ name, title }));
      return choices.length ? ticks(choices, whatIfsIn(held), hold) : h("p.faint", {}, "It has none yet.");
    },
    answer: whatIfsIn,
    words: (held) => whatIfsIn(held).map((name) => state.view.variants[name]).join("; "),
  },
  changes: {
    form: (held, hold, input) =>
      h(
        "div",
        {},
        changeList(held, hold, input),
        !input.rare && changesMade(held).length > 0 && whatIfSaver(held, hold),
      ),
    answer: (held) => byName(changesMade(held), ({ value }) => value),
    gap: (held) => rowsOf(held).find(({ value }) => !isGiven(value))?.figure.title,
    words: (held) =>
      changesMade(held).map(({ figure, value }) => `${figure.title}: ${inWords(value, figure.field)}`).join("; "),
  },
  range: ranges(isNumber, (held) => rowsOf(held).map((row) => ({ path: row.name, ...factorOf(row) }))[0], 1),
  factors: ranges(() => true, (held) => byName(held, factorOf)),
  unknowns: ranges(isNumber, (held) => byName(held, (row) => ({ uniform: valuesOf(row) }))),
  options: ranges(
    ({ path }) => path[0] === "sides",
    (held) =>
      rowsOf(held).reduce(
        (all, row) => withValue(all, [row.figure.path[1], dotted(row.figure.path.slice(2))], valuesOf(row)),
        undefined,
      ),
  ),
  records: {
    form(held = [], hold) {
      const title = (name) => entryTitle(fieldAt(["history"]), ["history", name]);
      return ticks(
        entriesAt(state.view.table, ["history"]).map(([name]) => ({ name, title: title(name) })),
        held,
        hold,
      );
    },
    answer: (held) => (held?.length ? held : undefined),
  },
  inference: {
    form(held, hold, input) {
      const found = state.studies.filter((own) => own.question === "infer" && own.state === "done");
      const choices = found.map(({ name, title, summary }) => ({ name, title: `${title}: ${summary}` }));
      return select([{ name: "", title: "None" }, ...choices], held ?? "", hold, { id: idOf(input) });
    },
    answer: (held) => (held ? `../${held}/results` : undefined),
  },
  classes: {
    form(held, hold, input) {
      const chosen = KINDS.classes.answer(held, input);
      const offered = classes().filter(({ name }) =>
        chosen.includes(name) || ownClasses().some((own) => own.name === name)
      );
      const items = () => state.library.classes.filter(({ name }) => !chosen.includes(name));
      const finder = searchBox({
        id: idOf(input),
        label: input.label,
        placeholder: "Add a class from the catalogue…",
        items,
        onPick: ({ name }) => hold([...chosen, name]),
      });
      return h("div", {}, ticks(offered, chosen, hold), finder);
    },
    answer: (held) => held ?? ownClasses().map(({ name }) => name),
  },
};
