"""The keys of orders, conduct and squadrons."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from sim.values import limits
from sim.values.errors import BadKeyError
from sim.values.fields import (
    Angle,
    Degrees,
    Knots,
    Model,
    Name,
    NotNegative,
    Position,
    Positive,
    Share,
    Text,
    Yards,
    one_of,
)
from sim.values.meanings import Said

Doctrine = Literal["hold", "engage", "withdraw"]
Targeting = Literal["nearest", "spread", "best"]
Formation = Literal["line-ahead", "line-abreast"]
Turns = Literal["in-succession", "together"]
Torpedoes = Literal["fire", "hold", "free"]
Spacing = Annotated[Yards, Positive]
Turn = Annotated[Angle, Field(ge=-180, le=180)]
Route = Annotated[tuple[Position, ...], Field(min_length=1, max_length=limits.POSITIONS)]
_DOCTRINE = Said(choices={"hold": "hold course"})
_TARGETING = Said(
    "choice of targets",
    choices={"nearest": "fire on the nearest", "spread": "spread the fire", "best": "fire where it does most good"},
)
_COURSES = ("heading", "turn", "turn_away", "route", "follows")


class Order(Model):
    speed: Knots | None = None
    heading: Degrees | None = None
    doctrine: Annotated[Doctrine, one_of(Doctrine), _DOCTRINE] | None = None
    preferred_range: Annotated[Yards, NotNegative] | None = None
    fire: Annotated[StrictBool, Said("leave to fire")] | None = None
    target: Text | None = None
    turn: Annotated[Turn, Said("turn to starboard")] | None = None
    turn_away: Annotated[Turn, Said("turn away from the enemy")] | None = None
    route: Annotated[Route, Said("waypoint")] | None = None
    turns: Annotated[Turns, one_of(Turns), Said("way of turning")] | None = None
    formation: Annotated[Formation, one_of(Formation)] | None = None
    follows: Annotated[Text, Said("squadron to follow")] | None = None
    smoke: Annotated[StrictBool, Said("smoke screen")] | None = None
    torpedoes: Annotated[Torpedoes, one_of(Torpedoes), Said("use of torpedoes")] | None = None

    @model_validator(mode="after")
    def _check_one_course(self) -> Self:
        first, *others = [key for key in _COURSES if getattr(self, key) is not None] or [""]
        for other in others:
            raise BadKeyError((other,), f"and `{first}` both give her a course; keep one")
        return self


class Conduct(Model):
    doctrine: Annotated[Doctrine, one_of(Doctrine), _DOCTRINE] = "engage"
    preferred_range: Annotated[Yards, NotNegative] | None = None
    break_off: Annotated[Share, Said("share of losses at which to break off")] | None = None
    targeting: Annotated[Targeting, one_of(Targeting), _TARGETING] | None = None
    target: Text | None = None
    pursues: Annotated[StrictBool, Said("pursuit")] = True
    accepts_odds: Annotated[StrictBool, Said("readiness to fight against the odds")] = True
    keeps_to_slowest: Annotated[StrictBool, Said("keeping to the slowest ship's speed")] = True
    open_fire_at: Annotated[Yards, NotNegative, Said("range for opening fire")] | None = None


class Unit(Model):
    route: Annotated[Route, Said("waypoint")] | None = None
    screens: Annotated[Text, Said("force to screen")] | None = None


class Squadron(Model):
    line: Annotated[tuple[Name, ...], Field(min_length=1), Said("place in the line")]
    formation: Annotated[Formation, one_of(Formation)] = "line-ahead"
    turns: Annotated[Turns, one_of(Turns), Said("way of turning")] = "in-succession"
    spacing: Spacing = 500.0
    follows: Annotated[Text, Said("squadron to follow")] | None = None
    screens: Annotated[Text, Said("force to screen")] | None = None
