// The figures of the battle's classes, one class at a time.

import { set } from "../battle.js";
import { button, h, select } from "../dom.js";
import { form } from "../forms/form.js";
import { at, entriesAt, titleOf } from "../forms/paths.js";
import { go, state } from "../state.js";

export function classesPanel() {
  const { table, own } = state.view;
  const classes = entriesAt(table, ["classes"]).map(([name, built]) => ({ name, title: titleOf(name, built) }));
  const name = (classes.find((one) => one.name === state.route.class) ?? classes[0])?.name;
  if (!name) return h("p.faint", {}, "Add a ship, and her class's figures will be here.");
  const isBundled = state.library.classes.some((one) => one.name === name);
  const isUsed = entriesAt(table, ["sides"]).some(([side]) =>
    entriesAt(table, ["sides", side, "units"]).some(([, unit]) => unit.class === name)
  );
  const clear = at(own, ["classes", name]) && (isBundled || !isUsed) &&
    button(isBundled ? "Reset" : "Remove", () => set(["classes", name], null), {
      title: "Drop what this battle gives for the class",
    });
  return [
    h(
      "div.row.heading",
      {},
      select(classes, name, (one) => go({ class: one }, { inPlace: true }), { "aria-label": "Class" }),
      clear,
    ),
    h(
      "p.help",
      {},
      isBundled
        ? "The faint figures are the catalogue's. Type over one to change it for this battle."
        : "Type the figures as your book prints them, units and all.",
    ),
    form(["classes", name]),
  ];
}
