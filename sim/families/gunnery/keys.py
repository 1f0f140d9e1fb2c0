"""The keys of guns and fire control."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from sim.values.fields import (
    Afresh,
    Angle,
    FeetPerSecond,
    Inches,
    Model,
    Name,
    Positive,
    Pounds,
    RoundsPerMinute,
    Source,
    Text,
    Yards,
    one_of,
)
from sim.values.meanings import Said

FireControl = Literal["local", "central", "director", "radar"]


class Gun(Model):
    title: Text = ""
    afresh: Afresh = False
    calibre: Annotated[Inches, Positive]
    shell: Annotated[Pounds, Positive, Said("shell weight")] | None = None
    muzzle_velocity: Annotated[FeetPerSecond, Positive] | None = None
    max_range: Annotated[Yards, Positive, Said("greatest range")]
    max_elevation: Annotated[Angle, Field(gt=0, le=90), Said("greatest elevation")] | None = None
    rate: Annotated[RoundsPerMinute, Positive, Said("rate of fire")] | None = None
    sources: dict[Name, Source] = Field(default_factory=dict)


class UnitClass(Model):
    fire_control: Annotated[FireControl, one_of(FireControl)] | None = None
    brittle_shells: StrictBool = False


class Conduct(Model):
    makes_smoke: Annotated[StrictBool, Said("use of smoke")] | None = None
