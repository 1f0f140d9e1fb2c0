"""Which figures show the answer of which study."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from sim.report.figures import battles, beliefs, branches, history, plans, studies, sweeps
from sim.report.figures.advice import advice
from sim.report.figures.builds import builds
from sim.report.figures.inline import inline
from sim.report.phrases.forces import loss_metrics
from sim.report.questions.branch import is_only_a_line
from sim.report.questions.compare import headline_measure
from sim.report.questions.validate import out_of_sample_coverage
from sim.study.questions.advise import Advice
from sim.study.questions.balance import Balance
from sim.study.questions.branch import Branch
from sim.study.questions.builds import Builds
from sim.study.questions.compare import Comparison
from sim.study.questions.infer import Inference
from sim.study.questions.price import Pricing
from sim.study.questions.run import Batch
from sim.study.questions.sensitivity import Sensitivity
from sim.study.questions.sweep import Sweep
from sim.study.questions.tactics import Tactics
from sim.study.questions.validate import Validation

MOST_CURVES = 6
_OWN_FIGURES: dict[type, Any] = {
    Advice: advice,
    Batch: battles.odds,
    Balance: studies.balance,
    Pricing: studies.prices,
    Builds: builds,
    Sensitivity: studies.sensitivities,
    Tactics: plans.tactics,
}


def figures_of(result: Any) -> Iterator[Markup]:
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
        if out_of_sample_coverage(result):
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
