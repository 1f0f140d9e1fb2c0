// Draws one instant of a view on the chart: under the pieces go wakes, fire, torpedoes and hits.

import { between, countBy, placeOn } from "./battle.js";
import { boundsOf } from "./chart/camera.js";
import { Chart } from "./chart/chart.js";
import { colourOf, freshPen, INK, MARKS, rule } from "./chart/marks.js";
import { clamp } from "./chart/measures.js";
import { targetOf } from "./facts.js";
import { Framing } from "./framing.js";

const WAKE_FIXES = 60;
const LEAST_WAKE_PX = 6; // between the fixes that are drawn
const LEAST_CELLS = 12;
const MANY_PIECES = 30;
const [SPACING_YD, HULL_PX] = [500, 20]; // of ships in line
const LIGHT_SHARE = 0.25; // of the life of the largest ship

export class ActionChart {
  framing = new Framing();
  // What was last drawn.
  view;
  step = 0;
  scene;

  constructor(canvas, battle) {
    const { ground, last_step: last } = battle;
    const { spanX, spanY } = boundsOf(battle.units.flatMap((unit) => [unit.place(0), unit.place(last)]).filter(Boolean));
    const openSpanYd = clamp(Math.max(spanX, spanY) / 4, 10, 4000) || 4000;
    const leastSpanYd = ground.grid === "open" ? openSpanYd : LEAST_CELLS * ground.cell_yd;
    this.chart = new Chart(canvas, ground, battle.distance, leastSpanYd);
    this.camera = this.chart.camera;
    const ships = battle.units.filter(({ kind }) => kind === "ship");
    this.lightLife = LIGHT_SHARE * Math.max(0, ...ships.map((ship) => ship.full_life));
  }

  /** Hits stay in sight for `glow` steps, and the camera goes the share `ease` of its way. */
  draw({ view, step, chosen, focus }, glow, ease) {
    if (!this.chart.hasRoom) return;
    const [scene, shots] = [view.scene(step, chosen), Framing.shotsAround(view, step)];
    Object.assign(this, { view, step, scene });
    const { camera } = this;
    if (camera.mode === "all") camera.frame([...scene.values()], ease);
    if (camera.mode === "action") camera.frame(this.framing.action(scene, shots, step, focus, ease < 1), ease);
    if (camera.mode === "follow") camera.centreOn(scene.get(chosen) ?? camera);
    if (scene.size > MANY_PIECES) this.thinOut(focus);
    this.chart.draw(this.byImportance(shots, focus), (pen) => {
      this.drawWakes(pen);
      this.drawAim(pen, chosen);
      this.drawFire(pen);
      this.drawTorpedoes(pen);
      this.drawHits(pen, glow);
    });
  }

  /** A fleet seen from afar is drawn small, and its light craft smaller still and with no names. */
  thinOut(focus) {
    const size = clamp((SPACING_YD * this.camera.scale) / HULL_PX, 0.6, 1);
    for (const piece of this.scene.values()) {
      const isLight = !piece.unit.flies && piece.unit.full_life < this.lightLife;
      piece.size = piece.unit.flies ? 1 : size * (isLight ? 0.7 : 1);
      if (isLight && size < 1 && !piece.isChosen && !focus.slice(0, 2).includes(piece.unit)) piece.name = "";
    }
  }

  byImportance(shots, focus) {
    const engaged = new Set(shots.flatMap(({ unit, target }) => [unit, target]));
    const rank = ({ unit, look, isChosen }) =>
      unit === focus[0] ? -3 : isChosen ? -2 : (look ? 2 : 0) - Number(engaged.has(unit) || focus.includes(unit));
    return [...this.scene.values()].sort(
      (one, two) => rank(one) - rank(two) || one.unit.flies - two.unit.flies || two.unit.full_life - one.unit.full_life,
    );
  }

