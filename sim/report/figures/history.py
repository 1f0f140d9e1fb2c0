"""The model beside the record: how far to trust it, and each figure of one battle."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from sim.report.figures import frame, style
from sim.report.figures.forest import Forest, Row, sign
from sim.report.phrases import digits
from sim.report.phrases.wording import Wording
from sim.report.questions.validate import KIND_WORDS, out_of_sample, out_of_sample_coverage, share_inside
from sim.study.questions.validate import Coverage, Observed, Validation
from sim.study.statistics.history import OUTSIDE
from sim.values.errors import InputError, unknown
from sim.words import capital, counted

DUE = 1 - OUTSIDE
ROWS_ON_A_SHEET = 12
# A record is drawn in widths of the model's range, and no further from that range than this.
_FURTHEST = 1.0


def trust(result: Validation, ax: Axes | None = None) -> Axes:
    """For each kind of figure, the share of the record that fell inside the model's intervals, against the 90% due.

    It counts figures of grades A and B, by the constants that were fitted without their battle where there are such.
    """
    whole = out_of_sample_coverage(result)
    kinds = {capital(KIND_WORDS[kind]): own for kind, own in whole.kinds.items()} if whole else {}
    kinds |= {"All figures": whole} if whole and len(kinds) != 1 else {}
    rows = [_covered(*named) for named in kinds.items()]
    ax = Forest(ax, "How often the record falls in the model's range", rows).draw_chances()
    if not whole:
        ax.set_axis_off()
        frame.explain(ax, {}, "No figure on record has a source of grade A or B, so there is nothing to test it by.")
        return ax
    handles = {f"A true model: {DUE:.0%}": ax.axvline(DUE, **style.REFERENCE)}
    verdicts = {0: "In keeping with that", 1: "Clearly short of it"}
    handles |= {words: sign(look) for look, words in verdicts.items() if any(row.look == look for row in rows)}
    caption = "The range holds 9 simulated battles in 10. A line shows the doubt that so few figures leave (95%)."
    if any(own.left_out for own in result.observations):
        caption += " A battle that the model was fitted to is judged by a fit that left it out."
    frame.explain(ax, handles, caption)
    return ax


def record(result: Validation, ax: Axes | None = None, *, scenario: str | None = None) -> Axes:
    """Each recorded figure against the interval that holds 9 battles in 10, for one scenario or for all."""
    wordings = {name: Wording(own) for name, own in result._scenarios.items()}
    if scenario is not None and scenario not in wordings:
        raise InputError(f"scenario: {unknown('scenario', scenario, wordings)}")
    shown = [own for own in result.observations if scenario in (None, own.scenario)]
    rows = [_placed(own, wordings[own.scenario], names_battle=scenario is None) for own in shown]
    title = wordings[scenario].headed(": ", "the record and the model") if scenario else "The record and the model"
    forest = Forest(ax, title, rows)
    ax, band = forest.draw_intervals(), forest.shade(0, 1)
    ax.set_xlim(-_FURTHEST - 0.1, 1.1 + _FURTHEST)
    ax.set_xticks([-_FURTHEST / 2, 0.5, 1 + _FURTHEST / 2], ["Less", "In range", "More"])
    ax.tick_params(axis="x", length=0)
    ax.grid(False, axis="x")
    handles = {"The model's range": band, "Record, inside": sign(0), "Record, outside": sign(1)}
    caption = f"The range holds 9 in 10 of {counted(result.runs, 'battle')}. Each row has its own scale."
    frame.explain(ax, handles, caption)
    return ax


def in_sheets(result: Validation, scenario: str | None = None) -> Iterator[Validation]:
    """In equal parts, such that the `record` of each fits a printed page."""
    shown = [own for own in result.observations if scenario in (None, own.scenario)]
    for places in np.array_split(np.arange(len(shown)), max(math.ceil(len(shown) / ROWS_ON_A_SHEET), 1)):
        yield replace(result, observations=[shown[place] for place in places])


def _covered(label: str, coverage: Coverage) -> Row:
    inside, odds = round(coverage.inside * coverage.observations), share_inside(coverage)
    note = f"{inside:,} of {coverage.observations:,}"
    return Row(label, coverage.inside, odds.low, odds.high, note, int(odds.high < DUE))


def _placed(observed: Observed, wording: Wording, names_battle: bool) -> Row:
    """On a scale on which the model's range runs from 0 to 1."""
    own, metric = out_of_sample(observed), observed.metric
    ends, write = np.broadcast_to(own.observed, 2), partial(wording.in_one_battle, metric)
    width = own.p95 - own.p05
    places = (ends - own.p05) / width if width else 0.5 + np.sign(ends - own.p05) * (0.5 + _FURTHEST)
    low, high = np.clip(places, -_FURTHEST, 1 + _FURTHEST)
    middle = np.clip((low + high) / 2, max(low, 0), min(high, 1)) if own.inside else (low + high) / 2
    modelled = digits.span(own.p05, own.p95, write)
    modelled = "either" if wording.is_chance(metric) and width else modelled
    label = wording.headed(": ", wording.metric(metric)) if names_battle else wording.label(metric)
    note = f"Record: {digits.span(float(ends[0]), float(ends[1]), write)}.\nModel: {modelled}."
    return Row(label, middle, low, high, note, int(not own.inside))
