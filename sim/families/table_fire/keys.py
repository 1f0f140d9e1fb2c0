"""The keys of range bands."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sim.families.pools.keys import Values
from sim.values.errors import BadKeyError
from sim.values.fields import Count, Model, Name, NotNegative, Number, Positive, Share, Small, Yards, one_of
from sim.values.meanings import Said

Degrade = Literal["none", "proportional"]


class Band(Model):
    to: Annotated[Yards, Positive, Said("greatest range")]
    hit: Annotated[Share, Said("chance to hit")] | None = None
    needs: Annotated[Small, Said("roll needed to hit")] | None = None
    damage: Annotated[Number, NotNegative, Said("damage of a hit")] = 0.0
    against: Annotated[dict[Name, Annotated[Number, NotNegative]], Said("damage against {}")] = Field(
        default_factory=dict
    )
    disable: Annotated[Share, Said("chance to disable a mount")] = 0.0
    disorder: Annotated[Count, Said("disorder caused")] = 0
    values: Values = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_chance(self) -> Self:
        if "values" in self.model_fields_set:  # An attack's rolls decide what it does.
            return self
        if "damage" not in self.model_fields_set:
            raise BadKeyError(("damage",), "is missing; add it")
        if (self.hit is None) == (self.needs is None):
            raise BadKeyError(("hit",), "give either `hit`, a chance, or `needs`, the number to roll")
        return self


class Ruleset(Model):
    degrade: Annotated[Degrade, one_of(Degrade), Said("loss of fire with damage")]
