"""A validation's tables: each battle's figures, hit rates, outcomes and fates beside the record."""

from collections.abc import Iterator
from itertools import groupby

from sim.report.phrases import digits
from sim.report.phrases.record import on_record, usual_range
from sim.report.phrases.wording import Wording
from sim.report.pieces import Keyed, Piece, heading, table
from sim.scenario.metrics import terms_of
from sim.scenario.schema.scenario import OUTCOME
from sim.scenario.wording.metrics import parsed, whose_they_are
from sim.study.questions.validate import HitRate, Observed, Validation
from sim.words import capital


def battle_by_battle(validation: Validation, wordings: dict[str, Wording]) -> Iterator[Piece]:
    if validation.winners:
        yield heading("Who won")
        yield table(
            ["Battle", "On record", "The model's likeliest", "Its odds of the real outcome"],
            _winners(validation, wordings),
            3,
        )
    if fates := [*_fates_told_wrong(validation, wordings)]:
        yield heading("Fates that it mostly misses")
        yield table(["Figure", "Battle", "On record", "Lost in the model"], fates, 3)
    if validation.hit_rates:
        yield heading("Hit rates")
        headings = ["Shooter", "Battle", "On record", "Model", "Out by", "Out by, if left out of the fit"]
        yield table(headings, (_hit_rate(rate, wordings[rate.scenario]) for rate in validation.hit_rates), 2)
    for name, group in groupby(validation.observations, key=lambda own: own.scenario):
        observations = [*group]
        models = [
            "In 9 simulated battles in 10",
            *["The same, if left out of the fit"] * any(own.left_out for own in observations),
        ]
        yield heading(wordings[name].headed(", ", "figure by figure"))
        yield table(
            ["Figure", "On record", *models], (_figure(own, wordings[name], len(models)) for own in observations), 4
        )


def _winners(validation: Validation, wordings: dict[str, Wording]) -> Iterator[list[str]]:
    for real in validation.winners:
        wording, odds = wordings[real.scenario], digits.share_of(real.p, validation.runs)
        lucky = ", and it is thought a lucky one" * real.lucky
        yield [wording.battle, on_record(wording, OUTCOME) or "", wording.label(real.likeliest), odds + lucky]


def _fates_told_wrong(validation: Validation, wordings: dict[str, Wording]) -> Iterator[list[str]]:
    """A range holds any fate that comes in one battle of twenty, which says little of the story."""
    for own in validation.observations:
        wording = wordings[own.scenario]
        if wording.is_chance(own.metric) and own.observed in (0, 1) and own.below + own.above > 0.5:
            real, lost = on_record(wording, own.metric) or "", digits.share_of(own.mean, validation.runs)
            yield [wording.label(own.metric), wording.battle, real, lost]


def _hit_rate(rate: HitRate, wording: Wording) -> list[str]:
    shooter = whose_they_are(wording, parsed(" + ".join(f"{own}.hits" for own in terms_of(rate.shooter))))
    factors = (f"\N{MULTIPLICATION SIGN}{own:.1f}" if own else "" for own in (rate.factor, rate.left_out_factor))
    rates = digits.span(*rate.observed, digits.percent), digits.percent(rate.simulated)
    return [Keyed(capital(shooter), rate.shooter), wording.battle, *rates, *factors]


def _figure(own: Observed, wording: Wording, models: int) -> list[str]:
    placings = (own, own.left_out)[:models]
    ranges = (usual_range(wording, own.metric, at) + ": a miss" * (not at.inside) if at else "" for at in placings)
    return [wording.label(own.metric), on_record(wording, own.metric) or "", *ranges]
