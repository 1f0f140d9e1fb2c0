"""What a solved game found: how each side should play, and who is then ahead."""

from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, Stated, stated, unsure_note
from sim.report.phrases.wording import SCORE_NOTE, Wording
from sim.report.pieces import Keyed, Piece, Words, heading, table
from sim.scenario.reading.overlays import parse_path
from sim.study.designs.plans import name_part
from sim.study.questions.tactics import Choice, Tactics
from sim.words import capital, counted, listed, quoted

MOST_NAMED = 3


def tactics_report(found: Tactics) -> Iterator[Piece]:
    wording, size = Wording(found.scenario), f"{counted(found.runs, 'battle')} for each pair of plans"
    write = wording.writer(found.measure or found.side, found.low, found.high)
    result = wording.payoff(found.side, found.measure)
    plays = " ".join(_best_play(found, side, wording) for side in found.plans)
    yield Words(wording.headed(", ", f"when both sides play well: {size}, seed {found.seed}"), "title")
    value = stated(write, found.value, found.low, found.high, found.unsure)
    yield Words(f"{_verdict(found, result, value, wording)} {plays}", "answer")
    if found.measure is None:
        yield Words(SCORE_NOTE)
    yield from map(Words, [*_close_rivals(found, wording), _unwon(found)])
    yield from (Words(warning, "warning") for warning in found.warnings)
    for side, plans in found.plans.items():
        sign = -1 if side == found.side else 1
        ranked = sorted(plans.items(), key=lambda named: (-named[1].share, sign * named[1].payoff))
        rows = (
            [Keyed(capital(plan_words(wording, name, own)), name), _how_often(own), write(own.payoff)]
            for name, own in ranked
        )
        yield heading(f"Plans for {wording.side(side)}, the best first")
        yield table(["Plan", "How often to play it", capital(result)], rows, 2)
    yield Words(
        "Each plan's result is against the enemy's best play. Plans with results that are alike are about as good as "
        "each other. Where a side should mix its plans, it chooses by lot, so that the enemy cannot know which."
    )
    yield from unsure_note([found.unsure])
    yield Words(
        "If one plan is all that a side needs, its players have no real choice: make that plan cost something. If the "
        "battle is not even, give the sides these plans and search for a fair setting with `balance`.",
        "advice",
    )
    yield Words(SAMPLING, "aside")


def plan_words(wording: Wording, name: str, choice: Choice) -> str:
    """As in "engage, fight at 5,500 yd, spread the fire"."""
    parts = []
    for path, value in choice.set.items():
        key, said = ".".join(parse_path(path)[2:]), wording.value(path, value)
        if name_part(key, value) in name:  # A plan's name leaves out a range that its doctrine makes idle.
            is_deed = key in ("doctrine", "targeting")
            meaning = wording.meaning(path)
            subject = (
                meaning.subject if meaning.owners == (f"of {wording.side(parse_path(path)[1])}",) else meaning.words
            )
            parts.append(said if is_deed else f"fight at {said}" if key == "preferred_range" else f"{subject}: {said}")
    return ", ".join(parts)


def _best_play(found: Tactics, side: str, wording: Wording) -> str:
    mix = sorted(
        ((own.share, plan_words(wording, name, own)) for name, own in found.plans[side].items() if own.share),
        reverse=True,
    )
    plays = [quoted(words) + f" {digits.whole_percent(share)} of the time" * (len(mix) > 1) for share, words in mix]
    best = "As good as any" if _rivals(found, side) else "Best"
    return f"{best} for {wording.side(side)}: {listed(plays, MOST_NAMED)}."


def _rivals(found: Tactics, side: str) -> int:
    """The plans outside its best mix whose results lie within the doubt of the best."""
    return sum(not own.share and found.low <= own.payoff <= found.high for own in found.plans[side].values())


def _close_rivals(found: Tactics, wording: Wording) -> Iterator[str]:
    for side in found.plans:
        if rivals := _rivals(found, side):
            others = counted(rivals, "other plan")
            yield f"For {wording.side(side)}, these battles cannot tell the best play from {others}."


def _verdict(found: Tactics, result: str, value: Stated, wording: Wording) -> str:
    if found.measure is not None:
        return f"When both play well, {result} comes to {value}."
    side, enemy = map(wording.side, found.plans)
    favoured, score = side if found.low > 0.5 else enemy if found.high < 0.5 else None, f"{result} is {value}"
    if (unwon := (found.undecided or 0) + (found.draw or 0)) > 0.5:
        rest = f"the rest favour {favoured}" if favoured else "an even score is no sign of balance"
        share = digits.whole_percent(min(unwon, 1))
        return f"When both play well nobody wins {share} of the battles, and {rest}: {score}."
    return f"When both play well the battle favours {favoured or 'neither side beyond the noise'}: {score}."


def _unwon(found: Tactics) -> str:
    if found.undecided is None or found.draw is None:
        return "These findings do not record how many battles were undecided. An even score may mean that nobody wins."
    undecided, drawn = (digits.whole_percent(share) for share in (found.undecided, found.draw))
    shares = f"With the best play, {undecided} of battles are undecided and {drawn} drawn."
    if found.undecided + found.draw > 0.5:
        return f"{shares} To force a decision, give the sides victory terms, more time, or fewer ways to get away."
    return shares


def _how_often(choice: Choice) -> str:
    if choice.share:
        return "always" if choice.share > 0.9999 else digits.whole_percent(choice.share)
    return "never worth playing" if choice.dominated else "not against the best play"
