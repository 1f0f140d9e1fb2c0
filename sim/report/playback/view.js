// The battle as one side knew it, or as the umpire does. All that is drawn or told is asked of a view.

import { countBy, latest } from "./battle.js";

const NEWLY_LOST_STEPS = 20;

export class View {
  story;
  // Only a side has these.
  reports;
  sight;

  /** With no side it is the umpire's. */
  constructor(battle, side) {
    this.battle = battle;
    this.side = side;
    this.isUmpire = side === undefined;
    Object.assign(this, this.isUmpire ? { story: battle.story } : battle.views[side]);
    this.moments = this.story.filter(({ mark }) => mark);
    this.fates = new Map(this.story.filter((line) => line.is_fate).map((line) => [line.units[0], line]));
    const fire = battle.tickets.filter(({ kind }) => kind === "hit" || kind === "miss");
    this.shots = fire.filter(({ unit, target, step }) => this.witnesses(unit, step) && this.witnesses(target, step));
    this.hits = fire.filter(({ hits, target, step }) => hits && this.witnesses(target, step));
    this.torpedoes = battle.torpedoes.filter(({ unit }) => this.isPrivyTo(unit));
  }

  isPrivyTo(unit) {
    return this.isUmpire || unit.side === this.side;
  }

  /** The steps at which an enemy comes in sight and goes out of it, by turns. */
  turnsOfSight(unit) {
    return this.sight[unit.number] ?? [];
  }

  sees(unit, step) {
    return this.isPrivyTo(unit) || countBy(this.turnsOfSight(unit), step) % 2 === 1;
  }

  /** What befell her in this step may be what took her from sight. */
  witnesses(unit, step) {
    return this.sees(unit, step) || this.sees(unit, step - 1);
  }

  /** Since when it has had her in sight without a break. */
  seenSince(unit, step) {
    return this.isPrivyTo(unit) ? 0 : latest(this.turnsOfSight(unit), step);
  }

  hasHeardOf(unit, step) {
    return this.isPrivyTo(unit) || this.turnsOfSight(unit)[0] <= step || this.reports[unit.number]?.[0].step <= step;
  }

  /** The line that tells of her loss, if that is known by now. */
  fate(unit, step) {
    const line = this.fates.get(unit);
    return line?.step <= step ? line : undefined;
  }

  /** Of an enemy out of sight: where and when he was last seen or reported, whichever is the fresher. */
  lastNews(unit, step) {
    const { battle } = this;
    const [goneAt, report] = [latest(this.turnsOfSight(unit), step), latest(this.reports[unit.number] ?? [], step)];
    const lastSeen = Math.max(goneAt - 1, 0);
    const seen = goneAt !== undefined && { ...unit.place(lastSeen), how: "seen", seconds: battle.seconds(lastSeen) };
    const reported = report && { ...report, how: "reported", seconds: report.seen_tick * battle.tick_s };
    return reported && (!seen || reported.seconds > seen.seconds) ? reported : seen || undefined;
  }

  /** Where she is to be drawn, and with what `look`. Nothing if she is not on this view's chart. */
  placeOf(unit, step) {
    if (!unit.legs.length) return undefined;
    if (this.fate(unit, step)) {
      const isOld = !(step - unit.lostAt(step) < NEWLY_LOST_STEPS);
      const leavesNoMark = unit.lostAt(step) === undefined || (isOld && unit.kind === "flight");
      return leavesNoMark ? undefined : { ...unit.place(step), look: "wreck", isOld };
    }
    if (this.sees(unit, step)) return unit.status(step) === "in action" ? unit.place(step) : undefined;
    const news = unit.kind !== "flight" && this.lastNews(unit, step);
    const isFresh = news && (unit.kind === "airfield" || this.battle.seconds(step) - news.seconds < this.battle.stale_s);
    return isFresh ? { x: news.x, y: news.y, look: "reported", seconds: news.seconds } : undefined;
  }

  /** The pieces for the chart, by unit. */
  scene(step, chosen) {
    const pieces = new Map();
    for (const unit of this.battle.units) {
      const piece = this.placeOf(unit, step);
      if (!piece) continue;
      const { kind, side } = unit;
      const share = this.isPrivyTo(unit) && !unit.flies ? unit.life(step) / unit.full_life : 1;
      const name = this.nameOf(unit, piece, step);
      pieces.set(unit, Object.assign(piece, { unit, kind, side, name, share, isChosen: unit === chosen }));
    }
    return pieces;
  }

  nameOf(unit, { look, seconds }, step) {
    if (look === "reported" && unit.kind !== "airfield") return `${unit.title}, ${this.battle.clock(seconds, false)}`;
    return unit.kind === "flight" && !look && this.isPrivyTo(unit) ? `${unit.title} (${unit.life(step)})` : unit.title;
  }
}
