"""A ruleset: how long a move is, what happens in it, and how ships gather way and take damage."""

import math
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from sim.families.constants import Constant, ConstantValues, declared_constants
from sim.families.tabletop.keys import Combat
from sim.scenario.schema.classes import Kind
from sim.scenario.schema.constants import constants_with, read_constants
from sim.scenario.schema.family_keys import RulesetKeys
from sim.values import limits
from sim.values.errors import BadKeyError, shown
from sim.values.fields import (
    FORMAT,
    Format,
    Minutes,
    Model,
    Positive,
    Text,
    one_of,
)
from sim.values.meanings import Said
from sim.words import counted

Phase = Literal[
    "orders", "move", "fire", "damage", "melee", "status", "initiative", "rout", "morale", "command", "rally"
]
FireModel = Literal["table", "ballistic"]
Commit = Literal["barrier", "ticket"]

PLAIN_PHASES = frozenset({"orders", "move", "fire", "damage"})
MORALE_PHASES = frozenset({"rout", "morale", "command", "rally"})
YARDS_IN_NAUTICAL_MILE = 1852 / 0.9144


def _check_ticket_order(order: object) -> object:
    if isinstance(order, str) and order.strip().lower() in ("random", "initiative"):
        return order.strip().lower()
    if isinstance(order, list | tuple) and all(isinstance(side, str) for side in order):
        return order
    raise ValueError(f"must be 'random', 'initiative' or a list of the sides, first to last, not {shown(order)}")


class _RulesetBasics(Model):
    format: Format = FORMAT
    title: Text
    tick: Annotated[Minutes, Field(ge=1 / 60), Said("length of a tick")]
    move: Annotated[Minutes, Positive, Field(le=limits.DURATION_MINUTES), Said("length of a move")]
    sequence: Annotated[tuple[Annotated[Phase, one_of(Phase)], ...], Field(max_length=limits.PHASES), Said("phase")]
    fire: Annotated[FireModel, one_of(FireModel), Said("model of fire")]
    commit: Annotated[Commit, one_of(Commit), Said("moment at which hits land")]
    ticket_order: Annotated[
        Literal["random", "initiative"] | tuple[str, ...],
        BeforeValidator(_check_ticket_order),
        Said("order in which hits land"),
    ]
    kinds: Annotated[tuple[Annotated[Kind, one_of(Kind)], ...], Field(min_length=1), Said("kind of unit")] = get_args(
        Kind
    )


class Ruleset(RulesetKeys, _RulesetBasics):
    constants: Annotated[dict[str, float], BeforeValidator(read_constants)] = Field(default_factory=dict)
    plugins: Annotated[tuple[Text, ...], Said("plugin")] | None = None  # that it needs

    _added_constants: ClassVar[Mapping[str, Constant]] = {}  # by the plugins that it was loaded with

    @classmethod
    def _declared_constants(cls) -> dict[str, Constant]:
        return {**declared_constants(), **cls._added_constants}

    @property
    def all_constants(self) -> ConstantValues:
        return constants_with(self.constants, self._added_constants)

    @property
    def ticks_per_move(self) -> int:
        return round(self.move / self.tick)

    @property
    def is_tabletop(self) -> bool:
        return self.fire == "table" or self.ground.grid != "open"

    @property
    def has_couriers(self) -> bool:
        return self.couriers is not None and self.couriers.present and "command" in self.sequence

    def speed_kn(self, knots: float | None, pace: int | None) -> float:
        """A speed that may be given either way."""
        return knots or 0.0 if pace is None else pace * self.step_kn

    @property
    def step_yd(self) -> float:
        return self.momentum.step or self.ground.cell

    @property
    def step_kn(self) -> float:
        """The speed of one pace: a step in a move, or the mean throw of a die."""
        yards = self.step_yd * (3.5 if self.momentum.law == "dice" else 1)
        return self.momentum.step_speed or yards / YARDS_IN_NAUTICAL_MILE / (self.move / 60)

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.ground.grid != "open" and self.momentum.law != "steps":
            raise BadKeyError(("momentum", "law"), f"must be 'steps' on {self.ground.grid}")
        if self.ground.sail and self.ground.grid == "open":
            raise BadKeyError(("ground", "sail"), "needs a `grid` of squares or hexes")
        table_phases = set(self.sequence) & {"melee", *MORALE_PHASES}
        if self.fire == "ballistic" and (table_phases or self.combat != Combat()):
            raise BadKeyError(("fire",), "must be 'table' for `combat`, close combat and morale to mean anything")
        if "initiative" in self.sequence[1:]:
            raise BadKeyError(("sequence",), "may have one 'initiative' phase, and that must come first")
        for place, row in enumerate(self.combat.criticals.table if self.combat.criticals else ()):
            path = ("combat", "criticals", "table", place)
            if row.spin and self.momentum.law != "steps":
                raise BadKeyError((*path, "spin"), "needs the 'steps' law, to recover at top pace; or use `speed_kept`")
            if row.most_pace is not None and self.momentum.law not in ("steps", "dice"):
                raise BadKeyError(
                    (*path, "most_pace"), f"means nothing under the {self.momentum.law!r} law; use `speed_kept`"
                )
        return self

    @model_validator(mode="after")
    def _check_sequence(self) -> Self:
        for needed in ("orders", "move"):
            if needed not in self.sequence:
                raise BadKeyError(("sequence",), f"needs a {needed!r} phase")
        if [phase for phase in self.sequence if phase in ("fire", "melee", "damage")][-1:] not in ([], ["damage"]):
            raise BadKeyError(
                ("sequence",), "fires and never commits; put a 'damage' phase after the last 'fire' or 'melee'"
            )
        if not math.isclose(self.ticks_per_move * self.tick, self.move):
            raise BadKeyError(
                ("move",), f"{self.move * 60:g} s is not a whole number of {self.tick * 60:g} s ticks (`rules.tick`)"
            )
        if self.ticks_per_move % self.sequence.count("move"):
            raise BadKeyError(
                ("sequence",),
                f"its 'move' phases cannot share {counted(self.ticks_per_move, 'tick')} evenly; lengthen `move`",
            )
        return self
