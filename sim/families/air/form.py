"""The luck of a sortie: what is a flight's own, and what it shares with its side."""

from sim.core.dice import Dice, Purpose, branch, lognormal, mixed, normal
from sim.core.jit import rule
from sim.families.air.records import SORTIES_KEPT, Battle, Flight


@rule
def side_dice(battle: Battle, dice: Dice, side: int, sortie: int) -> Dice:
    return _sortie_dice(mixed(dice ^ battle.sides[side].name_key), sortie)


@rule
def _sortie_dice(dice: Dice, sortie: int) -> Dice:
    """The counter is negative, so that they are no tick's dice."""
    return branch(dice, -2 - sortie)


@rule
def _shared_dice(battle: Battle, side: int, sortie: int) -> Dice:
    """The first flight out keeps them for the rest, so that a branch taken meanwhile does not split the strike."""
    dice, place = side_dice(battle, battle.progress.run_dice, side, sortie), side * SORTIES_KEPT + sortie
    if sortie >= SORTIES_KEPT:
        return dice
    if not battle.strike_dice[place]:
        battle.strike_dice[place] = dice
    return battle.strike_dice[place]


@rule
def draw_luck(battle: Battle, flight: Flight) -> None:
    """It goes by the sortie's number, so a what-if that delays it keeps its luck.

    Flights of one strike share their training, their light and their enemy, so they do well or badly together.
    """
    constants, sortie = battle.constants, flight.sortie
    own = _sortie_dice(flight.dice_key, flight.tally.sorties)
    shared = _shared_dice(battle, flight.side, flight.tally.sorties)
    aim = constants.air_strike_spread * normal(shared, Purpose.FORM, 0)
    fighting = constants.air_defence_spread * normal(shared, Purpose.FORM, 1)
    sortie.aim_form = lognormal(aim + constants.air_form_spread * normal(own, Purpose.FORM, 0))
    sortie.fighting_form = lognormal(fighting + constants.air_form_spread * normal(own, Purpose.FORM, 1))
    flight.route.drift_east = constants.navigation_error * normal(own, Purpose.START, 0)
    flight.route.drift_north = constants.navigation_error * normal(own, Purpose.START, 1)
