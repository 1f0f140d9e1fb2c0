"""The figure that answers `builds`."""

from matplotlib.axes import Axes

from sim.report.figures import frame, scales
from sim.report.figures.forest import Forest, Row, left_out
from sim.report.phrases.digits import whole_percent
from sim.report.phrases.wording import Wording
from sim.report.questions.builds import fleet_words, points
from sim.study.questions.builds import Builds

MOST_FLEETS = 12


def builds(result: Builds, ax: Axes | None = None) -> Axes:
    """The share of players who bring each fleet that is worth playing, for the 12 commonest."""
    wording, shown = Wording(result.scenario), result.fleets[:MOST_FLEETS]
    rows = [Row(fleet_words(own, wording), own.share, own.share, own.share, whole_percent(own.share)) for own in shown]
    forest = Forest(ax, f"Fleets worth playing for {points(result.budget)}", rows, "Players who bring it")
    ax = forest.draw_bars()
    scales.as_chances(ax.xaxis, forest.length_pt)
    holds = "No fleet was found that beats" if result.settled else "The search had not settled, so a fleet may beat"
    frame.explain(ax, {}, f"{holds} this mix.{left_out(len(shown), len(result.fleets), 'fleets')}")
    return ax
