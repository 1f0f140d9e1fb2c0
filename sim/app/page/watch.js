// One battle in the player. It can be stopped, and fought on from there under another order.

import { progressOf } from "./ask/answers.js";
import { notReady, questionForm } from "./ask/ask.js";
import { button, h } from "./dom.js";
import { addressOf, draft, go, redraw, state } from "./state.js";

const SEED = 1; // that of the odds under the chart

/** The player's own element, whose data say what moment it shows. */
let player;

export function watchScreen() {
  const { battle, variant, stamp, is_sound: isSound } = state.view;
  if (!isSound) return h("main.waiting", {}, notReady());
  const run = Number(state.route.run) || 0;
  const source = `/player?${new URLSearchParams({ battle, variant, run: String(run), seed: String(SEED), stamp })}`;
  const watch = (number) => go({ run: String(Math.max(Math.round(number) || 0, 0)) }, { inPlace: true });
  const isBranching = Boolean(state.drafts.isBranching);
  const stop = () => {
    const play = player?.querySelector("[data-part=play]");
    if (play?.textContent === "Pause") play.click();
    draft("isBranching", !isBranching);
  };
  const bar = h(
    "div.row.take-away",
    {},
    h("label", { for: "run" }, "Run"),
    h("input.run", {
      id: "run",
      type: "number",
      min: 0,
      value: String(run),
      onchange: ({ target }) => watch(target.valueAsNumber),
    }),
    button("Other dice", () => watch(run + 1)),
    h("a.button", { href: source, download: `${battle.replace(/\.toml$/, "")}-run-${run}.html` }, "Save the page"),
    button(isBranching ? "Close the orders" : "Stop, and give an order", stop, { class: !isBranching && "primary" }),
  );
  const frame = h("div.frame", {}, h("iframe", { key: source, src: source, title: "The player", onload: follow }));
  return h("main.watch", {}, h("div.answer", {}, bar, frame), isBranching && branching(run, source));
}

function follow({ target }) {
  player = target.contentDocument?.querySelector(".wg-player");
  if (player) new MutationObserver(redraw).observe(player, { attributes: true });
  redraw();
}

function branching(run, source) {
  const isShown = player?.ownerDocument.defaultView?.location.href.endsWith(source);
  const { seconds, time, isOver } = isShown ? player.dataset : {};
  if (!time || isOver === "true") {
    return h("aside.branching", {}, h("p.faint", {}, "Go to a moment before the battle ends."));
  }
  const given = { run, seed: SEED, at: `${seconds} s` };
  const onAsked = (study) => {
    draft("branch", { study, source });
    queueMicrotask(() => document.querySelector(".found")?.scrollIntoView({ block: "nearest" }));
  };
  return h(
    "aside.branching",
    { "aria-label": "From this moment" },
    h("h2", {}, `From ${time}`),
    h(
      "p.help",
      {},
      "What has happened is kept, and the rest is fought afresh many times, with your order and without.",
    ),
    questionForm("branch", given, onAsked, { words: "See the odds", about: `run ${run}, from ${time}` }),
    state.drafts.branch?.source === source &&
      found(state.studies.find(({ name }) => name === state.drafts.branch.study)),
  );
}

/** @param {import("./types.d.ts").Study} study */
function found(study) {
  const link = study &&
    h("a", { href: addressOf({ ...state.route, tab: "answers", study: study.name }) }, "The full report");
  return study &&
    h(
      "div.found",
      {},
      h("small", {}, study.summary),
      study.answer ? [h("p", { role: "status" }, study.answer), link] : progressOf(study),
    );
}
