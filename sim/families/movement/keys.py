"""The keys of momentum and turning."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from sim.values.fields import Count, Knots, Model, NotNegative, Positive, Share, Yards, one_of
from sim.values.meanings import Said

Law = Literal["rate", "signal", "steps", "dice", "free"]


class Momentum(Model):
    law: Annotated[Law, one_of(Law), Said("law of momentum")]
    astern_speed: Annotated[Share, Said("share of top speed astern")]

    # A rate: knots in one tick.
    gain: Annotated[Knots, Positive, Said("speed gained in a tick")]
    loss: Annotated[Knots, Positive, Said("speed lost in a tick")]
    backing: Annotated[Knots, Positive, Said("speed lost in a tick when backing")]
    turn_loss: Annotated[Knots, NotNegative, Said("speed lost in a tick of turning")]
    turn_speed: Annotated[Share, Positive, Said("share of speed kept in a turn")]

    # By signal: shares of its speed in one move.
    first_fraction: Annotated[Share, Positive, Said("change of speed in the first move after a signal")] = 0.25
    fraction: Annotated[Share, Positive, Said("change of speed in each later move")] = 0.5

    # By steps or dice: paces in one move.
    step: Annotated[Yards, Field(ge=0.01), Said("length of a pace")] | None = None
    step_speed: Annotated[Knots, Field(ge=0.001), Said("speed of one pace")] | None = None
    faster: Annotated[Count, Positive, Said("paces gained in a move")] = 1
    slower: Annotated[Count, Positive, Said("paces lost in a move")] = 1
    least: Annotated[Count, Said("slowest pace")] = 0
    stops_from: Annotated[Count, Positive, Said("pace from which a unit can stop")] | None = None
    reverses: Annotated[StrictBool, Said("going astern")] = False
    charge: Annotated[Count, Said("dice in a charge")] = 0
    stumbles_on: Annotated[Count, Said("throw on which a unit stumbles")] = 0


class Rates(Model):
    """A class's own knots a tick, in place of the ruleset's."""

    gain: Annotated[Knots, Positive, Said("speed gained in a tick")] | None = None
    loss: Annotated[Knots, Positive, Said("speed lost in a tick")] | None = None
    backing: Annotated[Knots, Positive, Said("speed lost in a tick when backing")] | None = None
    turn_loss: Annotated[Knots, NotNegative, Said("speed lost in a tick of turning")] | None = None


class Ruleset(Model):
    momentum: Annotated[Momentum, Said("{}")]


class UnitClass(Model):
    tactical_diameter: Annotated[Yards, Positive] | None = None
    momentum: Annotated[Rates, Said("{}")] = Rates()
