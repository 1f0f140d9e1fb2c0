// The bar along the top: the battle, its what-ifs, the four screens, and undo.

import { isActive } from "./ask/answers.js";
import { send } from "./battle.js";
import { button, h, select } from "./dom.js";
import { freeName } from "./forms/paths.js";
import { addressOf, draft, go, state } from "./state.js";

const TABS = { "": "Set up", ask: "Ask", watch: "Watch", answers: "Answers" };
const NEW = "+";

export function header() {
  const { view, route } = state;
  const home = h("a.brand", { href: "#", title: "All battles" }, "Weathergage");
  if (!route.battle || view?.battle !== route.battle) {
    return h("header", {}, home, h("span.faint", {}, "The chart room"));
  }
  const saved = state.pending.length
    ? "Saving…"
    : view.is_own
    ? `Saved in ${view.battle}`
    : "An edit makes your own file";
  return h(
    "header",
    {},
    home,
    h("div.battle-name", {}, h("h1", {}, titleOf(view)), h("small", {}, saved)),
    whatIfs(),
    h("nav", { "aria-label": "Screens" }, Object.entries(TABS).map(tab)),
    button("Undo", () => send({ step: "undo" }), { disabled: !view.can_undo, title: "Ctrl+Z" }),
    button("Redo", () => send({ step: "redo" }), { disabled: !view.can_redo, title: "Ctrl+Shift+Z" }),
  );
}

const titleOf = (view) => String(view.table.title || "Untitled");

function tab([name, words]) {
  const props = {
    href: addressOf({ ...state.route, tab: name }),
    "aria-current": (state.route.tab ?? "") === name && "page",
  };
  return h(
    "a",
    props,
    words,
    name === "answers" && state.studies.some(isActive) && h("i.busy", { title: "A study is running" }),
  );
}

function whatIfs() {
  if (state.drafts.isNaming) return whatIfNamer();
  const named = Object.entries(state.view.variants).map(([name, title]) => ({ name, title: `What if: ${title}` }));
  const choices = [{ name: "", title: "The battle as it stands" }, ...named, { name: NEW, title: "New what-if…" }];
  const choose = (name) => {
    if (name !== NEW) return go({ variant: name });
    draft("isNaming", true);
    queueMicrotask(() => document.getElementById("what-if-name").focus());
  };
  const props = { class: state.view.variant ? "what-ifs is-on" : "what-ifs", "aria-label": "What-if" };
  return select(choices, state.route.variant ?? "", choose, props);
}

function whatIfNamer() {
  const onsubmit = (event) => {
    event.preventDefault();
    draft("isNaming", false);
    go({ variant: addWhatIf(event.target.elements[0].value), tab: "" });
  };
  const props = { id: "what-if-name", required: true, placeholder: "What if…", "aria-label": "Name of the what-if" };
  return h(
    "form.what-ifs.row",
    { onsubmit },
    h("input", props),
    h("button.primary", {}, "Start"),
    button("Cancel", () => draft("isNaming", false)),
  );
}

/** Returns its name. */
export function addWhatIf(title) {
  const name = freeName(title, [...Object.keys(state.view.variants), "baseline", "with"]);
  send({ variant: name, actions: [{ do: "set", path: ["variants", name], value: { title } }] });
  return name;
}
