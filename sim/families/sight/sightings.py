"""Tells the log who first saw whom. Nothing in the battle depends on it."""

import math

from sim.core.geometry import squared_range
from sim.core.jit import rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.sight.events import SIGHTING
from sim.families.sight.pairs import means_of_sighting, sees, sight_yd
from sim.families.sight.records import Battle, Unit
from sim.families.sight.spatial_index import squared_gap


@step
def note_sightings(battle: Battle, _: int) -> None:
    """Once for each side and enemy ship. In a game, what lies in plain view as the pieces are set out is no news."""
    farthest_yd = farthest_sight_yd(battle)
    for place in range(len(battle.has_been_sighted)):
        side, index = divmod(place, len(battle.units))
        enemy = battle.units[index]
        if battle.has_been_sighted[place] or enemy.side == side or enemy.status != Status.ACTIVE:
            continue
        first = nearest_who_sees(battle, side, enemy, farthest_yd)
        battle.has_been_sighted[place] = first != NOBODY
        if first != NOBODY and (battle.progress.tick or not battle.weather.is_plain):
            unit = battle.units[first]
            means = means_of_sighting(battle, unit, enemy, unit.lookout.radar_yd)
            emit(battle, SIGHTING, first, index, math.sqrt(squared_range(unit, enemy)), means)


@rule
def farthest_sight_yd(battle: Battle) -> float:
    farthest_yd = 0.0
    for unit in battle.units:
        farthest_yd = max(farthest_yd, sight_yd(battle, unit))
    return farthest_yd


@rule
def nearest_who_sees(battle: Battle, side: int, enemy: Unit, farthest_yd: float) -> int:
    nearest, least = NOBODY, farthest_yd**2
    for block in battle.blocks:
        if block.side != side or squared_gap(enemy, block) > least:
            continue
        for place in range(block.first, block.end):
            unit = battle.units[battle.indexed[place]]
            squared = squared_range(unit, enemy)
            is_nearer = squared < least or (squared == least and (nearest == NOBODY or unit.place < nearest))
            if is_nearer and unit.status == Status.ACTIVE and sees(battle, unit, enemy):
                nearest, least = unit.place, squared
    return nearest
