"""The record of what really happened. A file holds bare numbers and seconds, which no book prints."""

from collections.abc import Iterator

from sim.app.reading import Reading
from sim.app.toml_text import Change
from sim.report.phrases.wording import Wording
from sim.scenario.schema.scenario import Scenario
from sim.values.clock import check_not_four_figures, is_clock_time, minutes_after, moment
from sim.values.errors import InputError
from sim.values.quantities import measure

Figure = str | int | float


def record(reading: Reading, metric: str, figures: list[Figure]) -> Iterator[Change]:
    """One figure, or the two ends of a range."""
    try:
        numbers = [_number(own, metric, reading.sketch) for own in figures]
    except ValueError as error:
        raise InputError(f"The record cannot take that figure: {error}") from None
    tidied = [round(own) if round(own, 6) % 1 == 0 else own for own in numbers]
    yield Change(("history", metric, "value"), tidied[0] if len(tidied) == 1 else tidied)


def records_in_words(scenario: Scenario) -> dict[str, str]:
    wording, told = Wording(scenario), {}
    for metric, own in scenario.history.items():
        if not isinstance(own.value, str):
            told[metric] = " to ".join(dict.fromkeys(wording.in_one_battle(metric, end) for end in own.value))
    return told


def _number(figure: Figure, metric: str, scenario: Scenario | None) -> float:
    if not metric.endswith("_s"):
        return measure(figure)
    if is_clock_time(figure):
        return 60 * minutes_after(moment(scenario.start) if scenario and scenario.start else None, figure)
    check_not_four_figures(figure)
    return measure(figure, "s")
