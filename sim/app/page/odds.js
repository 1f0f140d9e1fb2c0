// The odds under the chart. Any that are not of the battle as it now stands are struck out.

import { colourOf } from "../../report/playback/chart/marks.js";
import { grouped } from "../../report/playback/chart/measures.js";
import { isOpen } from "./battle.js";
import { h } from "./dom.js";
import { call, pause } from "./server.js";
import { addressOf, redraw, state } from "./state.js";

const NO_WINNER = { draw: "#8794a0", undecided: "#cfd6dc" };

let isFetching = false;
let shown; // the latest that had figures

const isCurrent = (odds) => odds?.stamp === state.view.stamp && !state.pending.length;
const isWanted = () =>
  isOpen(state.view) && state.view.is_sound && !state.route.tab && !state.pending.length &&
  !(isCurrent(state.odds) && state.odds.is_final);

export async function fetchOdds() {
  if (isFetching) return;
  isFetching = true;
  while (isWanted()) {
    const { battle, variant, stamp } = state.view;
    const odds = await call("odds", { battle, variant }).catch(() => undefined);
    state.odds = odds;
    if (odds?.outcomes) shown = { battle, odds };
    redraw();
    // The file has moved on, and the page will hear of it shortly.
    if (odds?.stamp !== stamp) await pause(100);
  }
  isFetching = false;
}

export function oddsPanel() {
  const { view, odds } = state;
  const last = shown?.battle === view.battle || isCurrent(shown?.odds) ? shown.odds : undefined;
  const isFresh = view.is_sound && isCurrent(last);
  const phase = !isFresh ? "stale" : last.is_final ? "final" : "rough";
  return h(
    "section.odds",
    { "aria-label": "The odds", "data-odds": phase, "data-digest": isFresh && last.digest },
    h(
      "div.odds-head",
      {},
      h("h2", {}, "The odds of winning"),
      status(isCurrent(odds) ? odds : undefined, Boolean(last)),
    ),
    last && figures(last),
  );
}

/** @param {import("./types.d.ts").Odds} odds */
function status(odds, hasOld) {
  const say = (...words) => h("p", { role: "status" }, words);
  const old = hasOld ? "Out of date. " : "";
  if (!state.view.is_sound) {
    return say(
      old,
      state.view.mistakes.length ? "Mend what is marked, to see the odds." : "Give each side a ship, to see the odds.",
    );
  }
  if (odds?.error) return say(h("span.fault", {}, old, odds.error));
  if (odds?.compiling && !odds.runs) return say(old, compilingNote(odds.compiling));
  if (!odds?.runs) return say(old, "Fighting…");
  if (!odds.is_final) {
    const bar = h("progress", { max: odds.wanted, value: odds.fought, "aria-label": "Battles fought" });
    return say(`A first look, at ${odds.runs} battles. Fighting ${grouped(odds.wanted)}… `, bar);
  }
  const link = h("a", { href: addressOf({ ...state.route, tab: "ask", question: "run" }) }, "Full report");
  return say(
    h("span", { title: `The same as: ${odds.command}` }, `${grouped(odds.runs)} battles, with 95% intervals. `),
    link,
  );
}

export function compilingNote({ done, total }) {
  const bar = h("progress", { max: total, value: done, "aria-label": "Rules compiled" });
  return [`Getting the rules ready, ${done} of ${total}. The first time, this takes a minute. `, bar];
}

/** @param {import("./types.d.ts").Odds} odds */
function figures({ outcomes, losses }) {
  const colour = ({ name }) =>
    `background: ${NO_WINNER[name] ?? colourOf(Math.max(state.view.sides.indexOf(name), 0))}`;
  const told = outcomes.filter(({ name, p }) => p || name !== "draw");
  return h(
    "div.odds-figures",
    {},
    h(
      "div.odds-bar",
      { "aria-hidden": true },
      outcomes.map((own) => h("span", { style: `${colour(own)}; flex: ${own.p}` })),
    ),
    h(
      "ul",
      {},
      told.map((own) =>
        h(
          "li",
          { "data-outcome": own.name },
          h(
            "span.odds-name",
            {},
            h("i.swatch", { style: colour(own) }),
            own.title,
          ),
          h("b", {}, own.value),
          h(
            "small",
            { title: "The 95% interval: the doubt that the luck of the dice leaves" },
            own.interval,
          ),
        )
      ),
    ),
    h("p", {}, losses),
  );
}
