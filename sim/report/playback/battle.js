// The battle as it truly stood at any moment. Time is in steps, and may fall between two.

import { spanning } from "./chart/ground.js";
import { clamp, roundFigure } from "./chart/measures.js";
import { capital } from "./facts.js";

const [SETTING_OUT, LONG_MOVE] = [-1, -2]; // in place of a game's phase
const ROUND_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440];

export function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** How many of the items, which are steps or have one and are in order, have come by `step`. */
export function countBy(items, step) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle].step ?? items[middle]) <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const latest = (items, step) => items[countBy(items, step) - 1];
export const between = (items, after, step) => items.slice(countBy(items, after), countBy(items, step));

/** A place on a leg, between two fixes. Before the first fix or after the last, it is that fix. */
export function placeOn(leg, step) {
  const fix = Math.max(countBy(leg.steps, step) - 1, 0);
  const next = Math.min(fix + 1, leg.steps.length - 1);
  const part = clamp((step - leg.steps[fix]) / (leg.steps[next] - leg.steps[fix] || Infinity), 0, 1);
  const blend = (column) => column[fix] + part * (column[next] - column[fix]);
  return { leg, fix, next, part, x: blend(leg.x_yd), y: blend(leg.y_yd) };
}

class Unit {
  fired = []; // her tickets
  // These, and the rest of her facts, are from player_data.py.
  kind;
  legs;
  lives;
  statuses;

  constructor(facts, number) {
    Object.assign(this, facts, { number });
    this.flies = this.kind === "flight" || this.kind === "aircraft";
  }

  status(step) {
    return latest(this.statuses, step).status;
  }

  life(step) {
    return latest(this.lives, step)?.life ?? 0;
  }

  /** Where she is, or was last plotted. Nothing if she never comes on. */
  place(step) {
    // A sortie is first plotted up to a move after it begins.
    const since = latest(this.statuses, step);
    const current = since.status === "in action" && this.legs.find((leg) => leg.steps.at(-1) >= since.step);
    const leg = current || this.legs.findLast((leg) => leg.steps[0] <= step) || this.legs[0];
    if (!leg) return undefined;
    const { x, y, fix, next, part } = placeOn(leg, step);
    const [from, to] = [leg.heading_deg[fix], leg.heading_deg[next]];
    const heading = from + part * (((to - from + 540) % 360) - 180);
    // A fix gives the speed during the move that led to it.
    const moving = part ? next : fix;
    return { x, y, leg, fix, heading, speed: leg.speed_kn[moving], altitude: leg.altitude_ft?.[moving] };
  }

  /** The step at which she was lost in action, if she was by now. A flight lost on deck was not. */
  lostAt(step) {
    const isLost = this.status(step) === "lost" && this.statuses.at(-2).status === "in action";
    return isLost ? this.statuses.at(-1).step : undefined;
  }
}

export class Battle {
  // These, and the rest of its facts, are from player_data.py.
  clock_s;
  commits;
  game;
  last_step;
  tick_s;
  tickets;
  torpedoes;
  views;

  constructor(facts) {
    Object.assign(this, facts);
    const units = (this.units = facts.units.map((unit, number) => new Unit(unit, number)));
    for (const entry of [this.tickets, this.commits, this.torpedoes, ...units.map(({ orders }) => orders)].flat()) {
      for (const role of ["unit", "target", "leader"]) if (role in entry) entry[role] = units[entry[role]];
    }
    for (const line of [this, ...this.views].flatMap(({ story }) => story)) {
      line.units = line.units.map((number) => units[number]);
    }
    for (const ticket of this.tickets) ticket.unit.fired.push(ticket);
  }

  seconds(step) {
    return (this.game ? this.game.steps[Math.floor(step)][0] : step) * this.tick_s;
  }

  /** The time of day if the battle has a start, and otherwise the time since it began. */
  clock(sinceStartS, withSeconds = true) {
    const seconds = Math.round(sinceStartS) + (this.clock_s ?? 0);
    const twoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
    const hours = this.clock_s === null ? Math.floor(seconds / 3600) : twoDigits((seconds / 3600) % 24);
    return `${hours}:${twoDigits(seconds / 60)}${withSeconds ? `:${twoDigits(seconds)}` : ""}`;
  }

  /** Of a game. A long move stands for those from `firstMove` to `move`. */
  play(step) {
    const [, move, phase] = this.game.steps[step];
    return { move, phase, firstMove: phase === LONG_MOVE ? this.game.steps[step - 1][1] + 1 : move };
  }

  /** In short, as in "19:04" or "Move 3". */
  stamp(step) {
    if (!this.game) return this.clock(this.seconds(step), false);
    return step ? `${capital(this.game.turn)} ${this.play(step).firstMove}` : "Start";
  }

  when(step) {
    if (!this.game) return `at ${this.stamp(step)}`;
    return step ? `in ${this.game.turn} ${this.play(step).firstMove}` : "at the start";
  }

  /** In full, as in "19:04:30" or "Move 3: fire". */
  time(step) {
    if (!this.game) return this.clock(this.seconds(step));
    const { move, phase, firstMove } = this.play(step);
    if (phase === LONG_MOVE) return `Moves ${firstMove} to ${move}, as one`;
    return phase === SETTING_OUT ? "Start" : `${capital(this.game.turn)} ${move}: ${this.game.phases[phase]}`;
  }

  /** No more than about `most` steps at which the clock shows a round figure, or a round move begins. */
  roundTimes(most) {
    const labelled = (steps) => steps.map((step) => ({ step, label: this.stamp(step) }));
    if (this.game) {
      const starts = this.endsOfMoves.slice(0, -1).map((step) => step + 1);
      const every = roundFigure(Math.max((2 * starts.length) / most, 1));
      return labelled(starts.filter((_, place) => (place + 1) % every === 0));
    }
    const [fromS, spanS] = [this.clock_s ?? 0, this.seconds(this.last_step)];
    const everyS = 60 * (ROUND_MINUTES.find((minutes) => spanS / (60 * minutes) <= most) ?? ROUND_MINUTES.at(-1));
    const times = spanning(fromS / everyS, (fromS + spanS) / everyS).map((count) => count * everyS - fromS);
    return labelled(times.filter((time) => time >= 0 && time <= spanS).map((time) => Math.ceil(time / this.tick_s)));
  }

  /** The steps at which a game's moves are complete. */
  get endsOfMoves() {
    const { steps } = this.game;
    return [...steps.keys()].filter((step) => steps[step][1] !== steps[step + 1]?.[1]);
  }
}
