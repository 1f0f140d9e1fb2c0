"""The sections of a page that show single battles: how they went, and one or two to watch."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from sim.report.figures import battles
from sim.report.figures.inline import inline
from sim.report.figures.track import track_chart
from sim.report.pages.outline import Section
from sim.report.phrases.wording import Wording
from sim.report.questions.branch import is_only_a_line
from sim.report.replays.player import player_markup
from sim.report.topics.turning_points import LINE_NOTE, line_of
from sim.study.questions.branch import Branch
from sim.study.replays.fights import replay
from sim.study.replays.sample import Sample

MOST_DISTRIBUTIONS = 12


def single_battle_sections(result: Any, sample: Sample | None, can_fight: bool) -> Iterator[Section]:
    """Unless the battles `can_fight` again, there is only what their stored rows tell."""
    is_branch = isinstance(result, Branch)
    if is_branch and can_fight:
        yield from _branch_sections(result)
    if sample and not (is_branch and is_only_a_line(result)):
        yield from _battle_sections(sample, can_fight)


def _branch_sections(result: Branch) -> Iterator[Section]:
    if result.parent:
        parent, line = replay(result.scenario, result.parent.run, seed=result.seed), line_of(result)
        note = "This is the battle that was branched, as it went on with its own dice." + LINE_NOTE * bool(line)
        yield Section("The battle itself", note, player=player_markup(parent, line))
    if result.change:
        changed = result.replay(changed=True)
        tracks = [inline(track_chart, changed)] if result.scenario.rules.map else []
        yield Section("One battle with the change", "It is the first of them.", tracks, player=player_markup(changed))


def _battle_sections(sample: Sample, can_fight: bool) -> Iterator[Section]:
    batch, wording = sample.batch, Wording(sample.batch.scenario)
    note = "Figures that need single battles take the first runs, and say how many."
    yield Section("How the battles went", note, [*_course(sample, can_fight)])
    lengths = sample.values("duration_s")
    recorded = [metric for metric in batch.history if not wording.is_chance(metric)][:MOST_DISTRIBUTIONS]
    metrics = dict.fromkeys([*recorded, *(["duration_s"] if lengths.min() < lengths.max() else [])])
    spreads = [inline(battles.distribution, sample, metric=metric) for metric in metrics]
    yield Section("The real battle among the simulated ones" if recorded else "How long they lasted", figures=spreads)
    if can_fight:
        typical = sample.typical()
        note = f"Run {typical.run} has the commonest outcome, and lies nearest to the mean of the losses and the fire."
        tracks = [inline(track_chart, typical)] if batch.scenario.rules.map else []
        yield Section("A typical battle", note, tracks, player=player_markup(typical))


def _course(sample: Sample, can_fight: bool) -> Iterator[Markup]:
    has_ships, flights = bool(battles.ships_of(sample.batch)), battles.flights_of(sample.batch)
    if has_ships:
        yield inline(battles.fates, sample)
        yield inline(battles.losses, sample)
    if not can_fight:
        return
    if flights:
        yield inline(battles.aircraft_losses, sample)
    # In one table, the hundreds of hits on aircraft would crowd out the few on ships.
    if len({target in flights for _, target in sample.hits}) == 2:
        yield inline(battles.hits, sample, on="surface")
        yield inline(battles.hits, sample, on="air")
    else:
        yield inline(battles.hits, sample)
