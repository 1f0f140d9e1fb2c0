"""The keys of batteries and mounts."""

import re
from itertools import pairwise
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StrictBool, TypeAdapter, model_validator

from sim.families.gunnery.keys import Gun
from sim.families.pools.keys import Values
from sim.families.table_fire.keys import Band
from sim.values import limits
from sim.values.errors import BadKeyError, shown
from sim.values.fields import Angle, Model, Name, NotNegative, Number, Share, Whole
from sim.values.meanings import Said

MountCount = Annotated[Whole, Field(ge=0, le=limits.MOUNTS)]


class Mount(Model):
    count: Annotated[MountCount, Said("number of mounts")] = 1
    guns: Annotated[Whole, Field(ge=1, le=limits.GUNS_IN_MOUNT), Said("guns in each mount")] = 1
    arc: Annotated[tuple[Angle, Angle], Said("arc of fire", ends=("start", "end"))] = (0.0, 360.0)
    low: Annotated[StrictBool, Said("low siting")] = False

    @property
    def width_deg(self) -> float:
        """The arc runs clockwise, so [330, 30] and [-30, 30] are the same 60 degrees."""
        return (self.arc[1] - self.arc[0]) % 360 or 360.0

    @model_validator(mode="after")
    def _check_arc(self) -> Self:
        if self.arc[0] == self.arc[1]:
            raise BadKeyError(("arc",), "has no width; all round is [0, 360]")
        return self


def _single_mounts(mounts: object) -> object:
    if isinstance(mounts, list | tuple | dict):
        return mounts
    if isinstance(mounts, str) and re.search(r"\d\s*[x\N{MULTIPLICATION SIGN}]\s*\d", mounts):
        raise ValueError(f"cannot read {shown(mounts)}; write four twin mounts as [{{ count = 4, guns = 2 }}]")
    return [{"count": TypeAdapter(MountCount).validate_python(mounts)}]


class Battery(Model):
    mounts: Annotated[tuple[Mount, ...], BeforeValidator(_single_mounts), Said("mount")]
    bands: Annotated[tuple[Band, ...], Said("range band")] = ()
    gun: Annotated[Gun, Said("{}")] | None = None
    melee: Annotated[StrictBool, Said("use in close combat")] = False
    torpedo: Annotated[StrictBool, Said("use as torpedoes")] = False
    rounds_per_gun: Annotated[Whole, NotNegative, Said("rounds a gun")] | None = None
    attack: Name | None = None
    values: Values = Field(default_factory=dict)

    @property
    def gun_count(self) -> int:
        return sum(mount.count * mount.guns for mount in self.mounts)

    @model_validator(mode="after")
    def _check_bands(self) -> Self:
        if not self.bands and self.gun is None and self.attack is None:
            raise BadKeyError((), "needs `bands`, or a `gun` to derive them from")
        for place, (nearer, farther) in enumerate(pairwise(self.bands), start=1):
            if farther.to <= nearer.to:
                raise BadKeyError(
                    ("bands", place, "to"), f"must exceed the {nearer.to:,.0f} yd before it; list bands nearest first"
                )
        return self


class UnitClass(Model):
    batteries: Annotated[dict[Name, Battery], Said("battery")] = Field(default_factory=dict)


class Unit(Model):
    ammunition: Annotated[Share, Said("share of ammunition left")] = 1.0
    guns_out: Annotated[dict[Name, Annotated[Whole, NotNegative]], Said("{} guns out of action")] = Field(
        default_factory=dict
    )


class Conduct(Model):
    accuracy: Annotated[Number, NotNegative] = 1.0
