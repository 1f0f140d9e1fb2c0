"""Records of what a commander has worked out."""

from sim.core.records import Record, Rows
from sim.core.state import NOBODY
from sim.families.command import records as command
from sim.families.gunnery import records as gunnery
from sim.families.pools import records as pools
from sim.families.torpedoes import records as torpedoes


class Appraisal(Record):
    passes_over_immune: bool
    is_light_craft: bool = False
    sails_with_big_ships: bool = False
    he_runs_at_kn: float = 0.0  # while she shadows him
    wheeled_rad: float = 0.0  # on a course opposite to the enemy's
    looked_tick: int = 0  # at that
    # The enemy beyond her reach on whom she would do most good.
    awaited: int = NOBODY
    awaited_good: float = 0.0
    review_tick: int = 0
    plan_tick: int = 0
    planned_against: int = NOBODY


class Unit(command.Unit):
    appraisal: Appraisal


class Battle(gunnery.Battle, torpedoes.Battle, pools.Battle):
    units: Rows[Unit]
