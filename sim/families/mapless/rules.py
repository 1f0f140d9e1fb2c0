"""With no map, a unit can only fight or leave."""

from sim.core.barrier import muster
from sim.core.damage import SLIVER
from sim.core.jit import step
from sim.core.state import Status
from sim.core.tape import emit
from sim.families.command.orders import has_orders_due, take_orders
from sim.families.command.records import Battle, Doctrine
from sim.families.movement.events import ESCAPES


@step
def obey_orders(battle: Battle, index: int) -> None:
    if has_orders_due(battle, battle.units[index]):
        take_orders(battle, battle.units[index])


@step
def leave_the_battle(battle: Battle, _: int) -> None:
    """One that withdraws, or whose side has lost enough to break off, is gone before the round's fire."""
    has_any_left = False
    for unit in battle.units:
        breaks_off = battle.sides[unit.side].share_lost + SLIVER >= unit.orders.break_off
        if unit.status == Status.ACTIVE and (breaks_off or unit.conduct.doctrine == Doctrine.WITHDRAW):
            unit.status, has_any_left = Status.ESCAPED, True
            emit(battle, ESCAPES, unit.place)
    if has_any_left:
        muster(battle)


@step
def stand_fast(battle: Battle, index: int) -> None:
    battle.units[index].fortune.ticks_stepped += 1
