"""A budget for working out an attack, so that one which is too great is refused soon."""

from collections.abc import Hashable

from sim.values import limits
from sim.values.errors import BadKeyError


class Work:
    """It counts what the sums would cost afresh, so that what is refused does not depend on what was cached."""

    def __init__(self) -> None:
        self._left, self._paid = limits.STEPS, dict[Hashable, int]()

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            mend = "throw fewer dice, or have them depend on fewer figures that change"
            raise BadKeyError((), f"has too many different results to work out; {mend}")

    def spend_once(self, steps: int, on: Hashable) -> None:
        """On work that builds on itself, as a pool does on a smaller one of the same die."""
        paid = self._paid.get(on, 0)
        self._paid[on] = max(paid, steps)
        self.spend(self._paid[on] - paid)
