// All the words round the chart, kept true to one instant of a view.

import { between, latest } from "./battle.js";
import { element, showFacts, showUnitMenu } from "./facts.js";
import { Log, showQueue } from "./log.js";
import { momentIcon, sideOf } from "./timeline.js";

export class Panels {
  constructor(parts, battle, onChooseLine) {
    this.parts = parts;
    this.battle = battle;
    this.log = new Log(parts, battle, onChooseLine);
  }

  /** "moments", "all", "unit" or "queue". */
  get listed() {
    return this.parts.listing.querySelector(":checked").value;
  }

  show({ view, step, chosen, line }, isPlaying) {
    const { parts, battle } = this;
    parts.scrub.value = step;
    parts.scrub.ariaValueText = parts.clock.textContent = battle.time(step);
    parts.play.textContent = isPlaying ? "Pause" : "Play";
    parts.reportedKey.hidden = view.isUmpire;
    // A screen reader could not keep up with a battle that plays.
    parts.caption.ariaLive = isPlaying ? "off" : "polite";
    if (battle.game) this.showPhase(step);
    this.showCaption(view, step, line);
    this.showMenu(view, step, chosen);
    showFacts(parts.facts, chosen, view, step);
    this.showList(view, step, chosen, line);
  }

  showPhase(step) {
    const { phase } = this.battle.play(step);
    [...this.parts.phases.children].forEach((item, place) => (item.ariaCurrent = place === phase ? "step" : null));
  }

  showCaption({ moments }, step, line) {
    const { parts, battle } = this;
    const moment = line?.mark ? line : latest(moments, step);
    if (this.captioned?.moment === moment && this.captioned?.moments === moments) return;
    this.captioned = { moment, moments };
    const place = moment && `Key moment ${moments.indexOf(moment) + 1} of ${moments.length}, ${battle.when(moment.step)}`;
    parts.caption.replaceChildren(
      element("small", "", ...(moment ? [momentIcon(moment.mark, sideOf(moment)), place] : ["No key moment yet"])),
      element("span", "", moment?.text ?? "Press Play, or go from one key moment to the next with these arrows."),
    );
  }

  showMenu(view, step, chosen) {
    const units = this.battle.units.filter((unit) => view.hasHeardOf(unit, step));
    if (this.menu?.view !== view || this.menu.length !== units.length) showUnitMenu(this.parts.unit, units, this.battle);
    this.menu = { view, length: units.length };
    this.parts.unit.value = chosen.number;
  }

  showList(view, step, chosen, line) {
    const { parts, listed } = this;
    const isQueue = listed === "queue";
    parts.story.hidden = isQueue;
    parts.tickets.hidden = !isQueue || !view.isUmpire;
    parts.umpiresOnly.hidden = !isQueue || view.isUmpire;
    if (isQueue) return showQueue(parts, this.battle, view.isUmpire ? step : -1, chosen);
    const lines = listed === "moments" ? view.moments : view.story;
    const narrowed = listed === "unit" ? lines.filter(({ units }) => units.includes(chosen)) : lines;
    // A side cannot read ahead.
    this.log.show(view.isUmpire ? narrowed : between(narrowed, -1, step), step, line);
  }
}
