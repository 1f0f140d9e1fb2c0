"""What a search of one side's plans found: the plan in words, and what it gains."""

from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, Stated, stated, unsure_note
from sim.report.phrases.wording import BASELINE, SCORE_NOTE, Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.study.questions.advise import Advice, Payoff
from sim.study.statistics.differences import Difference
from sim.words import capital, counted

ADVISED = "With the plan"
MOST_STEPS_IN_ANSWER = 3


def advice_report(found: Advice) -> Iterator[Piece]:
    wording = Wording(found.scenario)
    size = f"{counted(found.plans_tried, 'plan')} tried in {counted(found.battles, 'battle')}"
    yield Words(wording.headed(", ", f"a plan for {wording.side(found.side)}: {size}, seed {found.seed}"), "title")
    yield Words(_answer(found, wording), "answer")
    if found.measure is None:
        yield Words(SCORE_NOTE)
    yield from map(Words, _remarks(found, wording))
    if found.plan:
        yield heading("The plan")
        steps = enumerate(found.plan, start=1)
        rows = ([f"{number}. {step.words}", str(change(found, wording, step.worth))] for number, step in steps)
        yield table(["Step", "What it is worth"], rows)
        yield Words(
            "A step's worth is what the plan would lose without it. Steps depend on each other, so these need not add "
            "up to the gain. Whatever the plan leaves unsaid stays as it is."
        )
    yield heading("With the plan and without" if found.plan else "The present plan")
    payoffs = {BASELINE: found.before} | ({ADVISED: found.after} if found.plan else {})
    ends = ([name, *_shares(own, found.runs), str(level(found, wording, own))] for name, own in payoffs.items())
    yield table(["Plan", "Won", "Lost", "Nobody wins", capital(wording.payoff(found.side, found.measure))], ends)
    yield from unsure_note([found.before.unsure, found.after.unsure, *(step.worth.unsure for step in found.plan)])
    yield Words(_what_next(found), "advice")
    yield Words(
        f"These figures are from {counted(found.runs, 'battle')} a plan, on dice that the search never saw. The enemy "
        "keeps to his own orders and doctrine throughout. A search cannot try everything, so a better plan may exist.",
        "aside",
    )
    yield Words(SAMPLING, "aside")


def level(found: Advice, wording: Wording, payoff: Payoff) -> Stated:
    write = wording.writer(found.measure or found.side, payoff.low, payoff.high)
    return stated(write, payoff.mean, payoff.low, payoff.high, payoff.unsure)


def change(found: Advice, wording: Wording, difference: Difference) -> Stated:
    """Signed so that a change for the better is positive. Between chances it is in percentage points."""
    middle, *ends = ((-1 if found.lower else 1) * own for own in (difference.diff, difference.low, difference.high))
    low, high = sorted(ends)
    if not wording.is_chance(found.measure or found.side):
        return stated(wording.writer(found.measure or "", low, high), middle, low, high, difference.unsure)
    place = max(digits.place_of(100 * low, 100 * high) or 0, 0)
    points = stated(lambda share: digits.number(100 * share, place), middle, low, high, difference.unsure)
    return points._replace(value=counted(points.value, "point"))


def _answer(found: Advice, wording: Wording) -> str:
    payoff, before = wording.payoff(found.side, found.measure), level(found, wording, found.before)
    if found.gain is None:
        return f"No plan was found that clearly beats the present one, under which {payoff} is {before}."
    moves = f"{'lowers' if found.lower else 'raises'} {payoff} from {before.value}"
    gain = f"to {level(found, wording, found.after).value}, a gain of {change(found, wording, found.gain)}"
    if len(found.plan) > MOST_STEPS_IN_ANSWER:
        return f"A plan of {len(found.plan)} steps {moves} {gain}."
    return f"A better plan {moves} {gain}. {' '.join(f'{step.words}.' for step in found.plan)}"


def _remarks(found: Advice, wording: Wording) -> Iterator[str]:
    if found.unproven:
        gain = change(found, wording, found.unproven)
        yield f"One plan looked better in the search. On fresh dice it gained {gain}, which is no clear gain."
    unwon_before, unwon_after = (1 - own.won - own.lost for own in (found.before, found.after))
    if found.plan and found.measure is None and found.after.won <= found.before.won and unwon_after > unwon_before:
        yield (
            f"The plan wins no more battles, but avoids defeat: nobody wins {digits.share_of(unwon_after, found.runs)} "
            "of them. If that is not what the side is there for, make the measure its wins alone."
        )


def _shares(payoff: Payoff, runs: int) -> list[str]:
    won, lost = round(payoff.won * runs), round(payoff.lost * runs)
    return [digits.share_of(count / runs, runs) for count in (won, lost, runs - won - lost)]


def _what_next(found: Advice) -> str:
    if found.plan:
        return (
            "Keep the plan with `--save plan.toml`, and watch it with `weathergage replay plan.toml --html plan.html`. "
            "To see whether the enemy has an answer to it, run `advise` on that file for his side."
        )
    more = "more `--runs` to tell a small gain from luck, or " if found.unproven else ""
    return f"Try {more}a larger `--search`. To see what other forces or weather would do, use `compare` or `balance`."
