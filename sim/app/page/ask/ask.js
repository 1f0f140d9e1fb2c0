// The screen for asking: the questions, and the form that each declares.

import { button, h } from "../dom.js";
import { call, pause, Refusal } from "../server.js";
import { addressOf, draft, go, redraw, state } from "../state.js";
import { fetchStudies } from "./answers.js";
import { KINDS } from "./inputs.js";

/** @type {import("../types.d.ts").Input} */
const SEED = {
  key: "seed",
  kind: "number",
  label: "Seed",
  default: 1,
  rare: true,
  help: "The same seed gives the same dice.",
};

let asking = { name: "", isBusy: false, problem: "" };

export const notReady = () => [
  "The battle is not ready to fight. ",
  h("a", { href: addressOf({ ...state.route, tab: "" }) }, "Finish setting it up."),
];

export function askScreen() {
  const { questions } = state.library;
  const open = Object.hasOwn(questions, state.route.question) ? state.route.question : "run";
  const link = ([name, { title, about }]) =>
    h(
      "a.card",
      { href: addressOf({ ...state.route, question: name }), "aria-current": name === open, title: about },
      h("b", {}, title),
    );
  const { title, about, compares } = questions[open];
  const { variant, variants } = state.view;
  return h(
    "main.split",
    {},
    h("nav.list", { "aria-label": "Questions" }, Object.entries(questions).map(link)),
    h(
      "div.sheet",
      { key: open },
      h(
        "div.question",
        {},
        h("h2", {}, title),
        h("p.faint", {}, about, variant && !compares && ` It is asked of the what-if “${variants[variant]}”.`),
        questionForm(open, {}, (study) => go({ tab: "answers", study })),
      ),
    ),
  );
}

/** What has been entered for a question is kept by battle, and follows a bundled one into the user's copy. */
function entered(name) {
  const [own, copied] = [state.view.battle, state.copiedFrom[state.view.battle]].map((battle) =>
    `${name} of ${battle}`
  );
  const held = state.drafts[own] ?? state.drafts[copied] ?? {};
  return { held, hold: (key, value, others = {}) => draft(own, { ...held, ...others, [key]: value }) };
}

/** Inputs whose answers are `given` are not asked for, and are told of by `about`. */
export function questionForm(name, given, onAsked, { words = "Ask", about = "" } = {}) {
  const question = state.library.questions[name];
  if (!state.view.is_sound) return h("p.problem", {}, notReady());
  if (question.needs_history && !state.view.table.history) {
    return h(
      "p",
      {},
      "This needs a record of what really happened, which a what-if never has. ",
      h(
        "a",
        { href: addressOf({ ...state.route, tab: "", panel: "history", variant: "" }) },
        "Enter one under History.",
      ),
    );
  }
  const { held, hold } = entered(name);
  const inputs = [...question.inputs, SEED].filter(({ key, needs }) => !(key in given) && (!needs || held[needs]));
  const row = (input) =>
    (!input.rare || held.more) && h(
      "div.input",
      {},
      h("label", { for: `input-${input.key}` }, input.label),
      KINDS[input.kind].form(held[input.key] ?? undefined, (value, others) => hold(input.key, value, others), input),
      input.help && h("p.help", {}, input.help),
    );
  const isBusy = asking.isBusy && asking.name === name;
  return h(
    "div",
    {},
    inputs.map(row),
    asking.name === name && asking.problem && h("p.problem", { role: "alert" }, asking.problem),
    h(
      "div.row.asking",
      {},
      button(isBusy ? "Checking…" : words, () => ask(name, inputs, given, about, onAsked), {
        class: "primary large",
        disabled: isBusy,
      }),
      inputs.some(({ rare }) => rare) &&
        button(held.more ? "Fewer options" : "More options", () => hold("more", !held.more), { class: "more" }),
    ),
  );
}

async function ask(name, inputs, given, about, onAsked) {
  asking = { name, isBusy: true, problem: "" };
  redraw();
  while (state.pending.length || !state.view.stamp) await pause(50);
  const { held } = entered(name);
  const answers = Object.fromEntries(
    inputs.map((input) => [input.key, KINDS[input.kind].answer(held[input.key] ?? undefined, input)]),
  );
  const summary = [about, ...inputs.map((input) => KINDS[input.kind].words?.(held[input.key] ?? undefined, input))]
    .filter(Boolean)
    .join("; ");
  const lacking = inputs.find(({ key, required }) => required && answers[key] === undefined)?.label ??
    inputs.map(({ key, kind }) => KINDS[kind].gap?.(held[key] ?? undefined)).find(Boolean);
  try {
    if (lacking) throw new Refusal(`First fill in “${lacking}”.`);
    const { battle, variant } = state.view;
    const study = await call("ask", { battle, variant, question: name, answers: { ...answers, ...given }, summary });
    await fetchStudies();
    onAsked(study);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    asking.problem = error.message;
  }
  asking.isBusy = false;
  redraw();
}
