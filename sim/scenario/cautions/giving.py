"""Warnings about a scenario that loads: each is given once, and of a study only if it holds across the study."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from typing import NamedTuple

from sim.scenario.cautions.harmless import harmless_sides, sides_out_of_reach
from sim.scenario.cautions.idle import why_idle
from sim.scenario.cautions.idle.rules import why_rule_idle
from sim.scenario.cautions.prospects import Prospects
from sim.scenario.cautions.remarks import inheritances, slips
from sim.scenario.reading.authorship import own_ruleset_layers, stated_keys
from sim.scenario.reading.overlays import Layer, keys_held
from sim.scenario.reading.resolving import from_layers, variant_layer
from sim.scenario.schema.ruleset import Ruleset
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import InputError, KeyPath, dotted, printable, warn_once

MOST_KEYS_NAMED = 8
MOST_WARNINGS = 20
# A study tries each factor's values before it fights, so its first loads show most of what it will vary.
_LOADS_KEPT = 200
# An umpire may give any order, and bring on any unit.
_UMPIRES_TABLES = ("sides", "victory", "classes")


class _Key(NamedTuple):
    """A file's key may be there for another day, so it is judged less strictly than one that is set or varied."""

    path: KeyPath
    is_strict: bool


class _Idle(NamedTuple):
    path: KeyPath
    reason: str
    layer: Layer