  /** The chosen unit shows her whole track. A side's are ruled in one go, since a fleet has hundreds. */
  drawWakes(pen) {
    const wakes = this.view.battle.sides.map(() => []);
    for (const piece of this.scene.values()) {
      if (!piece.leg || (piece.look && !piece.isChosen)) continue;
      const fixes = piece.isChosen ? Infinity : WAKE_FIXES / (piece.unit.flies || this.scene.size > 3 * MANY_PIECES ? 4 : 1);
      const wake = this.wakeOf(piece, fixes);
      if (piece.isChosen) rule(pen, [wake], colourOf(piece.side), { width: 2, alpha: 0.6 });
      else wakes[piece.side].push(wake);
    }
    wakes.forEach((own, side) => rule(pen, own, colourOf(side), { alpha: 0.35 }));
  }

  /** It goes back no farther than she has been watched. */
  wakeOf({ unit, leg, fix, at }, fixes) {
    const since = this.view.seenSince(unit, Math.min(this.step, (unit.lostAt(this.step) ?? Infinity) - 1));
    const [first, wake] = [Math.max(fix - fixes, countBy(leg.steps, (since ?? Infinity) - 1)), [at]];
    for (let back = fix; back >= first; back--) {
      const [point, last] = [this.camera.toScreen({ x: leg.x_yd[back], y: leg.y_yd[back] }), wake.at(-1)];
      if (back === first || Math.hypot(point[0] - last[0], point[1] - last[1]) > LEAST_WAKE_PX) wake.push(point);
    }
    return wake;
  }

  drawAim(pen, chosen) {
    const target = this.scene.get(this.view.isPrivyTo(chosen) && targetOf(chosen, this.view, Math.floor(this.step)));
    if (target) MARKS.target(pen, target.at);
  }

  /** One line for each firer and target, solid if any of its tickets hit. A game's is drawn from its fire phase on. */
  drawFire(pen) {
    const { scene, view } = this;
    const [now, phases] = [Math.floor(this.step), view.battle.game?.phases.length ?? 0];
    const shots = between(view.shots, now - 1, now + phases).filter(
      ({ weapon, step, fired = step }) => fired <= now && weapon !== "torpedo",
    );
    for (const [unit, own] of Map.groupBy(shots, (shot) => shot.unit)) {
      for (const [target, aimed] of Map.groupBy(own, (shot) => shot.target)) {
        const ends = [scene.get(unit), scene.get(target)].map((piece) => piece?.at);
        const hasHit = aimed.some(({ hits, step }) => hits && step === now);
        if (ends.every(Boolean)) MARKS.shot(pen, [ends], colourOf(unit.side), hasHit);
      }
    }
  }

  drawTorpedoes(pen) {
    const { camera, step } = this;
    for (const { unit, leg } of this.view.torpedoes) {
      if (step < leg.steps[0] || step > leg.steps.at(-1)) continue;
      const heading = Math.atan2(leg.x_yd.at(-1) - leg.x_yd[0], leg.y_yd.at(-1) - leg.y_yd[0]);
      const [from, at] = [placeOn(leg, 0), placeOn(leg, step)].map((place) => camera.toScreen(place));
      rule(pen, [[from, at]], colourOf(unit.side), { alpha: 0.5, dash: [7, 3] });
      MARKS.torpedo(pen, at, (heading * 180) / Math.PI);
    }
  }

  drawHits(pen, glow) {
    const recent = between(this.view.hits, this.step - glow, this.step);
    for (const [target, when] of new Map(recent.map((hit) => [hit.target, hit.step]))) {
      const at = this.scene.get(target)?.at;
      if (at) MARKS.hit(pen, at, 1 - (0.8 * (this.step - when)) / glow, 1.6);
    }
  }
}

export function drawKey(canvas, battle) {
  const [pen, { side, mark }, middle] = [freshPen(canvas, { width: 26, height: 20 }), canvas.dataset, [13, 10]];
  const own = battle.units.filter((unit) => unit.side === Number(side));
  if (mark === "shot") MARKS.shot(pen, [[[0, 10], [26, 10]]], INK);
  else if (mark === "target") MARKS.target(pen, middle, 0.6);
  else if (mark) MARKS[mark](pen, middle);
  else if (own.length) MARKS.unit(pen, middle, own.find(({ kind }) => kind !== "airfield") ?? own[0], 90);
}
