"""Has each of a scenario's plugins lay out its parts and hang its rules, after the built-in families."""

from collections.abc import Iterator, Mapping
from inspect import signature
from typing import Any, NamedTuple

from sim.core.jit import as_python
from sim.core.parts import Part, Step
from sim.core.records import DeclarationError, Record, filled
from sim.families import draft as families
from sim.families.tabletop.turns import measure_long_move
from sim.plugin.actions import free_the_room
from sim.plugin.additions import Additions, additions_of, code_of
from sim.plugin.compiling import hung
from sim.plugin.native import CONSTANTS, PROVISION
from sim.scenario.plugins.plugin import Plugin, part_of
from sim.values.errors import shown, unknown

HOOKS = (
    "start",
    "reroll",
    "open_move",
    "after_tick",
    "after_moving",
    "fire",
    "land",
    "suffer",
    "before_judging",
    "tally",
)
MOST_TICKETS = 1_000_000


class Listed(NamedTuple):
    """A ship as the scenario has her. `unit` has her own keys, with her side's conduct, and `built` her class's."""

    side: str
    name: str
    unit: Any
    built: Any


class Draft:
    """What a plugin's `lay_out` is handed. `ships` are in the order of `battle.units`, and `sides` by their number."""

    def __init__(self, whole: families.Draft, plugin: Plugin, additions: Additions) -> None:
        self.scenario: Any = whole.scenario
        self.constants, self.sides = whole.constants, [*whole.side_names]
        self.ships = [Listed(*key, ship.unit, whole.class_of(ship.unit)) for key, ship in whole.ships.items()]
        self._whole, self._plugin, self._battle_type = whole, plugin, additions.battle_types[plugin]
        self._parts, self._has_rules, self._tickets = additions.own_parts[plugin], False, 0

    def add(self, **parts: Any) -> None:
        """Give parts their opening state: a dictionary for a record, and for rows a list, or how many there are."""
        for name, given in parts.items():
            if name not in self._parts:
                raise DeclarationError(f"{unknown('part', name, self._parts)}; declare it in the plugin's `Battle`")
            self._whole.parts[part_of(self._plugin.name, name)] = _filled(name, self._parts[name], given)

    def use(self, **rules: Step) -> None:
        """Hang a rule on each of these hooks. It is called after the built-in ones."""
        for hook, rule in rules.items():
            if hook not in HOOKS:
                raise DeclarationError(unknown("hook", hook, HOOKS))
            if not getattr(rule, "is_rule", False) or len(signature(as_python(rule)).parameters) != 2:
                raise DeclarationError(f"`{hook}` takes a function of the battle and an index, with `@rule` above it")
            self._whole.use(**{hook: hung(rule, code_of(self._plugin), self._battle_type)})
            self._whole.drop(time_move=measure_long_move)  # It may act in any move.
            self._has_rules = True

    def make_room(self, *, tickets: int) -> None:
        """For the most tickets that the plugin drops in a move, counting only one fire phase."""
        if not 0 <= tickets <= MOST_TICKETS or tickets % 1:
            raise DeclarationError(f"`tickets` must be a whole number from 0 to {MOST_TICKETS:,}, not {shown(tickets)}")
        self._tickets += int(tickets)

    def ticks(self, minutes: float) -> int:
        """The first tick at or after this time."""
        return self._whole.ticks(minutes)

    def _finish(self) -> None:
        source, laid_out = code_of(self._plugin).source, self._whole.parts
        for name, part in self._parts.items():
            if self._has_rules and not part.is_rows and part_of(source.name, name) not in laid_out:
                with source.blaming("Battle", name):
                    self.add(**{name: {}})
        # The row of a metric is found by its address, with no check.
        for metric in self._plugin.metrics:
            for level, wanted in {"battle": 1, "side": len(self.sides), "ship": len(self.ships)}.items():
                name = (getattr(metric, level) or "").partition(".")[0]
                if name in laid_out and (rows := len(laid_out[name])) != wanted:
                    problem = f"`{name.partition(':')[2]}` must have one row for each {level}, and has {rows}"
                    raise self._plugin.fault(("METRICS", metric.name), problem)


def lay_out_plugins(whole: families.Draft) -> Mapping[str, Part]:
    """Returns every part that the battle has."""
    plugins, tickets = whole.scenario._plugins, 0
    additions = additions_of(plugins)
    for plugin in plugins:
        draft, (source, module) = Draft(whole, plugin, additions), code_of(plugin)
        with source.blaming("lay_out"):
            module.lay_out(draft)
        draft._finish()
        tickets += draft._tickets * max(whole.sequence.count("fire"), 1)
    whole.parts |= {CONSTANTS: whole.constants, PROVISION: {"has_map": whole.scenario.rules.map, "tickets": tickets}}
    if tickets:
        whole.other_tickets += tickets
        whole.use(after_landing=hung(free_the_room, code_of(plugins[0]), additions.battle_types[plugins[0]]))
    whole.legend.known = additions.known
    return additions.parts


def _filled(name: str, part: Part, given: Any) -> Any:
    """At once, so that a fault is laid at the line that has given it."""
    is_record = issubclass(part.kind, Record)
    if part.is_rows and isinstance(given, Mapping):
        raise DeclarationError(f"`{name}` is rows, and takes a list")
    rows = [given] if not part.is_rows else [{} if is_record else 0] * given if isinstance(given, int) else [*given]
    if any(isinstance(row, Mapping) != is_record for row in rows):
        raise DeclarationError(f"`{name}` takes {'a dictionary of fields' if is_record else 'a number'} for each row")
    for path in (path for row in rows for path in _unset_in(row, name)):
        raise DeclarationError(f"`{path}` is given None, as for a key that is not set; give it a number")
    return filled(part.kind, rows)


def _unset_in(value: Any, path: str) -> Iterator[str]:
    """NumPy would take None for NaN."""
    if value is None:
        yield path
    for field, own in value.items() if isinstance(value, Mapping) else ():
        yield from _unset_in(own, f"{path}.{field}")
