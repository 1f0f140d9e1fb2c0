"""The keys of a ship's torpedoes."""

from typing import Annotated

from pydantic import Field

from sim.values import limits
from sim.values.fields import Knots, Model, Positive, Pounds, Whole, Yards
from sim.values.meanings import Said


class Torpedoes(Model):
    """What is left out is taken from the period."""

    tubes: Annotated[Whole, Field(ge=0, le=limits.TUBES)] | None = None
    speed: Annotated[Knots, Positive] | None = None
    range: Annotated[Yards, Positive] | None = None
    warhead: Annotated[Pounds, Positive] | None = None


class UnitClass(Model):
    torpedoes: Annotated[Torpedoes, Said("torpedo {}")] | None = None
