"""The titles of the things that a scenario names."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from sim.families.batteries.keys import Battery
from sim.scenario.loading import load_class
from sim.scenario.reading.files import Table
from sim.scenario.reading.overlays import value_at
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import BadKeyError, InputError
from sim.words import capital, listed, spaced

UnitKey = tuple[str, str]  # side and name
Named = TypeVar("Named", bound=Hashable)

_BORE = re.compile(r"\d+(?:\.\d+)?[ -]?(?:cm|mm|inch|in|pounder)\b")
_ADJECTIVE = re.compile(r"(?:an|ish|ese|ch|Allied|Greek|Soviet)$")
_DEFINITE = re.compile(r"^[Tt]he |['\N{RIGHT SINGLE QUOTATION MARK}]s? ")
_SISTERS = re.compile(r"( class\b[^(]*) \(.*\)$")


def title_from(name: str) -> str:
    """For a thing that has none: "good-hope" is Good Hope."""
    return " ".join(map(capital, spaced(name).split()))


class Titles:
    """No two sides, units or classes read alike. A name that the scenario lacks is titled from its own letters."""

    def __init__(self, scenario: Scenario, *what_ifs: Table) -> None:
        """`what_ifs` are overlays that, like its variants, may bring in units of their own."""
        self.scenario, self._what_ifs = scenario, (*what_ifs, *scenario.variants.values())

    def side(self, name: str) -> str:
        """As it stands in a sentence. With no title of its own, "german" is "the German side"."""
        label, own = self.side_label(name), self.scenario.sides.get(name)
        return f"the {label} side" if not (own and own.title) and _ADJECTIVE.search(label) else label

    def side_label(self, name: str) -> str:
        """As it stands alone, in a table or a key."""
        return self._sides.get(name) or title_from(name)

    def unit(self, key: UnitKey) -> str:
        """A ship, a flight, an entry with a `count`, or a unit that only a what-if has."""
        if key in self._units:
            return self._units[key]
        side, name = key
        if side in self.scenario.sides and name in self.scenario.sides[side].units:
            return self.group(key)
        titles = (value_at(own, ("sides", side, "units", name, "title")) for own in self._what_ifs)
        return " ".join(str(next(filter(None, titles), title_from(name))).split())

    def group(self, key: UnitKey) -> str:
        """All the ships of an entry, as in "the Gunboat group" or "Beatty's destroyer group"."""
        side, name = key
        entry = self.scenario.sides[side].units.get(name) if side in self.scenario.sides else None
        title = (entry.title or title_from(name)) if entry else self.unit(key)
        return f"{title} group" if _DEFINITE.search(title) else f"the {title} group"

    def named(self, name: str) -> str:
        """A unit, given as "SIDE.UNIT"."""
        side, _, unit = name.partition(".")
        return self.unit((side, unit))

    def squadron(self, side: str, name: str) -> str:
        own = self.scenario.sides[side].squadrons.get(name) if side in self.scenario.sides else None
        if own is None:
            return title_from(name)
        guides = (ship for ship, its in self.scenario.rosters[side].items() if its.squadron == name)
        return own.title or f"{self.unit((side, next(guides, own.line[0])))}'s line"

    def unit_class(self, name: str) -> str:
        return self._classes.get(name) or _class_title(name, self.built(name))

    def batteries(self, built: UnitClass | None, names: Collection[str]) -> str:
        """As in "21 cm guns". Where others of the class have the same bore, they are "main 21 cm guns"."""
        nouns = {name: _battery_noun(name, own) for name, own in built.batteries.items()} if built else {}
        said = []
        for noun in dict.fromkeys(nouns.get(name, "") for name in names):
            own = [name for name in names if nouns.get(name, "") == noun]
            is_whole = len(own) == [*nouns.values()].count(noun)
            said.append(noun if is_whole else f"{listed([*map(spaced, own)])} {noun or 'guns'}")
        return listed(said)

    def variant(self, name: str) -> str:
        title = self.scenario.variants.get(name, {}).get("title", "")
        return " ".join(str(title).split()) or capital(spaced(name))

    def built(self, name: str) -> UnitClass | None:
        """The scenario's class of this name, or else the catalogue's."""
        with suppress(BadKeyError, InputError):
            return self.scenario.classes.get(name) or load_class(name)
        return None

    def class_of(self, key: UnitKey) -> UnitClass | None:
        side, name = key
        if side not in self.scenario.sides:
            return None
        ship = self.scenario.rosters[side].get(name)
        entry = ship.unit if ship else self.scenario.sides[side].units.get(name)
        return self.built(entry.class_name) if entry else None

    @cached_property
    def _sides(self) -> dict[str, str]:
        titles = {name: side.title or title_from(name) for name, side in self.scenario.sides.items()}
        return _told_apart(titles, {name: name for name in titles})

    @cached_property
    def _units(self) -> dict[UnitKey, str]:
        titles = {key: title_from(title) if title == key[1] else title for key, title in self.scenario.titles.items()}
        by_side = _told_apart(titles, {key: self.side_label(key[0]) for key in titles})
        shared = Counter(by_side.values())
        places = {key: str(place) for place, key in enumerate(titles, start=1)}
        return _told_apart({key: titles[key] if shared[own] > 1 else own for key, own in by_side.items()}, places)

    @cached_property
    def _classes(self) -> dict[str, str]:
        titles = {name: _class_title(name, built) for name, built in self.scenario.classes.items()}
        return _told_apart(titles, {name: spaced(name) for name in titles})


def _told_apart(titles: Mapping[Named, str], marks: Mapping[Named, str]) -> dict[Named, str]:
    uses = Counter(titles.values())
    return {key: title if uses[title] == 1 else f"{title} ({marks[key]})" for key, title in titles.items()}


def _class_title(name: str, built: UnitClass | None) -> str:
    """The catalogue lists a class's ships after its name, which is too much for a sentence."""
    return _SISTERS.sub(r"\1", built.title) if built and built.title else title_from(name)


def _battery_noun(name: str, battery: Battery) -> str:
    if battery.gun:
        # A gun goes by its nominal bore, which is in its title: the "21 cm" measures 209.3 mm.
        bore = _BORE.search(battery.gun.title)
        return f"{bore[0] if bore else f'{battery.gun.calibre:.3g}-inch'} guns"
    return spaced(name) if name.endswith("s") or battery.melee or battery.torpedo else f"{spaced(name)} battery"