class _Gathering:
    """What the loads of one command or call have shown so far."""

    def __init__(self, is_umpired: bool) -> None:
        self.is_umpired = is_umpired
        self.settled: set[_Key] = set()  # seen to have an effect, or warned of
        self.idle: dict[_Key, _Idle] = {}
        self.scenarios: list[Scenario] = []
        self.remarks: dict[str, str] = {}  # each with its origin
        self.told: set[str] = set()
        self.of_points: set[str] = set()  # the remarks that first came up at a point
        self.out_of_reach: dict[str, str] | None = None  # at every point

    def add(self, scenario: Scenario, is_point: bool) -> None:
        if scenario._plugins:  # A plugin may read any key and do any harm, so no warning of that kind is certain.
            self.remarks |= dict.fromkeys(slips(scenario), _origin(scenario._layers[-1]))
            return
        if len(self.scenarios) < _LOADS_KEPT:
            self.scenarios.append(scenario)
        battles = {is_strict: Prospects(scenario, is_strict) for is_strict in (False, True)}
        for path, layer in self._in_question(scenario._layers).items():
            key = _Key(path, layer.file is None)
            if key not in self.settled and not (self.is_umpired and path[0] in _UMPIRES_TABLES):
                self._judge(key, battles[key.is_strict], layer)
        for path, layer in stated_keys(own_ruleset_layers(scenario)).items():
            is_overridden = any(keys_held(over.table, path) == len(path) for over in scenario._layers)
            if (key := _Key(path, False)) not in self.settled and not is_overridden:
                self._note(key, _idle_rule(scenario.rules, path, layer))
        self._remark(battles[True], is_point)

    def warnings(self, is_finished: bool) -> list[str]:
        """Those not yet given.

        Until the study is finished, a key may yet meet the point at which it counts. So any load clears it.
        """
        self._excuse_by_variants()
        due = dict(self.idle)
        for scenario in () if is_finished else self.scenarios:
            for key in _live_in(scenario, list(due)):
                del due[key]
        messages = [*self._remarks_due(is_finished), *_messages(due.values())]
        for key in due:
            self._note(key, None)
        return _cut_short(messages)

    def excuse(self, path: KeyPath) -> None:
        for is_strict in (False, True):
            self._note(_Key(path, is_strict), None)

    def _in_question(self, layers: Sequence[Layer]) -> dict[KeyPath, Layer]:
        """A point adds a layer to its study's scenario, of whose keys only the idle ones are still in doubt."""
        first = self.scenarios[0]._layers
        if layers is first or layers[: len(first)] != first:
            return stated_keys(layers)
        in_doubt = {key.path: idle.layer for key, idle in self.idle.items() if idle.layer in first}
        return in_doubt | stated_keys(layers[len(first) :])

    def _excuse_by_variants(self) -> None:
        """A key of the file may be there for one of its variants, and a variant's for use beside another."""
        written: dict[str, list[_Key]] = {}
        for key, idle in self.idle.items():
            if idle.layer.variant or not key.is_strict:
                written.setdefault(idle.layer.variant, []).append(key)
        for variant, keys in islice(written.items(), MOST_WARNINGS):
            for scenario in _under_each_variant(self.scenarios[0], variant):
                for key in _live_in(scenario, keys):
                    self._note(key, None)

    def _judge(self, key: _Key, battle: Prospects, layer: Layer) -> None:
        if not (reason := _reason(battle, key.path)):
            self._note(key, None)
            self._note(key._replace(is_strict=False), None)
            return
        # An order that comes too late is named once, and not by each of its keys.
        item = key.path[:-1]
        is_whole_item = item and isinstance(item[-1], int) and _reason(battle, item) == reason
        self._note(key, _Idle(item if is_whole_item else key.path, reason, layer))

    def _note(self, key: _Key, idle: _Idle | None) -> None:
        if idle:
            self.idle.setdefault(key, idle)
        else:
            self.settled.add(key)
            self.idle.pop(key, None)

    def _remark(self, battle: Prospects, is_point: bool) -> None:
        remarks, out_of_reach = [*slips(battle.scenario), *inheritances(battle)], []
        origin = _origin(battle.scenario._layers[-1])
        if not self.is_umpired:
            remarks += harmless_sides(battle)
            if not is_point or self.out_of_reach != {}:
                out_of_reach = [*sides_out_of_reach(battle)]
        if is_point:
            # Plans that never meet are a fair part of a study, unless they are all that it has.
            so_far = dict.fromkeys(out_of_reach, origin) if self.out_of_reach is None else self.out_of_reach
            self.out_of_reach = {remark: so_far[remark] for remark in out_of_reach if remark in so_far}
            self.of_points.update(remark for remark in remarks if remark not in self.remarks)
            self.remarks |= {remark: origin for remark in remarks if remark not in self.remarks}
        else:
            self.remarks = dict.fromkeys([*remarks, *out_of_reach], origin) | self.remarks

    def _remarks_due(self, is_finished: bool) -> Iterator[str]:
        for remark, origin in ((self.out_of_reach or {} if is_finished else {}) | self.remarks).items():
            if remark not in self.told:
                self.told.add(remark)
                where = "at one or more of the study's points, " * (remark in self.of_points)
                yield f"{where}{remark} ({origin})."


_gathering: ContextVar[_Gathering | None] = ContextVar("gathering", default=None)


@contextmanager
def gathered(is_umpired: bool = False) -> Iterator[None]:
    """Judge all the scenarios that are loaded within as one, and warn at the end. A refusal comes with no warnings."""
    if _gathering.get():
        yield
        return
    gathering = _Gathering(is_umpired)
    token = _gathering.set(gathering)
    try:
        yield
    finally:
        _gathering.reset(token)
    _log(gathering.warnings(is_finished=True))


@contextmanager
def points_unjudged() -> Iterator[None]:
    """For points that a study makes up by itself, in which the user has nothing to mend."""
    token = _gathering.set(None)
    try:
        yield
    finally:
        _gathering.reset(token)


def warn_so_far() -> None:
    """Give the warnings that are already sure, before a study starts to fight."""
    if gathering := _gathering.get():
        _log(gathering.warnings(is_finished=False))


def consider(scenario: Scenario) -> None:
    """Outside a question a warning is given once in a process, since a command or a program may load a file often."""
    gathering = _gathering.get() or _Gathering(is_umpired=False)
    gathering.add(scenario, is_point=False)
    for message in () if _gathering.get() else gathering.warnings(is_finished=True):
        warn_once(message)


