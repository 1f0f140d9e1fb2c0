"""The keys of land."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from sim.values import limits
from sim.values.errors import BadKeyError
from sim.values.fields import Model, Name, Position
from sim.values.meanings import Said


class Land(Model):
    outline: (
        Annotated[tuple[Position, ...], Field(min_length=3, max_length=limits.POSITIONS), Said("corner")] | None
    ) = None
    file: str | None = None
    # What the file held when it was read: the coordinates of a GeoJSON MultiPolygon. Text is quick to copy and compare.
    polygons: Annotated[str | None, Field(repr=False), Said("coastline")] = None
    present: Annotated[StrictBool, Said("presence")] = True

    @model_validator(mode="after")
    def _check_one_shape(self) -> Self:
        if (self.file is None, self.polygons is None) != (self.outline is not None,) * 2:
            raise BadKeyError((), "give either `outline` or `file`")
        return self

    @property
    def points(self) -> int:
        return len(self.outline) if self.outline else (self.polygons or "").count("],") + 1


class Scenario(Model):
    land: Annotated[dict[Name, Land], Field(max_length=limits.LANDS), Said("land")] = Field(default_factory=dict)
