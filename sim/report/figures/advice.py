"""The payoff of the present plan, of the advised one, and of that without each of its steps."""

from matplotlib.axes import Axes

from sim.report.figures import frame, scales, style
from sim.report.figures.forest import Forest, Row
from sim.report.phrases.wording import BASELINE, Wording
from sim.report.questions.advise import ADVISED, level
from sim.study.questions.advise import Advice
from sim.words import capital, counted, quoted


def advice(result: Advice, ax: Axes | None = None) -> Axes:
    """The payoff as it stands and with the plan. Below, in grey, is what is left of it if one step is dropped."""
    wording, measure, before, after = (
        Wording(result.scenario),
        result.measure or result.side,
        result.before,
        result.after,
    )
    rows = [Row(BASELINE, before.mean, before.low, before.high, level(result, wording, before).value, 1)]
    if result.plan:
        rows.append(Row(ADVISED, after.mean, after.low, after.high, level(result, wording, after).value))
    changes = {
        f"Without {quoted(step.words)}": [
            after.mean - own for own in (step.worth.diff, step.worth.high, step.worth.low)
        ]
        for step in (result.plan if result.plan[1:] else ())
    }
    if rival := result.unproven:
        changes["The search's favourite"] = [before.mean + own for own in (rival.diff, rival.low, rival.high)]
    for label, (middle, low, high) in changes.items():
        rows.append(Row(label, middle, low, high, wording.writer(measure, low, high)(round(middle, 12)), None))
    scale = scales.scale_of(wording, measure, max(row.high for row in rows))
    rows = [
        row._replace(middle=row.middle / scale.size, low=row.low / scale.size, high=row.high / scale.size)
        for row in rows
    ]
    forest = Forest(ax, capital(wording.payoff(result.side, result.measure)), rows, scale.unit.capitalize())
    if scale.is_chance:
        ax = forest.draw_chances()
    else:
        scale.rule((ax := forest.draw_intervals()).xaxis, forest.length_pt)
    ax.axvline(before.mean / scale.size, **style.REFERENCE)
    caption = f"{'Lower' if result.lower else 'Higher'} is better. A line shows the doubt (95%)"
    frame.explain(ax, {}, f"{caption}, after {counted(result.runs, 'battle')} of each plan.")
    return ax
