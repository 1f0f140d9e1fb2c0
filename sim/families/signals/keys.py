"""The keys of conditions, delays and zones."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from sim.values import limits
from sim.values.errors import BadKeyError
from sim.values.fields import Model, Name, NotNegative, Position, Positive, Share, Text, Yards
from sim.values.meanings import Said
from sim.values.spreads import UncertainGameSpan


class When(Model):
    """Conditions, which must all hold."""

    enemy_within: Annotated[Yards, NotNegative, Said("range within which the enemy must be")] | None = None
    enemy_beyond: Annotated[Yards, NotNegative, Said("range beyond which the enemy must be")] | None = None
    sights: Annotated[Text, Said("unit that must be in sight")] | None = None
    lost: Annotated[Text, Said("unit that must be lost")] | None = None
    crippled: Annotated[Text, Said("unit that must be crippled")] | None = None
    torpedoes_sighted: Annotated[StrictBool, Said("condition that torpedoes are sighted")] | None = None
    life_below: Annotated[Share, Said("share of life to have fallen below")] | None = None
    in_zone: Annotated[Name, Said("zone to be in")] | None = None

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not self.model_dump(exclude_none=True):
            raise BadKeyError((), f"has no condition; give one of {', '.join(When.model_fields)}")
        return self


class Zone(Model):
    centre: Position | None = None
    radius: Annotated[Yards, Positive] | None = None
    outline: (
        Annotated[tuple[Position, ...], Field(min_length=3, max_length=limits.POSITIONS), Said("corner")] | None
    ) = None

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if (self.centre is None, self.radius is None) != (self.outline is not None,) * 2:
            raise BadKeyError((), "give either `centre` and `radius`, or `outline`")
        return self


class Order(Model):
    when: Annotated[When, Said("{}")] | None = None
    delay: UncertainGameSpan | None = None


class Scenario(Model):
    zones: Annotated[dict[Name, Zone], Field(max_length=limits.ZONES), Said("zone")] = Field(default_factory=dict)
