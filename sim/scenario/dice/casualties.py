"""The order in which a side's units are hit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sim.families.pools.keys import Attack, Casualty
from sim.scenario.dice.profiles import Profile, as_word

RANDOM = "random"
# Each sorts by a unit's points and her life.
RULES: dict[str, Callable[[float, int], tuple[float, float]]] = {
    "cheapest": lambda points, life: (points, life),
    "dearest": lambda points, life: (-points, life),
    "weakest": lambda points, life: (life, points),
    "strongest": lambda points, life: (-life, points),
    RANDOM: lambda points, life: (0, 0),
}


class Standing(NamedTuple):
    """The least is hit first. Equals are told apart by dice if `is_random`, and otherwise by name."""

    place: int
    order: tuple[float, float]
    is_random: bool


def standing_of(profile: Profile, life: int, attack: Attack | None) -> Standing | None:
    """Against an attack or, with none, for her side's own losses. None if it cannot hit her."""
    if attack and not profile.names.isdisjoint(map(as_word, attack.cannot_hit)):
        return None
    if attack and attack.can_hit and profile.names.isdisjoint(map(as_word, attack.can_hit)):
        return None
    scenario = profile.scenario
    order: Sequence[Casualty] = (
        (attack and attack.targets) or scenario.sides[profile.side].casualties or scenario.rules.casualties
    )
    rule = next((own.of for own in order if own.of in RULES), "cheapest")
    places = (
        place
        for place, own in enumerate(order)
        if life > own.down_to and (own.of in RULES or as_word(own.of) in profile.names)
    )
    return Standing(next(places, len(order)), RULES[rule](profile.built.points, life), rule == RANDOM)
