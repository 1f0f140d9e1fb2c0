"""What a plugin declares. Unlike a built-in family's, none of it is registered anywhere, so none outlasts its use."""

from enum import IntEnum
from typing import TYPE_CHECKING, Any

from sim.core import damage, events, metrics, tickets
from sim.core.names import Declared
from sim.core.records import DeclarationError, Record
from sim.families import constants
from sim.values.errors import unknown

# The log and the player give every event these.
_OF_EVERY_EVENT = ("time_s", "clock", "event", "side", "unit", "whom", "target", "target_side", "step", "company")


class Provision(Record):
    """What the calls of every plugin need to know."""

    has_map: bool
    tickets: int  # Their share of the queue. They are held to it, so that a built-in rule never finds it full.
    dropped: int = 0


if TYPE_CHECKING:
    from sim.families.command.records import Unit
    from sim.families.table_fire import records as table_fire

    Ship = Unit

    class Battle(table_fire.Battle):
        provision_for_plugins: Provision

else:

    class Battle:
        """A plugin's subclass, of the same name, annotates each of its parts as a `Record` or as `Rows`."""

    class Ship:
        """One of `battle.units`: a ship, or under table fire a body of troops or a single aircraft."""

        def __init_subclass__(cls) -> None:
            raise DeclarationError("a plugin cannot add fields to `Ship`; give its `Battle` a row for each ship")


class Dice(Declared):
    """A stream of dice that no other rule rolls. It goes by its name, so an edit elsewhere keeps each run's luck."""

    is_built_in = False


class Cause(damage.Cause):
    """What a ship can be lost to. Its name goes in the log, and `words` finish the sentence "She ..."."""

    is_built_in = False


class Weapon(tickets.Weapon):
    """What a ticket is for, and a stream of dice too. The log calls it by `noun`, or else by its name."""

    is_built_in = False

    def __init__(self, name: str, cause: Cause, noun: str = "") -> None:
        if not isinstance(cause, Cause):
            raise DeclarationError('a weapon takes a name and a cause, as in Weapon("ram", Cause("ramming", "sinks"))')
        super().__init__(name, cause, noun=noun)


class Event(events.Event):
    """A line of the log. `words` are a deed in the singular, with a `{field}` for any value, and `{whom}`.

    A field's kind is `float`, `int`, `bool`, an `IntEnum`, or `Target` for the place of a ship.
    """

    is_built_in = False

    def __init__(self, name: str, words: str, /, **fields: type) -> None:
        super().__init__(name, words, **fields)
        sample: dict[str, Any] = {}
        for field, kind in fields.items():
            if kind is events.Target and "whom" not in sample:
                sample["whom"] = ""
            elif field in _OF_EVERY_EVENT:
                raise DeclarationError(f"the log has its own use for `{field}`; give the field another name")
            elif kind in (float, int, bool):
                sample[field] = kind()
            elif isinstance(kind, type) and issubclass(kind, IntEnum):
                sample[field] = ""
            else:
                raise DeclarationError(f"`{field}` must be float, int, bool, an IntEnum, or the event's one Target")
        try:
            words.format(**sample)
        except KeyError as error:
            raise DeclarationError(f"its words have an {unknown('field', error.args[0], sample)}") from None

    def told(self, entry: events.Entry, teller: events.Teller) -> str:
        """One that befalls `NOBODY` has a whole sentence for its words."""
        if "unit" in entry:
            return super().told(entry, teller)
        return str(self.words).format(**entry, whom=teller.whom(entry) if "target" in entry else "")


def Metric(  # noqa: N802  It stands for the class, with fewer promises.
    name: str, words: str, *, battle: str | None = None, side: str | None = None, ship: str | None = None
) -> metrics.Metric:
    """A column of the results at each level that names a field, as "PART.FIELD". `side` may be `TOTAL`."""
    return metrics.Metric(name, words, battle, side, ship)


def Constant(value: float, unit: str, means: str) -> constants.Constant:  # noqa: N802
    """A figure that rules read as `battle.constants.NAME`, and users set as `rules.constants.NAME`."""
    return constants.Constant("", unit, "", means, value)
