"""Any result as tables in Jupyter."""

from typing import Any

from sim.families.victory.events import ENDINGS
from sim.report.pages.templating import TEMPLATES
from sim.report.phrases.wording import Wording
from sim.report.pieces import Grid, Piece, Words
from sim.report.results import report_on
from sim.study.replays.replay import Replay
from sim.study.store.results import Results
from sim.words import counted


def notebook_markup(result: Any) -> str:
    return TEMPLATES.get_template("notebook.html").render(blocks=_blocks(result))


def _blocks(result: Any) -> list[Piece]:
    if isinstance(result, Replay):
        wording = Wording(result.scenario)
        ending = (
            f"Run {result.run}, seed {result.seed}: {wording.outcome(result.outcome)} ({ENDINGS[result.end_reason]})"
        )
        totals: list[list[str]] = [
            [wording.label(name), wording.in_one_battle(name, value)]
            for name, value in result.metrics.items()
            if name.count(".") < 2
        ]
        return [Words(ending, "heading"), Grid(["Figure", "Value"], totals, 1)]
    if isinstance(result, Results):
        held = Words(
            f"{result.folder}: {counted(result._parts.runs_held, 'run')} of a {result.manifest['question']} study"
        )
        gaps = (Words(gap, "warning") for gap in result._gaps)
        return [held, *gaps, *([Words("It is not finished.")] if result.findings is None else _blocks(result.result))]
    return [*report_on(result)]
