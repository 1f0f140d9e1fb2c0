"""Ranging fire: each salvo that misses makes the next at the same target likelier to hit. A hit starts afresh."""

from typing import Annotated

from sim import plugin
from sim.plugin import NOBODY, TOTAL, Cause, Event, Metric, Model, Record, Rows, Said, Target, Weapon, rule


class Ranging(Model):
    reach: Annotated[plugin.Yards, plugin.Positive]
    hit: Annotated[plugin.Share, Said("first chance to hit")]
    gain: Annotated[plugin.Share, Said("gain in chance for each miss")] = 0.0
    damage: Annotated[plugin.Number, plugin.Positive] = 1.0


class UnitClass(Model):
    ranging: Annotated[Ranging, Said("{} in ranging fire")] | None = None


class Gunlayer(Record):
    reach: float = 0.0
    hit: float = 0.0
    gain: float = 0.0
    damage: float = 0.0
    target: int = NOBODY
    misses: int = 0
    straddles: int = 0


class Battle(plugin.Battle):
    gunlayers: Rows[Gunlayer]  # one for each ship


SALVO = Weapon("salvo", Cause("ranging", "is sunk by ranging fire"))
FINDS_RANGE = Event("finds_range", "finds the range of {whom} with salvo {salvo}", target=Target, salvo=int)
METRICS = [Metric("straddles", "straddles scored", side=TOTAL, ship="gunlayers.straddles")]


@rule
def fire(battle: Battle, place: int) -> None:
    ship, layer = battle.units[place], battle.gunlayers[place]
    nearest = plugin.nearest_enemy(battle, ship)
    if nearest != layer.target:
        layer.target, layer.misses = nearest, 0
    if nearest == NOBODY:
        return
    enemy = battle.units[nearest]
    if plugin.distance_yd(ship, enemy) <= layer.reach and plugin.may_fire_at(battle, ship, enemy):
        dice = plugin.dice_of(battle, ship, SALVO)
        if plugin.roll(dice, 0) < layer.hit + layer.gain * layer.misses:
            plugin.emit(battle, FINDS_RANGE, place, nearest, layer.misses + 1)
            plugin.drop_ticket(battle, SALVO, ship, enemy, dice, 1)
            layer.misses = 0
        else:
            layer.misses += 1


@rule
def land(battle: Battle, index: int) -> None:
    ticket = battle.tickets[index]
    if ticket.weapon == SALVO:
        layer = battle.gunlayers[ticket.unit]
        layer.straddles += 1
        plugin.strike(battle, ticket, layer.damage)


def lay_out(draft: plugin.Draft) -> None:
    draft.add(gunlayers=[dict(ship.built.ranging or {}) for ship in draft.ships])
    draft.use(fire=fire, land=land)
    draft.make_room(tickets=len(draft.ships))
