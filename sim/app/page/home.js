// The first screen: a new battle, the user's own, past answers and the bundled battles.

import { studyCard } from "./ask/answers.js";
import { h } from "./dom.js";
import { addressOf, state } from "./state.js";

const LATEST_ANSWERS = 4;

const card = ({ name, title }, about) =>
  h("a.card", { href: addressOf({ battle: name }) }, h("b", {}, title), h("small", {}, about));

const shelf = (title, about, cards) =>
  cards.length > 0 && h("section", {}, h("h2", {}, title, h("small", {}, about)), h("div.cards", {}, cards));

export function homeScreen() {
  const { library, files, studies } = state;
  const real = library.battles.filter((own) => own.has_history).sort((one, two) => one.year - two.year);
  const whatIfs = ({ length }) => (length ? `, with ${length} what-if${length > 1 ? "s" : ""}` : "");
  const rulesOf = ({ rules }) => library.rulesets.find(({ name }) => name === rules).title;
  const allAnswers = h("a", { href: addressOf({ tab: "answers" }) }, `All ${studies.length}`);
  return h(
    "main.home",
    {},
    h(
      "section.hero",
      {},
      h(
        "div",
        {},
        h("h1", {}, "Two forces in, odds out"),
        h("p", {}, "Pick ships for each side, and see at once who would win. Then ask what would change it."),
      ),
      h("a.button.primary", { href: addressOf({ battle: "new" }) }, "New battle"),
    ),
    shelf("Your battles", `in ${files?.folder}`, (files?.battles ?? []).map((own) => card(own, own.name))),
    shelf("Your answers", allAnswers, studies.slice(0, LATEST_ANSWERS).map(studyCard)),
    shelf(
      "Battles from history",
      "Change anything. The original stays as it is.",
      real.map((own) => card(own, `${own.year}${whatIfs(own.variants)}`)),
    ),
    shelf(
      "Games and invented battles",
      "Each under its own rules",
      library.battles.filter((own) => !own.has_history).map((own) => card(own, rulesOf(own))),
    ),
  );
}
