"""Values in the units in which their user typed them."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, Protocol

from sim.report.phrases import digits
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.keys import Meaning
from sim.values import units
from sim.values.clock import clock_at, is_clock_time, moment
from sim.values.errors import printable
from sim.values.fields import ON_THE_CHART
from sim.values.quantities import split_quantity
from sim.words import counted, listed, spaced

SPREADS = {
    "uniform": "anywhere from {} to {}",
    "normal": "{}, give or take {}",
    "triangular": "{0} to {2}, likeliest {1}",
}
_SIGNS = {"": "", "%": "%", "deg": "°"}
_COUNTED = ("hits", "lengths", "mils", "moves", "rounds", "tons", "tubes")
_NAME = re.compile(r"[^\W\d][\w-]*")


class Meanings(Protocol):
    scenario: Scenario

    def meaning(self, path: str) -> Meaning: ...
    def side(self, name: str) -> str: ...
    def unit(self, key: tuple[str, str]) -> str: ...
    def unit_class(self, name: str) -> str: ...
    def squadron(self, side: str, name: str) -> str: ...


@dataclass(frozen=True)
class Unit:
    """One of `name` is `size` of the key's documented unit. With a `start`, minutes read as the time of day."""

    name: str = ""
    size: float = 1.0
    start: datetime | None = None

    def converted(self, value: float) -> float:
        return value / self.size

    def write(self, value: float, low: float = 0, high: float = 0) -> str:
        """To the digit that an interval from `low` to `high` puts in doubt. With none, as exactly as one would type."""
        if self.start:
            return (
                clock_at(self.start, 60 * value)
                .time()
                .isoformat("seconds" if high - low < 1 and value % 1 else "minutes")
            )
        place, own = digits.place_of(self.converted(low), self.converted(high)), self.converted(value)
        exact = f"{float(f'{own:.6g}'):,.10f}".rstrip("0").rstrip(".")
        return self.after(exact if place is None or isinstance(value, int) else digits.number(own, place))

    def after(self, figure: str) -> str:
        noun, space, rest = self.name.partition(" ")
        if noun in _COUNTED:
            return counted(figure, noun.removesuffix("s")) + space + rest
        return figure + _SIGNS.get(self.name, f" {self.name}")


def unit_typed(typed: Iterable[Any], documented: str, scenario: Scenario) -> Unit:
    """The first unit among the values as typed, or else the `documented` one."""
    for value in _figures_in(typed):
        if is_clock_time(value) and scenario.start and documented == "min":
            return Unit(start=moment(scenario.start))
        with suppress(ValueError):  # The value may be a word.
            if isinstance(value, str) and (spelt := split_quantity(value, documented)[1]):
                if spelt in ("move", "moves"):
                    return Unit("moves", scenario.rules.move)
                if spelt in ("%", "percent", "per cent"):
                    return Unit("%", 0.01)
                return Unit(spaced(units.symbol(spelt) or spelt), float(units.factor(spelt, documented)))
    return Unit(documented)


def as_typed(value: Any, path: str, meanings: Meanings) -> str:
    meaning = meanings.meaning(path)
    within: Callable[[Any, Any], str] = lambda key, own: as_typed(own, f'{path}."{key}"', meanings)  # noqa: E731
    match value:
        case bool():
            return "yes" if value else "no"
        case int() | float():
            is_year = path.rstrip('"').endswith("year")
            return str(value) if is_year else Unit(meaning.unit).write(value)
        case date() | str() if path.strip('"') == "start":
            begins = moment(value)
            return f"{begins:%H:%M} on {begins.day} {begins:%B %Y} ({begins.tzname()})"
        case date() | time():
            return value.isoformat().replace("T", " ")
        case Mapping():
            given = {key: own for key, own in value.items() if own is not None}
            for shape in given.keys() & SPREADS.keys():
                return SPREADS[shape].format(*(as_typed(own, path, meanings) for own in given[shape]))
            subjects = {key: meanings.meaning(f'{path}."{key}"').subject for key in given}
            return "; ".join(f"{subjects[key]}: {within(key, own)}" for key, own in given.items()) or "none"
        case list() | tuple():
            items = [within(place, own) for place, own in enumerate(value)]
            if meaning.ends and len(items) == 2:
                is_position = meaning.ends == ON_THE_CHART.ends
                return ", ".join(map("{} {}".format, items, meaning.ends)) if is_position else " to ".join(items)
            is_nested = any(isinstance(own, Mapping | list | tuple) for own in value)
            return listed([f"({item})" if is_nested and len(items) > 1 else item for item in items]) or "none"
    return "none" if value is None else meaning.choices.get(value) or _text(str(value), path, meanings)


def _text(text: str, path: str, meanings: Meanings) -> str:
    """A name gives way to its title, and a quantity stays as it is."""
    keys, scenario = [key.strip('"') for key in path.split(".")], meanings.scenario
    key = next(own for own in reversed(keys) if not own.isdecimal())
    if key == "class":
        return meanings.unit_class(text)
    if text in scenario.sides and key in ("first", "ticket_order"):
        return meanings.side(text)
    side, _, name = text.rpartition(".")
    side = side or next((own for own in keys[1:3] if own in scenario.sides), "")
    if side in scenario.sides and key not in ("title", "file") and not meanings.meaning(path).unit:
        if name in scenario.sides[side].squadrons and key in ("follows", "screens"):
            return meanings.squadron(side, name)
        if (side, name) in scenario.titles or name in scenario.sides[side].units:
            return meanings.unit((side, name))
    return spaced(text) if _NAME.fullmatch(text) and key not in ("title", "file", "plugins") else printable(text)


def _figures_in(typed: Iterable[Any]) -> Iterable[Any]:
    for value in typed:
        inner = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else None
        yield from [value] if inner is None else _figures_in(inner)