def consider_point(scenario: Scenario) -> None:
    """Outside its study, as when a stored run is replayed, a point has been judged already."""
    if gathering := _gathering.get():
        gathering.add(scenario, is_point=True)


def excuse_forces(scenario: Scenario, stand_in: Scenario) -> None:
    """Whom its own units cannot hurt is nothing to a study that replaces them, unless the same holds of `stand_in`."""
    if (gathering := _gathering.get()) and not scenario._plugins:
        own, lasting = ({*harmless_sides(Prospects(each, True))} for each in (scenario, stand_in))
        gathering.told |= own - lasting


def excuse_keys(paths: Iterable[KeyPath]) -> None:
    """For keys that a study reads, though no battle may."""
    if gathering := _gathering.get():
        for path in paths:
            gathering.excuse(path)


def consider_ruleset(rules: Ruleset, layers: Sequence[Layer]) -> None:
    stated = stated_keys([layer._replace(table={"rules": layer.table}) for layer in layers])
    idle = filter(None, (_idle_rule(rules, path, layer) for path, layer in stated.items()))
    for message in _cut_short([*_messages(idle)]):
        warn_once(message)


def _idle_rule(rules: Ruleset, path: KeyPath, layer: Layer) -> _Idle | None:
    """A ruleset's file serves many battles, so its keys are judged only against each other."""
    reason = why_rule_idle(rules, path[1:])
    return _Idle(path, reason, layer) if reason else None


def _reason(battle: Prospects, path: KeyPath) -> str | None:
    try:
        return why_idle(battle, path)
    except LookupError:  # A later layer replaced the list or the gun that it was in.
        return None


def _live_in(scenario: Scenario, keys: list[_Key]) -> Iterator[_Key]:
    battles = {is_strict: Prospects(scenario, is_strict) for is_strict in (False, True)}
    for key in keys:
        with suppress(LookupError):
            if not why_idle(battles[key.is_strict], key.path):
                yield key


def _under_each_variant(scenario: Scenario, beside: str) -> Iterator[Scenario]:
    """And under none. The variant `beside`, if any, is laid over each."""
    files = [layer for layer in scenario._layers if layer.file]
    others = [layer for layer in scenario._layers if not (layer.file or layer.variant)]
    for name in ("", *scenario.variants) if scenario.variants else ():
        with suppress(InputError):
            yield from_layers([*files, *(variant_layer(files, own, "") for own in (name, beside) if own), *others])


def _origin(layer: Layer) -> str:
    """A setting may have come from any flag, or from a study file."""
    return layer.origin.removesuffix(", --set")


def _messages(idle: Iterable[_Idle]) -> Iterator[str]:
    """One for all the keys that share a reason."""
    groups: dict[tuple[str, str], dict[str, None]] = {}
    for path, reason, layer in idle:
        groups.setdefault((reason, _origin(layer)), {})[f"`{dotted(path)}`"] = None
    for (reason, origin), keys in groups.items():
        names = [*keys]
        if len(names) > MOST_KEYS_NAMED:
            names[MOST_KEYS_NAMED - 1 :] = [f"{len(names) - MOST_KEYS_NAMED + 1:,} more keys"]
        subject = f"{', '.join(names[:-1])} and {names[-1]} do" if names[1:] else f"{names[0]} does"
        yield f"{subject} nothing {reason} ({origin})."


def _cut_short(messages: list[str]) -> list[str]:
    rest = [f"there are {len(messages) - MOST_WARNINGS:,} more warnings; mend these to see them."]
    return [*map(printable, messages[:MOST_WARNINGS]), *(rest if messages[MOST_WARNINGS:] else ())]


def _log(messages: list[str]) -> None:
    for message in messages:
        logging.getLogger("sim").warning("Warning: %s", message)
