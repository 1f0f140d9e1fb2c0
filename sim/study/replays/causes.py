"""What each ship was lost to, and who last struck her, over a batch's first runs."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.core.metrics import Metric
from sim.core.state import NOBODY
from sim.engine.layout import lay_out
from sim.engine.results import Column
from sim.scenario.wording.titles import UnitKey
from sim.study.running.chunks import Setup

if TYPE_CHECKING:  # It imports Polars, which a batch that is only printed does without.
    from sim.study.replays.sample import Sample

# A second or two of battles, but enough of a great fleet's to show the usual causes.
UNIT_TICKS_FOUGHT, FEWEST_RUNS, MOST_RUNS = 5_000_000, 100, 1000
_ASKED = tuple(Metric(name, name, ship=f"units.fortune.{name}") for name in ("lost", "cause", "harmed_by"))


@dataclass(frozen=True)
class Losses:
    """One ship's losses, counted by the words of their cause and by the enemy who last struck her."""

    causes: Counter[str] = field(default_factory=Counter)
    by: Counter[UnitKey] = field(default_factory=Counter)


class Causes(NamedTuple):
    """The losses of each ship that was lost in any of so many `runs`."""

    runs: int
    losses: dict[UnitKey, Losses]


def causes_of_loss(sample: "Sample") -> Causes:
    batch, processes = sample.batch, sample.batch.processes
    affordable = UNIT_TICKS_FOUGHT * batch.runs // max(batch.unit_ticks, 1)
    runs = range(first := int(sample.rows["run"][0]), first + min(max(affordable, FEWEST_RUNS), MOST_RUNS, batch.runs))
    if origin := sample.origin():
        layout, fight = origin.lay_out(batch.scenario, metrics=_ASKED)
        results = fight(batch.seed, runs, "compiled", None)
    else:
        layout = lay_out(batch.scenario, umpired=bool(processes), metrics=_ASKED)
        results = Setup(batch.scenario, layout, batch.seed, "simpy" if processes else "compiled", processes).fight(runs)
    losses: dict[UnitKey, Losses] = {}
    for battle in results[:, Column.FIRST_METRIC :].reshape(len(runs), -1, len(_ASKED)).astype(int).tolist():
        for ship, (is_lost, cause, by) in zip(layout.units, battle, strict=True):
            if is_lost:
                own = losses.setdefault(ship, Losses())
                declared: Any = layout.legend.known[cause]  # a cause, or the weapon that has one
                own.causes[getattr(declared, "cause", declared).words] += 1
                own.by.update([] if by == NOBODY else [layout.legend.movers[by]])
    return Causes(len(runs), losses)
