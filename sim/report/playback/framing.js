// What the camera keeps in view by itself.

import { between } from "./battle.js";
import { apart } from "./chart/measures.js";

const ACTION_YD = 45000; // Fighting that is farther off than this is another action.
const AIR_ACTION_YD = 15000;
const IN_COMPANY_YD = 5000;

export class Framing {
  centre = null; // of the action last framed

  /** The fire around this time. Looking ahead lets the camera get there first. */
  static shotsAround(view, step) {
    const around = Math.max(view.battle.last_step / 60, 8);
    return between(view.shots, step - around, step + around);
  }

  /** The pieces of one action: that of the units in `focus`, or else the one that it has been watching. */
  action(scene, shots, step, focus, isPlaying) {
    const piecesOf = (units) => [...new Set(units)].map((unit) => scene.get(unit)).filter((one) => one && !one.isOld);
    const [focused, engaged] = [piecesOf(focus), piecesOf(shots.flatMap(({ unit, target }) => [unit, target]))];
    const isNear = (piece, centre) => apart(piece, centre) < (piece.unit.flies ? AIR_ACTION_YD : ACTION_YD);
    const goesOn = isPlaying && this.centre && engaged.some((piece) => !piece.unit.flies && isNear(piece, this.centre));
    const centre = focused[0] ?? (goesOn ? this.centre : this.heart(scene, shots, step));
    this.centre = centre;
    const all = piecesOf(scene.keys());
    if (!centre) return all;
    const fighting = engaged.filter((piece) => isNear(piece, centre));
    // Where nobody fights, a moment such as a turn or a launch makes sense only beside the enemy.
    if (!fighting.length && focused.length < 2) return all;
    const inCompany = all.filter((piece) => apart(piece, centre) < IN_COMPANY_YD);
    return [...fighting, ...inCompany, ...focused.filter((piece) => apart(piece, centre) < 2 * ACTION_YD)];
  }

  /** The target of the fire that is nearest in time. An attack on a ship counts before any fight in the air. */
  heart(scene, shots, step) {
    const remoteness = (shot) => Math.abs(shot.step - step) + shot.target.flies * 1e6;
    const shown = shots.filter(({ target }) => scene.has(target));
    return scene.get(shown.reduce((best, shot) => (remoteness(shot) < remoteness(best) ? shot : best), shown[0])?.target);
  }
}
