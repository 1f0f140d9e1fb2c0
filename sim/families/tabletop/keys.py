"""The parts of a ruleset that table-top games need: the ground, dice, modifiers, critical hits and morale."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, StrictBool, model_validator

from sim.values.errors import BadKeyError, shown
from sim.values.fields import (
    Count,
    Knots,
    Minutes,
    Model,
    Name,
    NotNegative,
    Number,
    Positive,
    Share,
    Small,
    Text,
    Yards,
    one_of,
)
from sim.values.meanings import Said

Grid = Literal["open", "squares", "hexes"]
Succeeds = Literal["at-least", "at-most"]
Fighting = Literal["fire", "melee"]
Condition = Literal[
    "always",
    "range-over",
    "target-end-on",
    "from-behind",
    "target-faster",
    "firer-faster",
    "moved",
    "first-salvo",
    "firer-damaged",
    "target-damaged",
    "disordered",
    "target-disordered",
    "charging",
    "green",
    "crack",
    "night",
]

MOST_DICE, MOST_FACES, MOST_CRITICALS = 20, 100, 60
# The key that gives the threshold of each condition that has one.
THRESHOLDS = {"range-over": "range", "target-faster": "speed", "firer-faster": "speed"}


class Throw(NamedTuple):
    dice: int
    faces: int
    plus: int

    @property
    def span(self) -> tuple[int, int]:
        return self.dice + self.plus, self.dice * self.faces + self.plus

    def chances(self) -> dict[int, float]:
        """The chance of each total."""
        ways = Counter({self.plus: 1})
        for _ in range(self.dice):
            ways = sum(
                (Counter({total + face: n for total, n in ways.items()}) for face in range(1, self.faces + 1)),
                Counter(),
            )
        return {total: ways[total] / self.faces**self.dice for total in sorted(ways)}


def parse_dice(text: str) -> Throw:
    match = re.fullmatch(r"([0-9]{0,3})d([0-9]{1,3}|%)([-+][0-9]{1,3})?", "".join(text.lower().split()))
    if not match:
        raise ValueError(f"cannot read {shown(text)} as dice, such as '2d6', 'd10' or 'd6+1'")
    throw = Throw(int(match[1] or 1), int(match[2].replace("%", "100")), int(match[3] or 0))
    if throw.faces == 66:
        raise ValueError(
            f"{shown(text)} would be one die of 66 faces, not tens and units; number the 36 throws as 'd36'"
        )
    if not (1 <= throw.dice <= MOST_DICE and 2 <= throw.faces <= MOST_FACES):
        raise ValueError(f"{shown(text)} must be 1 to {MOST_DICE} dice of 2 to {MOST_FACES} faces")
    return throw


Dice = Annotated[str, AfterValidator(lambda text: parse_dice(text) and text)]


class Roll(Model):
    roll: Annotated[Dice, Said("dice")] = "d6"
    succeeds: Annotated[Succeeds, one_of(Succeeds), Said("way of succeeding")] = "at-least"

    def chance(self, needs: int) -> float:
        return _chance(parse_dice(self.roll), self.succeeds, needs)


@lru_cache(maxsize=10_000)
def _chance(throw: Throw, succeeds: Succeeds, needs: int) -> float:
    totals = _chances(throw).items()
    return min(sum(p for total, p in totals if (total >= needs if succeeds == "at-least" else total <= needs)), 1.0)


# A battle's layout asks for thousands of chances, and the totals of many dice are slow to count.
_chances = lru_cache(maxsize=16)(Throw.chances)


class Collisions(Model):
    chance: Share = 0.0
    damage: Annotated[Number, NotNegative] = 1.0
    within: Annotated[Yards, Positive, Said("range")] | None = None


class Ground(Model):
    grid: Annotated[Grid, one_of(Grid)] = "open"
    cell: Annotated[Yards, Field(ge=0.01), Said("size of a cell")] = 100.0
    diagonal: Annotated[Number, Field(ge=1, le=2), Said("cost of a diagonal step")] = 1.0
    turns: Annotated[Count, Said("turns allowed in a move")] = 1
    whim: Annotated[Share, Said("share of headings chosen at random")] = 0.0
    sail: Annotated[tuple[Share, Share, Share, Share, Share], Said("share of speed on point of sail")] | None = None
    collisions: Annotated[Collisions, Said("collision {}")] = Collisions()


class Modifier(Model):
    when: Annotated[Condition, one_of(Condition), Said("condition")]
    unless: Annotated[StrictBool, Said("reversal of the condition")] = False
    range: Annotated[Yards, NotNegative] | None = None
    speed: Annotated[Knots, NotNegative] | None = None
    share: Share = 0.0
    applies_to: Annotated[Fighting, one_of(Fighting), Said("kind of fighting")] = "fire"
    add: Annotated[Small, Said("addition to the roll")] = 0
    times: Annotated[Number, NotNegative, Said("factor on the chance to hit")] = 1.0

    @model_validator(mode="after")
    def _check_threshold(self) -> Self:
        for key in ("range", "speed"):
            if (getattr(self, key) is None) == (THRESHOLDS.get(self.when) == key):
                problem = (
                    "is missing; add it" if getattr(self, key) is None else f"has no part in {self.when!r}; remove it"
                )
                raise BadKeyError((key,), problem)
        if self.share and self.when not in ("firer-damaged", "target-damaged"):
            raise BadKeyError(("share",), f"has no part in {self.when!r}; remove it")
        if not self.model_fields_set & {"add", "times"}:
            raise BadKeyError(("add",), "is missing, so the modifier does nothing; give `add` or `times`")
        return self


class Critical(Model):
    to: Annotated[Small, Said("highest roll")]
    title: Text = ""
    damage: Annotated[Number, NotNegative] = 0.0
    mounts: Annotated[Count, Said("mounts lost")] = 0
    speed_kept: Annotated[Share, Said("share of speed kept")] = 1.0
    most_pace: Annotated[Count, Said("fastest pace left")] | None = None
    disorder: Count = 0
    spin: StrictBool = False


class Criticals(Model):
    on: Annotated[Small, Said("roll")] | None = None
    chance: Share = 0.0
    roll: Dice = "d6"
    table: Annotated[tuple[Critical, ...], Field(min_length=1, max_length=MOST_CRITICALS), Said("row")]

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        if (self.on is None) == (self.chance == 0):
            raise BadKeyError(("on",), "give either `on`, the roll that makes a hit critical, or `chance`")
        for place, (earlier, later) in enumerate(pairwise(self.table), start=1):
            if later.to <= earlier.to:
                raise BadKeyError(("table", place, "to"), f"must exceed the {earlier.to} before it")
        least, most = parse_dice(self.roll).span
        for place, row in enumerate(self.table):
            if row.to < least or (place and self.table[place - 1].to >= most):
                raise BadKeyError(("table", place, "to"), f"is never reached, for {self.roll} throws {least} to {most}")
        if self.table[-1].to < most:
            raise BadKeyError(
                ("table", len(self.table) - 1, "to"), f"must reach {most}, the most that {self.roll} throws"
            )
        return self


class Combat(Roll):
    modifiers: Annotated[tuple[Modifier, ...], Field(max_length=100), Said("modifier")] = ()
    save: Annotated[Roll, Said("{} of a saving throw")] = Roll()
    criticals: Annotated[Criticals, Said("{} for critical hits")] | None = None
    spin_recovery: Annotated[Share, Positive, Said("chance to recover from a spin")] = 0.5
    slowing: Annotated[Share, Said("slowing by damage")] = 0.0
    strength_steps: Annotated[tuple[Share, ...], Said("step of strength")] = ()
    removed_at: Annotated[Share, Field(lt=1), Said("share of life at which a unit is removed")] = 0.0

    @model_validator(mode="after")
    def _check_critical_roll(self) -> Self:
        least, most = parse_dice(self.roll).span
        if self.criticals and self.criticals.on is not None and not least <= self.criticals.on <= most:
            raise BadKeyError(("criticals", "on"), f"must be a throw of `combat.roll`, {self.roll}: {least} to {most}")
        return self


class Morale(Roll):
    needs: Annotated[Small, Said("roll needed")] = 4
    routs_at: Annotated[Count, Positive, Said("disorder at which a unit routs")] = 3
    most_disorder: Annotated[Count, Positive, Said("greatest disorder")] = 5
    retreat: Annotated[Yards, NotNegative, Said("length of a retreat")] = 100.0
    contagion: Annotated[Yards, NotNegative, Said("range at which a rout spreads")] = 0.0
    rout_moves: Annotated[Count, Said("moves in rout")] = 3
    cost_to_rally: Annotated[Count, Positive] = 2
    command_range: Annotated[Yards, NotNegative, Said("range of command")] = 50.0


Movement = Literal["simultaneous", "alternate", "cards"]


class Ruleset(Model):
    movement: Annotated[Movement, one_of(Movement), Said("order of movement")] = "simultaneous"
    first: Annotated[tuple[Text, ...], Said("side with initiative")] = ()
    long_move: Annotated[Minutes, NotNegative, Said("length of a long move")] = 0.0
    ground: Annotated[Ground, Said("{}")] = Ground()
    combat: Annotated[Combat, Said("{} in combat")] = Combat()
    morale: Annotated[Morale, Said("{} in the morale rules")] = Morale()


class UnitClass(Model):
    max_pace: Annotated[Count, Said("fastest pace")] | None = None
    tags: Annotated[tuple[Name, ...], Said("tag")] = ()
    armour_class: Small = 0
    save: Annotated[Small, Said("saving throw")] | None = None
    morale: Small | None = None
    command_points: Count = 0
    fuel: Annotated[Number, Positive] | None = None


class Unit(Model):
    disorder: Annotated[Count, Said("disorder at the start")] = 0
    pace: Annotated[Count, Said("pace at the start")] | None = None


class Order(Model):
    pace: Small | None = None
