"""Redo the worked studies in experiments/studies: fight each study file, draw its figure and write its page.

Every number and verdict on a page comes from the results, by way of its template.
"""

import argparse
import tomllib
from dataclasses import dataclass
from pathlib import Path

import jinja2
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from scipy.stats import binomtest

import sim
from sim.report.figures.style import as_percent
from sim.report.phrases.doubt import marked
from sim.study.questions.advise import SMALLEST_SEARCH
from sim.study.statistics.differences import Difference
from sim.study.statistics.estimates import Estimate, Odds

FOLDER = Path(__file__).parent / "studies"
DOTS_PER_INCH = 110


@dataclass(frozen=True)
class Finding:
    """One measure in one what-if: its mean, and its difference from the baseline."""

    mean: float
    change: Difference
    is_chance: bool
    runs: int

    @property
    def odds(self) -> Odds:
        return Odds(self.mean, *binomtest(round(self.mean * self.runs), self.runs).proportion_ci(method="wilson"))

    @property
    def level(self) -> str:
        return f"{self.mean:z.1%}" if self.is_chance else f"{self.mean:z.2f}"

    @property
    def difference(self) -> str:
        diff, low, high = self.change.diff, self.change.low, self.change.high
        if self.is_chance:
            return f"{100 * diff:+z.1f} points ({100 * low:+z.1f} to {100 * high:+z.1f})"
        return f"{diff:+z.2f} ({marked(f'{low:+z.2f} to {high:+z.2f}', self.change.unsure)})"

    @property
    def verdict(self) -> str:
        """The end of a sentence whose subject is the measure."""
        verb = {1: "rises to", -1: "falls to", 0: "shows no clear change, at"}[self.change.sign]
        return f"{verb} {self.level}, a difference of {self.difference}"


def finding(study: sim.Comparison, variant: str, measure: str) -> Finding:
    baseline, what_if = study.baseline, study.variants[variant]
    change = (what_if.outcomes | what_if.metrics)[measure]
    before = _middle((baseline.outcomes | baseline.metrics)[measure])
    is_one_ship_lost = measure.count(".") == 2 and measure.endswith(".lost")
    return Finding(before + change.diff, change, measure in baseline.outcomes or is_one_ship_lost, baseline.runs)


def chance(estimate: Odds | Estimate) -> str:
    return f"{_middle(estimate):.1%} ({estimate.low:.1%} to {estimate.high:.1%})"


def count(estimate: Estimate) -> str:
    return f"{estimate.mean:.2f} ({marked(f'{estimate.low:.2f} to {estimate.high:.2f}', estimate.unsure)})"


def _middle(estimate: Odds | Estimate) -> float:
    return estimate.p if isinstance(estimate, Odds) else estimate.mean


def _panels(rows: int, inches: float = 2.2) -> list[Axes]:
    return plt.subplots(rows, figsize=(6.4, inches * rows), layout="constrained")[1]


def _compared(file: Path, runs: int | None, measures: list[str]) -> dict[str, object]:
    study = sim.compare(file, runs)
    for ax, measure in zip(_panels(len(measures)), measures, strict=True):
        sim.figures.differences(study, ax, measure=measure)
    return {"study": study}


def canopus(file: Path, runs: int | None) -> dict[str, object]:
    return _compared(file, runs, ["british.good-hope.lost", "british.lost", "german"])


def cradock(file: Path, runs: int | None) -> dict[str, object]:
    """A draw counts half in the score, so a second search is for wins alone."""
    search = runs and max(10 * runs, SMALLEST_SEARCH)
    study, to_win = (sim.advise(file, runs=runs, search=search, measure=own) for own in (None, "british"))
    panels = plt.subplots(2, figsize=(10, 6), layout="constrained")[1]
    for ax, own in zip(panels, (study, to_win), strict=True):
        sim.figures.advice(own, ax)
    battles = [sim.run(own, study.runs, seed=study.seed) for own in (study.scenario, study.advised, to_win.advised)]
    return {"study": study, "to_win": to_win, "battles": battles}


def bismarck(file: Path, runs: int | None) -> dict[str, object]:
    study = sim.sweep(file, runs=runs)
    ax = sim.figures.sweep(study, plt.subplots(figsize=(6.4, 3.6), layout="constrained")[1], factors=["duration"])
    ax.get_legend().remove()
    ax.set_title("The chance that Hood is lost", loc="left", fontweight="bold")
    ax.set(xlabel="Time limit, in minutes from the first salvo", xlim=(0, None), ylim=(0, None))
    as_percent(ax.yaxis)
    return {"study": study}


def fifth_carrier(file: Path, runs: int | None) -> dict[str, object]:
    return _compared(file, runs, ["japanese", "japanese.lost", "american.lost"])


def tickets(file: Path, runs: int | None) -> dict[str, object]:
    return _compared(file, runs, ["blue", "red", "draw"])


def momentum(file: Path, runs: int | None) -> dict[str, object]:
    """The same laws again with blue already at her best speed, as a control."""
    study = sim.compare(file, runs)
    best_speed = study.scenario.classes["brawler"].max_speed
    under_way = sim.compare(file, runs, set={"sides.blue.units.brawler.speed": best_speed})
    upper, lower = _panels(2)
    lower.sharex(upper)
    for ax, start, own in ((upper, "from rest", study), (lower, "at full speed", under_way)):
        sim.figures.differences(own, ax).set_title(f"Change in blue's wins, {start}", loc="left", fontweight="bold")
    return {"study": study, "under_way": under_way}


def dogger_bank_luck(file: Path, runs: int | None) -> dict[str, object]:
    """Learn how well each side shot, and then fight the battle again with that doubt."""
    is_draft = runs is not None
    study = sim.infer(file, runs=runs, points=50 if is_draft else None)
    for ax, unknown in zip(_panels(2, inches=3), study.unknowns, strict=True):
        sim.figures.posterior(study, ax, unknown=unknown)
    ships = ("lion", "tiger", "princess-royal", "new-zealand", "indomitable")
    lost = "+".join(f"british.{ship}.lost" for ship in ships)
    doubt = {"posterior": study, "worlds": 2 if is_draft else 150, "measure": lost, "seed": study.seed}
    again = sim.compare(study.scenario, runs or 50, variant="pursuit", **doubt)
    return {
        "study": study,
        "again": again,
        "lost": lost,
        "plain": sim.run(study.scenario, runs or 2000, seed=study.seed),
    }


STUDIES = {
    own.__name__.replace("_", "-"): own
    for own in (canopus, cradock, bismarck, fifth_carrier, tickets, momentum, dogger_bank_luck)
}


def redo(name: str, out: Path = FOLDER, runs: int | None = None) -> Path:
    file, page = FOLDER / f"{name}.toml", out / f"{name}.md"
    results = STUDIES[name](file, runs)
    plt.savefig(page.with_suffix(".png"), dpi=DOTS_PER_INCH)
    plt.close()
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"chance": chance, "count": count}
    templates.globals["finding"] = finding
    asked = tomllib.loads(file.read_text(encoding="utf-8")) | ({"runs": runs} if runs else {})
    page.write_text(templates.get_template(page.name).render(results, name=name, asked=asked), encoding="utf-8")
    return page


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=STUDIES, help="one study, in place of all")
    parser.add_argument("--runs", type=int, help="battles at each point, in place of the study file's")
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder for pages and figures")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in [arguments.only] if arguments.only else STUDIES:
        print(redo(name, arguments.out, arguments.runs), flush=True)
