"""The keys of the weather, radar and contacts."""

from typing import Annotated, Final, Literal

from pydantic import Field

from sim.values.fields import (
    Degrees,
    GameTime,
    Knots,
    Model,
    NotNegative,
    Position,
    Positive,
    Share,
    Text,
    Whole,
    Yards,
    one_of,
)
from sim.values.meanings import Said
from sim.values.spreads import UncertainRange, nominal

Light = Literal["day", "dusk", "night", "almanac"]
ALMANAC: Final = "almanac"  # the default, given a place and a start
# Ours: how far a large ship is seen in clear weather, with no moon.
CLEAR_VISIBILITY_YD = {"day": 40_000.0, "dusk": 16_000.0, "night": 10_000.0}


class WeatherChange(Model):
    at: Annotated[GameTime, Said("time")]
    light: Annotated[Light, one_of(Light)] | None = None
    visibility: Annotated[Yards, NotNegative] | None = None


class Squall(Model):
    """Rain that drifts with the wind. `centre` is where it is at the start."""

    centre: Position
    radius: Annotated[Yards, Positive]
    visibility: Annotated[Yards, Field(ge=1)] = 1500.0


class Weather(Model):
    visibility: UncertainRange | None = None
    sea_state: Annotated[Whole, Field(ge=0, le=9)] = 0
    light: Annotated[Light, one_of(Light)] = "day"
    cloud: Annotated[Share, Said("cloud cover")] = 0.0
    light_from: Annotated[Degrees, Said("bearing of the light")] | None = None
    wind_from: Annotated[Degrees, Said("direction of the wind")] | None = None
    wind_speed: Annotated[Knots, NotNegative] | None = None
    squalls: Annotated[tuple[Squall, ...], Said("squall")] = ()
    changes: Annotated[tuple[WeatherChange, ...], Said("weather change")] = ()

    @property
    def visibility_yd(self) -> float:
        """At the start or, under the almanac, at most."""
        clear_yd = CLEAR_VISIBILITY_YD["day" if self.light == ALMANAC else self.light]
        return clear_yd if self.visibility is None else nominal(self.visibility)


class Contact(Model):
    """A report of an enemy ship that a side gets without finding her itself."""

    unit: Annotated[Text, Said("ship reported")]
    at: Annotated[GameTime, Said("time")] = 0.0
    position: Annotated[Position, Said("reported position")] | None = None
    error: Annotated[Yards, NotNegative] = 0.0


class Scenario(Model):
    weather: Annotated[Weather, Said("{}")] = Weather()


class UnitClass(Model):
    radar: Annotated[Yards, NotNegative, Said("radar range")] | None = None


class Side(Model):
    contacts: Annotated[tuple[Contact, ...], Said("contact report")] = ()
