"""Sides, their squadrons and units, and the orders that units carry."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StrictBool, model_validator

from sim.families.command.keys import Spacing
from sim.scenario.schema.family_keys import ConductKeys, OrderKeys, SideKeys, SquadronKeys, UnitKeys
from sim.values import limits
from sim.values.errors import BadKeyError
from sim.values.fields import (
    Knots,
    Name,
    NotNegative,
    Share,
    Text,
    Whole,
    one_of,
)
from sim.values.meanings import Said
from sim.values.spreads import UncertainDegrees, UncertainGameTime, UncertainPosition

Skill = Literal["green", "regular", "crack"]
Ability = Literal["fighter"]
_TIMING = {"at", "when", "delay"}


class Order(OrderKeys):
    at: Annotated[UncertainGameTime, Said("time")] = 0.0

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if "at" not in self.model_fields_set and self.when is None:
            raise BadKeyError(("at",), "is missing; give it, or `when`")
        if self.model_fields_set <= _TIMING:
            keys = ", ".join(key for key in Order.model_fields if key not in _TIMING)
            raise BadKeyError((), f"orders nothing; give one of {keys}")
        return self


class Conduct(ConductKeys):
    """How a side fights. A squadron may override each key, and a unit may override that."""

    skill: Annotated[Skill, one_of(Skill), Said("crew's skill")] = "regular"


class Unit(UnitKeys, Conduct):
    class_name: Annotated[Name, Field(alias="class")]
    title: Text = ""
    position: Annotated[UncertainPosition, Said("starting position")] | None = None
    heading: Annotated[UncertainDegrees, Said("starting course")] = 0.0
    speed: Annotated[Knots, NotNegative, Said("starting speed")] = 0.0
    orders: Annotated[tuple[Order, ...], Said("order")] = ()
    abilities: Annotated[tuple[Annotated[Ability, one_of(Ability)], ...], Said("ability")] = ()
    present: Annotated[StrictBool, Said("presence")] = True
    count: Annotated[Whole, Field(ge=0, le=limits.UNITS), Said("number")] | None = None
    spacing: Spacing = 500.0
    damage: Annotated[Share, Field(lt=1), Said("damage at the start")] = 0.0
    worn: Annotated[Share, Said("share of speed lost to wear")] = 0.0

    _added_conduct: ClassVar[frozenset[str]] = frozenset()  # the keys that plugins add to `Conduct`


class Squadron(SquadronKeys, Conduct):
    title: Text = ""


class Side(SideKeys, Conduct):
    title: Text = ""
    squadrons: Annotated[dict[Name, Squadron], Said("squadron")] = Field(default_factory=dict)
    units: Annotated[dict[Name, Unit], Said("unit")]
