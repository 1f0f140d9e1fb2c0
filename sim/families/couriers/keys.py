"""The keys of a ruleset's couriers."""

from typing import Annotated

from pydantic import Field, StrictBool

from sim.families.tabletop.keys import MOST_DICE
from sim.values.fields import Count, Model, Positive, Yards
from sim.values.meanings import Said


class Couriers(Model):
    present: Annotated[StrictBool, Said("use of couriers")] = True
    step: Annotated[Yards, Positive, Said("length of a courier's step")]
    dice: Annotated[Count, Field(le=MOST_DICE), Said("dice for a courier's ride")] = 0
    cost: Annotated[Count, Said("command points to send an order")] = 1
    leaderless: Annotated[Count, Said("moves that an order waits with no commander")] = 3


class Ruleset(Model):
    couriers: Annotated[Couriers, Said("{}")] | None = None
