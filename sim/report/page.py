"""A study as one page that needs no network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import groupby
from typing import Any

from markupsafe import Markup

from sim.report.blocks import TEMPLATES, Block, Words, blocks_of, report_on
from sim.report.descriptions import place_and_time
from sim.report.figures import battles, studies, sweeps
from sim.report.figures.inline import inline
from sim.report.forces import loss_metrics
from sim.report.inputs import inputs_of
from sim.report.player import player_markup
from sim.scenario.schema.scenario import Scenario
from sim.study.questions.balance import Balance
from sim.study.questions.compare import Comparison
from sim.study.questions.price import Pricing
from sim.study.questions.run import RUNS, Batch, run
from sim.study.questions.sensitivity import Sensitivity
from sim.study.questions.sweep import Sweep
from sim.study.questions.tactics import Tactics
from sim.study.questions.validate import Validation
from sim.study.replays.sample import Sample, sample_of
from sim.study.store.manifest import afresh_command, is_current, other_rules, rules_version_of
from sim.study.store.results import Results
from sim.study.store.shell import command_line
from sim.version import RULES_VERSION
from sim.words import counted

MOST_CURVES = 6
_OWN_FIGURES: dict[type, Any] = {
    Balance: studies.balance,
    Pricing: studies.prices,
    Sensitivity: studies.sensitivities,
    Tactics: studies.tactics,
}


@dataclass(frozen=True)
class Section:
    title: str
    note: str = ""
    figures: list[Markup] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    player: Markup | None = None


def study_page(result: Any, command: str, scenarios: Sequence[Scenario] = ()) -> str:
    """`scenarios` are for a validation, which does not keep its own."""
    scenarios = scenarios or [result.scenario]
    sample = _sample_beside(result, scenarios[0]) if len(scenarios) == 1 else None
    return _page(result, scenarios, sample, command=command)


def folder_page(results: Results) -> str:
    result, manifest = results.result, results.manifest
    can_fight, sample = results._can_fight, None
    if isinstance(result, Batch | Comparison) and 0 in results._parts.points:
        sample = sample_of(results)
    elif can_fight:
        sample = _sample_beside(result, result.scenario)
    about = {
        "rules_version": rules_version_of(manifest),
        "release": manifest["versions"]["weathergage"],
        "notices": [*gaps_in(results)],
        "command": command_line(["reproduce", results.folder]) if can_fight else afresh_command(results.folder),
    }
    return _page(result, [result.scenario], sample, can_fight, **about)


def gaps_in(results: Results) -> Iterator[str]:
    """What a report on this folder cannot show, and why."""
    manifest = results.manifest
    if results.findings is None:
        held = counted(results._parts.runs_held, "run")
        yield f"This study is not finished. The report is on the {held} held so far."
    for gap in results._gaps:
        yield gap + " The findings are those of them all." * (gap in results._losses and results.findings is not None)
    if manifest["shard"]:
        yield "This is one slice of a study. Merge the slices for the whole."
    if not results._can_fight:
        why = "with figures that have since changed" if is_current(manifest) else f"under {other_rules(manifest)}"
        yield (
            f"These battles were fought {why}, so none can be replayed. The report leaves out what needs a replay "
            f"or a new battle, such as who hit whom. To run the study afresh: {afresh_command(results.folder)}"
        )
    if manifest["question"] == "compare" and "baseline" not in manifest:
        rules = manifest["inputs"]["points"][0]["rules"]
        if rules and rules not in manifest["rulesets"]:
            yield f"The folder kept only the name of the ruleset {rules}. The inputs list its keys as they are now."


def _sample_beside(result: Any, scenario: Scenario) -> Sample:
    """A study of many points has no battles of its own to show, so it shows the scenario as it stands."""
    return sample_of(result if isinstance(result, Batch | Comparison) else run(scenario, RUNS, seed=result.seed))


def _page(
    result: Any, scenarios: Sequence[Scenario], sample: Sample | None, can_fight: bool = True, **about: Any
) -> str:
    blocks = blocks_of(report_on(result))
    opening = [block for block in next(groupby(blocks, type))[1] if isinstance(block, Words)]
    blocks, title = blocks[len(opening) :], scenarios[0].title or "Untitled"
    # A report opens with words: a heading, unless it goes straight to the sentence that is its answer.
    heading = title if opening[0].text.endswith(".") else opening.pop(0).text
    sections = [] if isinstance(result, Batch) else [Section("The study", "", _own(result), blocks)]
    if sample:
        sections += _battle_sections(result, sample, blocks, can_fight)
    facts = {"rules_version": RULES_VERSION, "release": version("weathergage"), "notices": [], "seed": result.seed}
    return TEMPLATES.get_template("report.html").render(
        heading=heading,
        opening=opening,
        setting=place_and_time(scenarios[0]) if len(scenarios) == 1 else "",
        sections=sections,
        inputs=[table for scenario in scenarios for table in inputs_of(scenario)],
        **facts | about,
    )


def _own(result: Any) -> list[Markup]:
    if isinstance(result, Comparison):
        measures = dict.fromkeys([result.measure, *loss_metrics(result.scenario)])
        shared = [
            name for name in measures if all(name in own.outcomes | own.metrics for own in result.variants.values())
        ]
        return [inline(studies.differences, result, measure=name) for name in shared if result.variants]
    if isinstance(result, Validation):
        names = dict.fromkeys(own.scenario for own in result.observations)
        return [inline(studies.record, result, scenario=name) for name in names]
    if isinstance(result, Sweep):
        factors = [name for point in sweeps.points_measured(result)[:1] for name in point.values]
        views = [factors[:2], *([name] for name in factors[:MOST_CURVES] if len(factors) > 2)] if factors else []
        return [inline(sweeps.sweep, result, factors=view) for view in views]
    return [inline(_OWN_FIGURES[type(result)], result)] if type(result) in _OWN_FIGURES else []


def _battle_sections(result: Any, sample: Sample, blocks: list[Block], can_fight: bool) -> Iterator[Section]:
    batch, has_ships = sample.batch, bool(battles.ships_of(sample.batch))
    odds = [inline(draw, sample) for draw in ([battles.odds, battles.fates] if has_ships else [battles.odds])]
    if isinstance(result, Batch):
        yield Section("Odds and fates", "Lines are 95% intervals.", odds, blocks)
    else:
        note = "From here on the battles are those of the scenario as it stands, with nothing varied."
        yield Section("Odds and fates", note, odds, blocks_of(report_on(batch)))
    note = "Figures that need single battles take the first runs, and say how many."
    yield Section("How the battles went", note, [*_course(sample, can_fight)])
    lengths = sample.values("duration_s")
    metrics = dict.fromkeys([*batch.history, *(["duration_s"] if lengths.min() < lengths.max() else [])])
    spreads = [inline(battles.distribution, sample, metric=metric) for metric in metrics]
    yield Section("History among the battles" if batch.history else "How long they lasted", figures=spreads)
    if can_fight:
        typical = sample.typical()
        note = f"Run {typical.run} has the commonest outcome, and lies nearest to the mean of the losses and the fire."
        yield Section("A typical battle", note, player=player_markup(typical))


def _course(sample: Sample, can_fight: bool) -> Iterator[Markup]:
    has_ships, flights = bool(battles.ships_of(sample.batch)), battles.flights_of(sample.batch)
    if has_ships:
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
