"""The keys of aircraft, flights, decks and flak."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from sim.values.errors import BadKeyError, KeyPath
from sim.values.fields import (
    Angle,
    Degrees,
    Feet,
    FeetPerMinute,
    GameTime,
    Inches,
    Knots,
    Model,
    NotNegative,
    Positive,
    Pounds,
    Share,
    Text,
    Whole,
    Yards,
    one_of,
)
from sim.values.meanings import Said

AircraftType = Literal["fighter", "dive-bomber", "torpedo-bomber", "level-bomber", "scout"]
Mission = Literal["search", "strike", "escort", "patrol", "sweep", "return"]
Load = Literal["bombs", "torpedo"]
DeckState = Literal["spotted", "armed", "unarmed"]

_MISSION_ALIASES = {"cap": "patrol", "combat-air-patrol": "patrol", "fighter-sweep": "sweep"}
Few = Annotated[Whole, Field(ge=1, le=100)]


class AircraftGun(Model):
    count: Annotated[Few, Said("number of guns")] = 1
    calibre: Annotated[Inches, Positive]
    rounds: Annotated[Whole, Positive] | None = None
    flexible: Annotated[StrictBool, Said("flexible mounting")] = False


class Bombs(Model):
    count: Annotated[Few, Said("number of bombs")] = 1
    weight: Annotated[Pounds, Positive, Said("bomb weight")]


class AirTorpedo(Model):
    speed: Annotated[Knots, Positive]
    warhead: Annotated[Pounds, Positive]
    release_speed: Annotated[Knots, Positive] | None = None
    duds: Annotated[Share, Said("share of duds")] | None = None


class Loads(Model):
    bombs: Annotated[Bombs, Said("{}")] | None = None
    torpedo: Annotated[AirTorpedo, Said("torpedo {}")] | None = None


class Airframe(Model):
    """The particulars of a class of aircraft."""

    cruise_speed: Annotated[Knots, Positive, Said("cruising speed")] | None = None
    stall_speed: Annotated[Knots, Positive, Said("stalling speed")] | None = None
    climb: Annotated[FeetPerMinute, Positive, Said("rate of climb")] | None = None
    range: Annotated[Yards, Positive] | None = None
    weight: Annotated[Pounds, Positive] | None = None
    protected: Annotated[StrictBool, Said("armour and self-sealing tanks")] = False
    guns: Annotated[tuple[AircraftGun, ...], Field(max_length=100), Said("gun")] = ()
    loads: Annotated[Loads, Said("{}")] = Loads()


class Sortie(Model):
    """What a flight is to do, and how it starts."""

    mission: Annotated[Mission, one_of(Mission, _MISSION_ALIASES)] | None = None
    load: Annotated[Load, one_of(Load)] | None = None
    altitude: Annotated[Feet, Field(ge=0, le=60_000)] | None = None
    home: Annotated[Text, Said("home deck")] | None = None
    covers: Annotated[Text, Said("charge")] | None = None
    fuel: Annotated[Share, Positive, Said("fuel at the start")] | None = None
    deck: Annotated[DeckState, one_of(DeckState), Said("state on deck")] = "armed"
    launch: Annotated[GameTime, Said("time of launch")] | None = None
    sorties: Annotated[Whole, Field(ge=1, le=1000), Said("number of sorties")] | None = None
    sector: Annotated[tuple[Degrees, Degrees], Said("search sector", ends=("start", "end"))] | None = None
    radius: Annotated[Yards, Positive, Said("search radius")] | None = None
    course_error: Annotated[Angle, Said("error in course")] = 0.0
    splits: Annotated[StrictBool, Said("attack from both bows")] = False


class AntiAircraft(Model):
    """A ship's barrels: 3 inches and up, 28 to 40 mm, and smaller."""

    heavy: Annotated[Whole, NotNegative, Field(le=1000)] = 0
    medium: Annotated[Whole, NotNegative, Field(le=1000)] = 0
    light: Annotated[Whole, NotNegative, Field(le=1000)] = 0


class UnitClass(Airframe):
    air_radar: Annotated[Yards, NotNegative, Said("air radar range")] = 0.0
    anti_aircraft: Annotated[AntiAircraft, Said("{} anti-aircraft guns")] = AntiAircraft()


class Conduct(Model):
    waits_for_escort: Annotated[StrictBool, Said("waiting for the escort")] = True
    rearms: Annotated[StrictBool, Said("rearming")] = False
    recovers_first: Annotated[StrictBool, Said("landing aircraft before launching")] = True


class Unit(Sortie):
    deck_closed: Annotated[GameTime, Said("time until the deck opens")] = 0.0


class Order(Model):
    altitude: Annotated[Feet, Field(ge=0, le=60_000)] | None = None

    def check_suits_a_ship(self, within: KeyPath) -> None:
        if self.altitude is not None:
            raise BadKeyError((*within, "altitude"), "is for a flight; remove it")
