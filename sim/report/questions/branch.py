"""What a branch found: the odds from that moment, what a change would do to them, and where they turned."""

import math
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

from sim.families.command.order_keys import FIRE, FORMATION, SMOKE, TORPEDOES, TURNS
from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, chance
from sim.report.phrases.varied import what_if_title, wording_of
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.report.questions.compare import lone_change
from sim.report.questions.run import endings_and_fates
from sim.report.topics.turning_points import moment, turn_in_words, what_happened, when_turned
from sim.scenario.reading.validation import validated
from sim.scenario.schema.forces import Order
from sim.study.advice.words import Phrasing, turn_away
from sim.study.branching.conditions import Condition
from sim.study.branching.spelling import one_by_one, orders_in
from sim.study.questions.branch import MOST_RUNS_AT_A_MOMENT, Branch
from sim.study.questions.compare import WITH, Comparison
from sim.study.replays.causes import Causes
from sim.study.statistics.estimates import Odds
from sim.study.statistics.intervals import to_digits
from sim.words import capital, counted, listed

MOST_MOMENTS_LISTED = 12
LONGEST_CHANGE_IN_ANSWER = 100  # characters
KEPT = (
    "A branch keeps all that had happened, and each crew's form on the day. All else is rolled afresh. "
    "Losses and lengths are those of the whole battle, from its start."
)
UNCHANGED, CHANGED = "Going on unchanged", "With the change"
_OPENINGS = {"at": "at", "delay": "after a delay of", "doctrine": "", "route": "steer through"}


def branch_report(found: Branch, causes: Causes | None = None) -> Iterator[Piece]:
    """`causes` are as for a batch."""
    wording = Wording(found.scenario)
    which = f"run {found.parent.run} of seed {found.seed}" if found.parent else f"if it went so, seed {found.seed}"
    since = "the odds through time" if is_only_a_line(found) else f"from {moment(found.at_s, wording)}"
    yield Words(wording.headed(", ", f"{which}: {since}"), "title")
    if is_only_a_line(found):
        yield Words(_chief_turn(found, wording), "answer")
    else:
        yield from _from_that_moment(found, wording, causes)
    if found.through_time:
        yield from _line(found, wording)
    yield Words(_advice(found), "advice")
    yield from (Words(own, "aside") for own in (KEPT, SAMPLING))
    fought = f"{counted(found.battles, 'battle')} fought in {found.seconds:.2f} s on the {found.engine} engine"
    yield Words(f"{fought}. Digest {found.digest[:16]}.", "aside")


def is_only_a_line(found: Branch) -> bool:
    return bool(found.through_time) and found._asked.get("at") is None


def as_comparison(found: Branch) -> Comparison:
    assert found.change
    measure = next(iter(found.scenario.sides))
    asked = {**found._asked, "changes": dict(one_by_one(found.scenario, found._asked.get("changes") or {})) or None}
    return Comparison(found.scenario, found.seed, measure, False, found, {WITH: found.change}, None, asked)


def change_title(found: Branch) -> str:
    comparison = as_comparison(found)
    wording, orders = wording_of(comparison), orders_in(found.scenario, found._asked.get("orders") or {})
    said = [f"Order to {_addressee(whom, wording)}: {_order(whom, order, wording)}" for whom, order in orders]
    return "; ".join([*said, *([what_if_title(comparison, WITH)] if found._asked.get("changes") else [])])


def _from_that_moment(found: Branch, wording: Wording, causes: Causes | None) -> Iterator[Piece]:
    name = max(found.outcomes, key=lambda name: found.outcomes[name].p)
    odds = f"the likeliest result is {wording.outcome(name)}, at {_chance(found.outcomes[name])}"
    start = f"From {moment(found.at_s, wording)}" if found.parent else f"Given that {_course(found.given, wording)}"
    if found.change:
        effect, pieces = lone_change(as_comparison(found), wording_of(as_comparison(found)), (UNCHANGED, CHANGED))
        is_brief = len(change := change_title(found)) <= LONGEST_CHANGE_IN_ANSWER
        yield Words(f"{start}, with the change{f' ({change})' * is_brief}, {effect}.", "answer")
        if not is_brief:
            yield Words(f"The change is this. {change}.")
        yield Words(f"Going on unchanged, {odds}.")
    else:
        yield Words(f"{start}, {odds}.", "answer")
    yield from map(Words, _setting(found, wording))
    if found.change:
        yield heading("What the change does")
        yield from pieces
        yield Words("Each battle with the change has the same dice as one without. What follows is of those without.")
    yield from endings_and_fates(found, wording, causes)


def _setting(found: Branch, wording: Wording) -> Iterator[str]:
    if found.parent:
        so_far = what_happened(found.parent.so_far, wording, had=True) or "little or no harm had been done"
        yield f"By then {so_far}. {_ending(found, wording)} It was fought on from there {counted(found.runs, 'time')}."
    if found.chance:
        yield f"Battles go that way {_how_often(found.chance)}."
        fought, worth = counted(found.runs, "time"), counted(found.effective_runs, "independent run")
        if found.effective_runs < found.runs:
            yield (
                f"They were fought on {fought}. Some of those share a past, so the odds are worth about {worth}. "
                "The intervals allow for that."
            )
        else:
            yield f"They were fought on {fought}, and the odds are worth {worth}."


def _ending(found: Branch, wording: Wording) -> str:
    assert found.parent
    outcome = "undecided" if found.parent.outcome == "undecided" else f"in {wording.outcome(found.parent.outcome)}"
    return f"The battle itself ended {outcome}, at {moment(found.parent.duration_s, wording)}."


