"""The moments of one battle, what happened between them, and how the odds turned, in words."""

from typing import NamedTuple

from sim.report.phrases import digits
from sim.report.phrases.wording import Wording
from sim.study.branching.moments import Happenings
from sim.study.branching.odds_line import Moment, TurningPoint
from sim.study.questions.branch import Branch
from sim.words import capital, listed

MOST_NAMED, LEAST_HARM_NAMED = 3, 0.05
LINE_NOTE = " The lines over the time bar are the odds from each moment."


class OddsLine(NamedTuple):
    moments: list[Moment]
    turning_points: list[tuple[float, str]]  # the time and the words of each


def line_of(found: Branch) -> OddsLine | None:
    wording = Wording(found.scenario)
    turns = [(own.to_s, f"Turning point: {turn_in_words(own, wording)}") for own in found.turning_points]
    return OddsLine(found.through_time, turns) if found.through_time else None


def moment(time_s: float, wording: Wording) -> str:
    """It can follow "at", "by" or "from"."""
    rules, begins = wording.scenario.rules, wording.scenario.begins
    if not time_s:
        return "the start"
    if rules.is_tabletop or not rules.map:
        return f"the end of {'move' if rules.map else 'round'} {round(time_s / 60 / rules.move):,}"
    return digits.clock(time_s, begins).removesuffix(":00") if begins else f"{wording.time(time_s, 0)} in"


def turn_in_words(turn: TurningPoint, wording: Wording) -> str:
    """It begins in lower case."""
    before, after = map(digits.whole_percent, (turn.before, turn.after))
    rise = f"{wording.subject(turn.outcome)} rose from {before} to {after}"
    return f"{rise}, as {what_happened(turn.happenings, wording) or 'the forces manoeuvred and time ran on'}"


def when_turned(turn: TurningPoint, wording: Wording) -> str:
    if turn.to_s - turn.from_s < 90 * wording.scenario.rules.move:
        return capital(f"at {moment(turn.to_s, wording)}")
    return f"Between {moment(turn.from_s, wording)} and {moment(turn.to_s, wording)}"


def what_happened(happenings: Happenings, wording: Wording, had: bool = False) -> str:
    """The losses and cripplings, and the worst of the other harm. `had` sets it further in the past."""

    def fated(names: list[str], fate: str) -> list[str]:
        verb = "had been" if had else "were" if len(names) > 1 else "was"
        return [f"{listed([*map(wording.named, names)], MOST_NAMED + 1)} {verb} {fate}"] if names else []

    told, lost = (
        [*fated(happenings.lost, "lost"), *fated(happenings.crippled, "crippled")],
        "had lost" if had else "lost",
    )
    others = [name for name in happenings.harmed if name not in (*happenings.lost, *happenings.crippled)]
    for name in others[: MOST_NAMED - len(told)]:
        if happenings.harmed[name] >= LEAST_HARM_NAMED:
            told.append(f"{wording.named(name)} {lost} {digits.whole_percent(happenings.harmed[name])} of her life")
    told += [f"{wording.side(side)} {lost} {count:,} aircraft" for side, count in happenings.aircraft_lost.items()]
    return listed(told) if told else ""
