"""The keys of victory and its terms."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from sim.values.fields import GameSpan, Model, Name, NotNegative, Number, Positive, Share, Text, Yards, one_of
from sim.values.meanings import Said

AtTimeLimit = Literal["undecided", "points"]


class Reaches(Model):
    zone: Annotated[Name, Said("zone to reach")]
    units: Annotated[tuple[Text, ...], Field(min_length=1), Said("arriving unit")]


class Terms(Model):
    """A side wins by meeting any one of these."""

    sunk_share: Annotated[Share, Positive, Said("share of the enemy to destroy")] | None = None
    crippled_share: Annotated[Share, Positive, Said("share of the enemy to cripple")] | None = None
    damaged_share: Annotated[Share, Positive, Said("share of the enemy's life to take")] | None = None
    sinks: Annotated[tuple[Text, ...], Said("enemy to destroy")] = ()
    escapes: Annotated[tuple[Name, ...], Said("unit to bring away")] = ()
    reaches: Annotated[Reaches, Said("{}")] | None = None


class Victory(Model):
    at_time_limit: Annotated[AtTimeLimit, one_of(AtTimeLimit), Said("verdict at the time limit")] = "undecided"
    margin: Annotated[Number, NotNegative, Said("lead in points needed to win")] = 0.0
    crippled_points: Annotated[Share, Said("share of points scored for a crippled ship")] = 0.0
    escape_after: Annotated[GameSpan, Said("time out of contact that ends the battle")] | None = None
    escape_range: Annotated[Yards, Positive, Said("range at which a ship has escaped")] | None = None
    play_on: Annotated[StrictBool, Said("playing on after a win")] = False
    terms: Annotated[dict[Name, Terms], Said("terms of victory")] = Field(default_factory=dict)


class Scenario(Model):
    victory: Annotated[Victory, Said("{}")] = Victory()