def _chief_turn(found: Branch, wording: Wording) -> str:
    assert found.parent
    outcome = found.parent.outcome
    opening = f"{_ending(found, wording)} At the start the chance of that was {_chance(found.outcomes[outcome])}."
    if not found.turning_points:
        return f"{opening} No one moment clearly turned the odds."
    turn = max(found.turning_points, key=lambda own: own.after - own.before)
    when = when_turned(turn, wording)
    return f"{opening} The greatest turn came {when[0].lower()}{when[1:]}: {turn_in_words(turn, wording)}."


def _line(found: Branch, wording: Wording) -> Iterator[Piece]:
    if found.turning_points:
        yield heading("Turning points")
        yield from (
            Words(f"{when_turned(own, wording)} {turn_in_words(own, wording)}.") for own in found.turning_points
        )
    yield heading("The odds through time")
    turned = {time_s for own in found.turning_points for time_s in (own.from_s, own.to_s)}
    step_s, moments = found.through_time[-1].at_s / MOST_MOMENTS_LISTED, found.through_time
    evenly = {
        min(moments, key=lambda own: abs(own.at_s - step_s * step)).at_s for step in range(MOST_MOMENTS_LISTED + 1)
    }
    names = [name for name in found.outcomes if any(own.outcomes[name].p >= 0.005 for own in moments)]
    rows = (
        [capital(moment(own.at_s, wording)), *(digits.whole_percent(own.outcomes[name].p) for name in names)]
        for own in moments
        if own.at_s in turned | evenly
    )
    yield table(["From", *map(wording.label, names)], rows)
    margin = max(odds.high - odds.low for own in moments for odds in own.outcomes.values()) / 2
    each = counted(min(found.runs, MOST_RUNS_AT_A_MOMENT), "time")
    doubt = counted(math.ceil(100 * margin), "point")
    yield Words(f"It was fought on {each} from each moment, so a figure may be out by {doubt} (95%).")


def _chance(odds: Odds) -> str:
    return str(chance(odds.p, odds.low, odds.high))


def _how_often(odds: Odds) -> str:
    if odds.p >= 0.01:
        share, interval = chance(odds.p, odds.low, odds.high)
        return f"{share} of the time (95% interval {interval})"
    usual, most, least = (f"{to_digits(1 / own, 2):,.0f}" for own in (odds.p, odds.high, odds.low))
    return f"about once in {usual} (95% interval: once in {most} to once in {least})"


def _course(given: list[Condition], wording: Wording) -> str:
    by_time = groupby(sorted(given, key=attrgetter("at_s")), attrgetter("at_s"))
    said = (
        f"by {moment(at_s, wording)} {listed([_condition(own, wording) for own in each])}" for at_s, each in by_time
    )
    return ", and that ".join(said)


def _condition(own: Condition, wording: Wording) -> str:
    who, _, fate = own.metric.rpartition(".")
    side, _, unit = who.partition(".")
    if fate in ("lost", "crippled") and unit in wording.scenario.rosters.get(side, ()) and own.low in (own.high, 1):
        return f"{wording.unit((side, unit))} was {'not ' * (not own.low)}{fate}"
    words = wording.metric(own.metric.replace(".crippled", ".lost"))
    words = words.replace("lost", "crippled or lost") if fate == "crippled" else words
    write = wording.time if wording.is_time(own.metric) else digits.number
    value = f"{write(own.low)} or more" if own.high is None else digits.span(own.low, own.high, write)
    return f"{words} stood at {value}"


def _addressee(whom: str, wording: Wording) -> str:
    side, _, name = whom.partition(".")
    if not name:
        return wording.side(side)
    is_squadron = name in wording.scenario.sides[side].squadrons and name not in wording.scenario.sides[side].units
    return wording.squadron(side, name) if is_squadron else wording.unit((side, name))


def _order(whom: str, order: Mapping[str, Any], wording: Wording) -> str:
    """When, and then what. Conditions and turns are worded as in a plan, choices as in the log, the rest as typed."""
    scenario, side = wording.scenario, whom.partition(".")[0]
    within = f"sides.{side}.units.{next(iter(scenario.sides[side].units))}.orders.0"
    read = validated(Order, {"at": 0, **order}, ("orders", whom), scenario.frame(scenario.rules.move))
    logged = {key.name: key.words for key in (FIRE, FORMATION, SMOKE, TORPEDOES, TURNS)}
    said = {}
    for key, value in order.items():
        path, words = f"{within}.{key}", logged.get(key)
        if key == "when" and read.when:
            said[key] = Phrasing(scenario).when(read.when.model_dump(exclude_none=True))
        elif key == "turn" and read.turn is not None:
            said[key] = f"turn {abs(read.turn):g}° to {'port' if read.turn < 0 else 'starboard'}"
        elif key == "turn_away" and read.turn_away is not None:
            said[key] = turn_away(read.turn_away)
        elif value is not None:
            subject = _OPENINGS[key] if key in _OPENINGS else wording.meaning(path).subject
            said[key] = words(value) if callable(words) else f"{subject} {wording.value(path, value)}".lstrip()
    timing = [said.pop(key) for key in ("at", "when", "delay") if key in said]
    return ", ".join([*timing, *said.values()])


def _advice(found: Branch) -> str:
    if is_only_a_line(found):
        return "To look closely at one moment, give it as `--at`. To try another order there, add `--order`."
    if found.change:
        return "To search for the best plan from the start, use `advise`. Four times the `--runs` halves each interval."
    if found.chance:
        return "To try an order at that moment, add `--order`. For less doubt, raise `--runs` and `--population`."
    return "To see what another order would have done, add `--order`. To find where the odds turned, leave out `--at`."
