"""An umpire's orders, while couriers carry them."""

from collections.abc import Callable
from typing import Any

from sim.core.records import filled
from sim.core.state import NOBODY
from sim.families.command.orders import guide_of
from sim.families.couriers.layout import ROOM_FOR_UMPIRES_DISPATCHES
from sim.families.couriers.records import Dispatch, Errand
from sim.families.couriers.rules import needs_courier
from sim.values.errors import InputError

Deed = Callable[[int], None]  # carries out an order, given the place of the unit that has received it


class Dispatches:
    """The rules carry each dispatch, and this keeps what it says."""

    def __init__(self, battle: Any) -> None:
        self._battle = battle
        self._deeds: dict[int, Deed] = {}  # by their rows, in the order of writing
        self._written = 0  # since the last were sent

    def make_room(self, count: int) -> None:
        """For orders that will be sent when the next move starts. Raises `InputError` if there is none."""
        if len(self._battle.dispatches) and len(self._deeds) + self._written + count > ROOM_FOR_UMPIRES_DISPATCHES:
            raise InputError(f"an umpire can have at most {ROOM_FOR_UMPIRES_DISPATCHES:,} orders on their way")
        self._written += count

    def send(self, place: int, is_signal: bool, deed: Deed) -> None:
        """Do it at once if no courier is needed, and otherwise when he has arrived."""
        battle, tick = self._battle, int(self._battle.progress.tick)
        self._written = 0
        if not (len(battle.dispatches) and place < len(battle.units) and needs_courier(battle, place, tick)):
            deed(place)
            return
        rows = range(len(battle.dispatches) - ROOM_FOR_UMPIRES_DISPATCHES, len(battle.dispatches))
        row = next(row for row in rows if row not in self._deeds)
        squadron = battle.units[place].conduct.squadron if is_signal else NOBODY
        fields = {"unit": place, "squadron": squadron, "errand": Errand.UNSENT, "written_tick": tick}
        battle.dispatches[row], self._deeds[row] = filled(Dispatch, [fields])[0], deed

    def open_those_delivered(self) -> None:
        for row in [*self._deeds]:
            dispatch = self._battle.dispatches[row]
            if dispatch.errand in (Errand.NONE, Errand.DELIVERED):
                deed, squadron = self._deeds.pop(row), int(dispatch.squadron)
                place = int(dispatch.unit) if squadron == NOBODY else guide_of(self._battle, squadron)
                if dispatch.errand == Errand.DELIVERED and place != NOBODY:
                    deed(place)
