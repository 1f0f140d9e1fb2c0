// The screen for setting up: the forces, the chart with the odds, and the forms.

import { set } from "../battle.js";
import { board } from "../board/board.js";
import { button, h } from "../dom.js";
import { form } from "../forms/form.js";
import { at, capital } from "../forms/paths.js";
import { oddsPanel } from "../odds.js";
import { go, state } from "../state.js";
import { chosenPanel } from "./chosen.js";
import { goToMistake } from "./choosing.js";
import { classesPanel } from "./classes.js";
import { filePanel } from "./file.js";
import { forcesList } from "./forces.js";

const ELSEWHERE = [
  "title",
  "year",
  "duration",
  "place",
  "start",
  "zones",
  "land",
  "sides",
  "classes",
  "weather",
  "victory",
  "history",
  "sources",
  "rules",
];

const PANELS = {
  "": { title: "Forces", body: chosenPanel },
  classes: { title: "Classes", body: classesPanel },
  weather: { title: "Weather", body: () => form(["weather"]) },
  setting: {
    title: "Place and time",
    // Any key of the file that has no other panel comes here.
    body: () => [form([], { only: ELSEWHERE.slice(0, 7) }), form([], { without: ELSEWHERE })],
  },
  victory: { title: "Victory", body: () => form(["victory"]) },
  history: {
    title: "History",
    body:
      () => (state.view.variant
        ? h("p.faint", {}, "A what-if did not happen, so it has no history.")
        : form([], { only: ["history", "sources"] })),
  },
  rules: { title: "Rules", body: () => form(["rules"]) },
  file: { title: "File", body: filePanel },
};

export function setupScreen() {
  const open = Object.hasOwn(PANELS, state.route.panel) ? state.route.panel : "";
  const tab = ([name, { title }]) =>
    button(title, () => go({ panel: name }, { inPlace: true }), { role: "tab", "aria-selected": name === open });
  return h(
    "main.setup",
    {},
    forcesList(),
    h("div.middle", {}, whatIfBanner(), board(), remarks(), oddsPanel()),
    h(
      "aside.inspector",
      {},
      h("div.tabs", { role: "tablist" }, Object.entries(PANELS).map(tab)),
      h(
        "div.panel",
        { role: "tabpanel", key: `${open} ${state.route.chosen} ${state.route.class}` },
        PANELS[open].body(),
      ),
    ),
  );
}

function whatIfBanner() {
  const { variant, variants } = state.view;
  const remove = () => {
    go({ variant: "" }, { inPlace: true });
    set(["variants", variant], null);
  };
  return variant && h(
    "p.banner",
    {},
    h("span", {}, "What if: ", h("b", {}, variants[variant]), ". Your edits change only this what-if."),
    button("Compare", () => go({ tab: "ask", question: "compare" })),
    button("Delete it", remove),
  );
}

function remarks() {
  const { mistakes, warnings, own } = state.view;
  const mistake = ({ path, where, problem }) =>
    h(
      "li.fault",
      {},
      h(
        "span",
        {},
        where
          ? [h("b", {}, capital(where)), `${/^(is|must|has|needs) /.test(problem) ? "" : ":"} ${problem}.`]
          : problem,
      ),
      button("Show me", () => goToMistake(path)),
      path.length > 0 && at(own, path) !== undefined && button("Clear it", () => set(path, null)),
    );
  const warning = (words) => h("li", {}, h("span", {}, words));
  return mistakes.length + warnings.length > 0 &&
    h("ul.remarks", { "aria-label": "Mistakes and warnings" }, mistakes.map(mistake), warnings.map(warning));
}
