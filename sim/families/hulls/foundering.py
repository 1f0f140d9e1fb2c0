"""How a ship is put out of the fight, and how long she then floats."""

from sim.core.damage import wound
from sim.core.dice import Purpose, lognormal, normal, roll
from sim.core.geometry import squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY
from sim.core.tape import emit
from sim.families.command.records import Unit
from sim.families.hulls.events import FLOODING, SCUTTLING, WRECKED
from sim.families.hulls.records import Battle, Hull
from sim.maths import log


@rule
def above_wreck(battle: Battle, unit: Unit) -> float:
    """The life that she can lose before she is out of the fight."""
    return max(unit.life - battle.constants.foundering * unit.full_life, 0.0) * (not unit.is_wreck)


@rule
def felt_by(battle: Battle, unit: Unit, damage: float) -> float:
    """Shells and fire can wreck her, but then they do little more to sink her."""
    in_full = min(damage, above_wreck(battle, unit))
    return in_full + min(battle.constants.wreck_damage, 1.0) * (damage - in_full)


@rule
def is_silenced(unit: Unit, hull: Hull) -> bool:
    return hull.mounts_left == 0 and unit.arms.end_mount > unit.arms.first_mount


@aside
def struggle(battle: Battle, unit: Unit, hull: Hull, elapsed_s: float) -> None:
    """A cripple may be given up, the sooner the worse her plight. A wreck goes on sinking."""
    if unit.is_wreck:
        wound(battle, unit, hull.sinking_per_s * elapsed_s, hull.sinks_by)
    elif unit.life <= battle.constants.foundering * unit.full_life:
        _become_a_wreck(battle, unit, hull, False)
    elif not hull.is_ashore:
        hull.despair += elapsed_s * _plight(battle, unit, hull) / _hope_s(battle, unit)
        if hull.despair > -log(1 - roll(unit.dice_key, Purpose.FOUNDERING, 0)):
            _become_a_wreck(battle, unit, hull, True)


@step
def forget_despair(battle: Battle, _: int) -> None:
    """The roll that it must pass is exponential, so with new dice what she has borne so far counts for nothing."""
    for hull in battle.hulls:
        hull.despair = 0.0


@rule
def _plight(battle: Battle, unit: Unit, hull: Hull) -> float:
    """From 0 to 1, by the worst of her life, her engines and her guns."""
    constants = battle.constants
    beaten = 1.0 if unit.life < constants.crippled_life * unit.full_life or is_silenced(unit, hull) else 0.0
    return max(beaten, 1 - hull.engines / max(constants.crippled_speed, 1e-9))


@rule
def _hope_s(battle: Battle, unit: Unit) -> float:
    """It is short under the guns of an enemy who is near and fit."""
    constants = battle.constants
    if unit.aim.attackers and unit.lookout.nearest != NOBODY:
        enemy = battle.units[unit.lookout.nearest]
        if squared_range(unit, enemy) < constants.cornered_yd**2 and not enemy.is_crippled:
            return constants.cornered_s
    return constants.abandoning_s


@rule
def _become_a_wreck(battle: Battle, unit: Unit, hull: Hull, is_scuttled: bool) -> None:
    constants, arms = battle.constants, unit.arms
    luck = lognormal(constants.sinking_spread * normal(unit.dice_key, Purpose.FOUNDERING, 1))
    hull.sinking_per_s = unit.life / (luck * (constants.scuttling_s if is_scuttled else hull.sinking_s))
    hull.sinks_by = SCUTTLING if is_scuttled else hull.sinks_by or unit.fortune.cause or FLOODING
    for index in range(arms.first_mount, arms.end_mount):
        battle.mounts[index].is_disabled = True
    unit.is_wreck, unit.max_speed_kn, unit.fortune.wrecked_at_tick = True, 0.0, battle.progress.tick
    arms.is_unmanned, arms.torpedoes_left, hull.mounts_left = True, 0, 0
    battle.sides[unit.last_hit_by].points += unit.points
    battle.progress.needs_muster = True
    emit(battle, WRECKED, unit.place, is_scuttled)
