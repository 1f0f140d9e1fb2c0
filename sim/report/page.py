"""A study as one page that needs no network."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

from markupsafe import Markup

from sim.report.blocks import TEMPLATES, report_on
from sim.report.branch import branch_report, is_only_a_line
from sim.report.briefing import order_of_battle, place_and_time, terms_of_victory
from sim.report.compare import headline_measure
from sim.report.figures import battles, beliefs, branches, history, plans, studies, sweeps
from sim.report.figures.advice import advice
from sim.report.figures.builds import builds
from sim.report.figures.inline import inline
from sim.report.figures.track import track_chart
from sim.report.forces import loss_metrics
from sim.report.inputs import inputs_of
from sim.report.odds import batch_report
from sim.report.outline import Section, outline_of, sources_in
from sim.report.pieces import Words
from sim.report.player import player_markup
from sim.report.record import GRADES
from sim.report.trust import fair_test
from sim.report.turning_points import LINE_NOTE, line_of
from sim.report.wording import Wording
from sim.scenario.schema.scenario import Scenario
from sim.study.questions.advise import Advice
from sim.study.questions.balance import Balance
from sim.study.questions.branch import Branch
from sim.study.questions.builds import Builds
from sim.study.questions.compare import Comparison
from sim.study.questions.infer import Inference
from sim.study.questions.price import Pricing
from sim.study.questions.run import RUNS, Batch, run
from sim.study.questions.sensitivity import Sensitivity
from sim.study.questions.sweep import Sweep
from sim.study.questions.tactics import Tactics
from sim.study.questions.validate import Validation
from sim.study.replays.causes import causes_of_loss
from sim.study.replays.fights import replay
from sim.study.replays.sample import Sample, sample_of
from sim.study.store.manifest import afresh_command, is_current, other_rules, reproduce_command, rules_version_of
from sim.study.store.results import Results
from sim.version import RULES_VERSION
from sim.words import counted

MOST_CURVES, MOST_DISTRIBUTIONS = 6, 12
_AS_IT_STANDS = (
    "The battle as it stands",
    "From here on the battles are those of the scenario as it stands, with nothing varied.",
)
_AS_ADVISED = (
    "The battle under the plan",
    "From here on the battles are fought under the plan. One can be watched below.",
)
_OWN_FIGURES: dict[type, Any] = {
    Advice: advice,
    Batch: battles.odds,
    Balance: studies.balance,
    Pricing: studies.prices,
    Builds: builds,
    Sensitivity: studies.sensitivities,
    Tactics: plans.tactics,
}


def study_page(result: Any, command: str) -> str:
    scenarios = [*result._scenarios.values()] if isinstance(result, Validation) else [result.scenario]
    sample = _sample_beside(result, scenarios[0]) if len(scenarios) == 1 else None
    return _page(result, scenarios, sample, command=command)


def folder_page(results: Results) -> str:
    result, manifest = results.result, results.manifest
    can_fight, sample = results._can_fight, None
    if isinstance(result, Batch | Comparison) and 0 in results._parts.points:
        sample = sample_of(results)
    elif can_fight:
        sample = _sample_beside(result, result.scenario)
    can_reproduce = can_fight or (results._unplugged and is_current(manifest))
    about = {
        "rules_version": rules_version_of(manifest),
        "release": manifest["versions"]["weathergage"],
        "notices": [*gaps_in(results)],
        "command": (reproduce_command if can_reproduce else afresh_command)(results.folder, manifest),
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
    if results._unplugged and is_current(manifest):
        yield (
            "The report leaves out what needs a replay or a new battle, such as who hit whom. "
            f"These battles were fought {results._unplugged}."
        )
    elif not results._can_fight:
        why = "with figures that have since changed" if is_current(manifest) else f"under {other_rules(manifest)}"
        yield (
            f"These battles were fought {why}, so none can be replayed. The report leaves out what needs a replay "
            "or a new battle, such as who hit whom. "
            f"To run the study afresh: `{afresh_command(results.folder, manifest)}`"
        )
    if manifest["question"] == "compare" and "baseline" not in manifest:
        rules = manifest["inputs"]["points"][0]["rules"]
        if rules and rules not in manifest["rulesets"]:
            yield f"The folder kept only the name of the ruleset {rules}. The inputs list its keys as they are now."


def _sample_beside(result: Any, scenario: Scenario) -> Sample:
    """A study of many points has no battles of its own to show, so it shows the scenario as it stands."""
    scenario = result.advised if isinstance(result, Advice) else scenario  # so that the plan can be watched
    return sample_of(result if isinstance(result, Batch | Comparison) else run(scenario, RUNS, seed=result.seed))


def _page(
    result: Any, scenarios: Sequence[Scenario], sample: Sample | None, can_fight: bool = True, **about: Any
) -> str:
    report: Any = branch_report if isinstance(result, Branch) else batch_report
    batch = outline_of(report(sample.batch, causes_of_loss(sample) if can_fight else None)) if sample else None
    outline = batch if batch and isinstance(result, Batch) else outline_of(report_on(result))
    figures = [*_own_figures(result)]
    sections = [*outline.sections, Section("More figures", figures=figures[1:])]
    if batch and batch is not outline:
        title, note = _AS_ADVISED if isinstance(result, Advice) and result.plan else _AS_IT_STANDS
        sections += [Section(title, note, pieces=[Words(batch.answer), *batch.remarks])]
        sections += batch.sections
    if isinstance(result, Branch) and can_fight:
        sections += _branch_sections(result)
    if sample and not (isinstance(result, Branch) and is_only_a_line(result)):
        sections += _battle_sections(sample, can_fight)
    facts = {"rules_version": RULES_VERSION, "release": version("weathergage"), "notices": [], "seed": result.seed}
    return TEMPLATES.get_template("report.html").render(
        outline=outline,
        figure=next(iter(figures), None),
        forces=[*order_of_battle(scenarios[0]), terms_of_victory(scenarios[0])] if len(scenarios) == 1 else [],
        setting=place_and_time(scenarios[0]) if len(scenarios) == 1 else "",
        sections=sections,
        sources=sources_in(sections),
        grades=GRADES,
        inputs=[table for scenario in scenarios for table in inputs_of(scenario)],
        **facts | about,
    )


def _own_figures(result: Any) -> Iterator[Markup]:
    """The first is the one that shows the answer."""
    if isinstance(result, Comparison):
        measures = dict.fromkeys([headline_measure(result), result.measure, *loss_metrics(result.scenario)])
        for name in measures if result.variants else ():
            if all(name in own.outcomes | own.metrics for own in result.variants.values()):
                yield inline(studies.differences, result, measure=name)
        if not result.variants:
            yield inline(battles.odds, result)
    elif isinstance(result, Branch):
        yield from _branch_figures(result)
    elif isinstance(result, Validation):
        if fair_test(result):
            yield inline(history.trust, result)
        for name in dict.fromkeys(own.scenario for own in result.observations):
            yield inline(history.record, result, scenario=name)
    elif isinstance(result, Inference):
        yield from (inline(beliefs.posterior, result, unknown=path) for path in beliefs.in_order_of_interest(result))
        for link in result.links[:MOST_CURVES]:
            yield inline(beliefs.posterior, result, unknown=link.first, against=link.second)
    elif isinstance(result, Sweep):
        factors = [name for point in sweeps.points_measured(result)[:1] for name in point.values]
        views = [factors[:2], *([name] for name in factors[:MOST_CURVES] if len(factors) > 2)] if factors else []
        yield from (inline(sweeps.sweep, result, factors=view) for view in views)
    else:
        yield inline(_OWN_FIGURES[type(result)], result)


def _branch_figures(result: Branch) -> Iterator[Markup]:
    if result.change:
        yield inline(branches.change_made, result)
    if not is_only_a_line(result):
        yield inline(battles.odds, result)
    if result.through_time:
        yield inline(branches.odds_through_time, result)


def _branch_sections(result: Branch) -> Iterator[Section]:
    if result.parent:
        parent, line = replay(result.scenario, result.parent.run, seed=result.seed), line_of(result)
        note = "This is the battle that was branched, as it really went." + LINE_NOTE * bool(line)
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
