"""A study as one page that needs no network."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

from sim.report.figures.answers import figures_of
from sim.report.pages.notices import gaps_in
from sim.report.pages.outline import Section, outline_of, sources_in
from sim.report.pages.single_battles import single_battle_sections
from sim.report.pages.templating import TEMPLATES
from sim.report.phrases.record import GRADES
from sim.report.pieces import Piece, Words
from sim.report.questions.branch import branch_report
from sim.report.questions.run import batch_report
from sim.report.results import report_on
from sim.report.scenarios.briefing import order_of_battle, place_and_time, terms_of_victory
from sim.report.scenarios.inputs import inputs_of
from sim.scenario.schema.scenario import Scenario
from sim.study.questions.advise import Advice
from sim.study.questions.branch import Branch
from sim.study.questions.compare import Comparison
from sim.study.questions.run import RUNS, Batch, run
from sim.study.questions.validate import Validation
from sim.study.replays.causes import causes_of_loss
from sim.study.replays.sample import Sample, sample_of
from sim.study.store.manifest import afresh_command, is_current, reproduce_command, rules_version_of
from sim.study.store.results import Results
from sim.version import RULES_VERSION

_AS_IT_STANDS = (
    "The battle as it stands",
    "From here on the battles are those of the scenario as it stands, with nothing varied.",
)
_AS_ADVISED = (
    "The battle under the plan",
    "From here on the battles are fought under the plan. One can be watched below.",
)


def study_page(result: Any, command: str, reworded: Callable[[str], str] = str) -> str:
    """Advice and asides are `reworded`, for a reader who has no command line."""
    scenarios = [*result._scenarios.values()] if isinstance(result, Validation) else [result.scenario]
    sample = _sample_beside(result, scenarios[0]) if len(scenarios) == 1 else None
    return _page(result, scenarios, sample, reworded=reworded, command=command)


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


def _sample_beside(result: Any, scenario: Scenario) -> Sample:
    """A study of many points has no battles of its own to show, so it shows the scenario as it stands."""
    scenario = result.advised if isinstance(result, Advice) else scenario  # so that the plan can be watched
    return sample_of(result if isinstance(result, Batch | Comparison) else run(scenario, RUNS, seed=result.seed))


def _page(
    result: Any,
    scenarios: Sequence[Scenario],
    sample: Sample | None,
    can_fight: bool = True,
    reworded: Callable[[str], str] = str,
    **about: Any,
) -> str:
    def told(pieces: Iterable[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            if isinstance(piece, Words) and piece.role in ("advice", "aside", "warning"):
                yield Words(reworded(piece.text), piece.role)
            else:
                yield piece

    report: Any = branch_report if isinstance(result, Branch) else batch_report
    batch = outline_of(told(report(sample.batch, causes_of_loss(sample) if can_fight else None))) if sample else None
    outline = batch if batch and isinstance(result, Batch) else outline_of(told(report_on(result)))
    figures = [*figures_of(result)]
    sections = [*outline.sections, Section("More figures", figures=figures[1:])]
    if batch and batch is not outline:
        title, note = _AS_ADVISED if isinstance(result, Advice) and result.plan else _AS_IT_STANDS
        sections += [Section(title, note, pieces=[Words(batch.answer), *batch.remarks])]
        sections += batch.sections
    sections += single_battle_sections(result, sample, can_fight)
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
