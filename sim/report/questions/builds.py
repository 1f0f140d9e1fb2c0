"""What players will buy: the fleets that are worth playing, and the classes that nobody or everybody takes."""

from collections.abc import Iterator
from string import ascii_uppercase

from sim.report.phrases.digits import whole_percent
from sim.report.phrases.doubt import SAMPLING, Stated, stated
from sim.report.phrases.wording import Wording
from sim.report.pieces import Keyed, Piece, Words, heading, table
from sim.study.questions.builds import Build, Builds, Demand
from sim.study.running.league import EVEN
from sim.words import counted, listed

MOST_NAMED, MOST_CROSSED, MOST_RIVALS = 4, 8, 6
_MENDS = {
    "nobody": "Make a class that nobody buys cheaper or better.",
    "everybody": "Make a class that everybody must buy dearer.",
}


def builds_report(found: Builds) -> Iterator[Piece]:
    wording, size = Wording(found.scenario), f"{counted(found.battles, 'battle')}, seed {found.seed}"
    yield Words(wording.headed(", and ", f"what players will buy for {points(found.budget)}: {size}"), "title")
    yield Words(" ".join([_opening(found, wording), *_verdicts(found, wording)]), "answer")
    yield from (Words(warning, "warning") for warning in found.warnings)
    yield Words(" ".join(_searched(found, wording)))
    yield from _played(found, wording)
    yield from _classes(found, wording)
    if found.rivals:
        yield heading("The best of the other fleets")
        rows = ([fleet_words(own, wording), _in_full(own.cost), *_score(own)] for own in found.rivals[:MOST_RIVALS])
        yield table(["Fleet", "Points", "Score", "95% interval"], rows)
    clear = {own.buyers for own in found.classes.values() if own.clear and found.fleets_possible != 1}
    mends = "".join(f"{mend} " for buyers, mend in _MENDS.items() if buyers in clear)
    yield Words(
        f"{mends}Try other points with `--set classes.NAME.points=N`. Try other budgets too, since a fleet that fits "
        "one exactly has an edge.",
        "advice",
    )
    yield Words(
        "Scores with an interval come from battles that the search never saw. The shares have none: among fleets that "
        f"are about as good as each other, the dice decide which are listed. {SAMPLING}",
        "aside",
    )


def fleet_words(fleet: Build, wording: Wording) -> str:
    parts = (f"{count:,} \N{MULTIPLICATION SIGN} {wording.unit_class(name)}" for name, count in fleet.ships.items())
    return " + ".join(parts)


def points(amount: float) -> str:
    return counted(_in_full(amount), "point")


def _in_full(amount: float) -> str:
    """A point more or less may buy another fleet."""
    return f"{amount:,.12g}"


def _score(fleet: Build) -> Stated:
    return stated(whole_percent, fleet.payoff, fleet.low, fleet.high)


def _opening(found: Builds, wording: Wording) -> str:
    first = fleet_words(found.fleets[0], wording)
    plays = [f"{fleet_words(own, wording)} ({whole_percent(own.share)} of players)" for own in found.fleets]
    if found.fleets_possible == 1:
        return f"The budget buys only one fleet: {first}."
    if not found.settled:
        return f"The search did not settle. It had come as far as {listed(plays, MOST_NAMED)}."
    if len(plays) > 1:
        return f"No one fleet is best, and {len(plays):,} are worth playing: {listed(plays, MOST_NAMED)}."
    is_tied = any(own.high >= EVEN for own in found.rivals)
    return f"One fleet {'is as good as any' if is_tied else 'is best'}: {first}."


def _verdicts(found: Builds, wording: Wording) -> Iterator[str]:
    def named(buyers: str, is_clear: bool, last: str) -> str:
        names = (name for name, own in found.classes.items() if (own.buyers, own.clear) == (buyers, is_clear))
        return listed([*map(wording.unit_class, names)], last=last)

    if found.settled and all(own.buyers == "some" for own in found.classes.values()):
        yield "Every class finds buyers, and none is needed by all."
    if needed := named("everybody", True, "and"):
        yield f"Everybody must buy {needed}."
    if shunned := named("nobody", True, "or"):
        yield f"Nobody buys {shunned}."
    if not found.settled:
        return
    if passed_over := named("nobody", False, "or"):
        yield f"Nobody buys {passed_over}{' either' * bool(shunned)}, though it is not clear that a buyer would lose."
    if liked := named("everybody", False, "and"):
        yield f"Everybody buys {liked}, though it is not clear that they must."


def _searched(found: Builds, wording: Wording) -> Iterator[str]:
    if found.fleets_possible is None:
        yield "The budget buys too many fleets to list."
        yield f"The search tried {found.fleets_tried:,}, and may have missed one."
    elif found.fleets_possible > 1:
        tried = "them all" if found.fleets_tried == found.fleets_possible else f"{found.fleets_tried:,}"
        yield f"The budget buys {found.fleets_possible:,} fleets, and the search tried {tried}."
    else:
        yield "Players have no choice to make. Raise the budget, or offer more classes."
    for best in found.rivals[:1]:
        yield f"The best of the rest is {fleet_words(best, wording)}, which scores {_score(best)}."


def _played(found: Builds, wording: Wording) -> Iterator[Piece]:
    letters = ascii_uppercase[: min(len(found.fleets), MOST_CROSSED)] * (len(found.fleets) > 1)
    names = [fleet_words(own, wording) for own in found.fleets]
    names[: len(letters)] = [f"({letter}) {name}" for letter, name in zip(letters, names, strict=False)]
    rows = (
        [name, whole_percent(own.share), _in_full(own.cost), *_score(own)]
        for name, own in zip(names, found.fleets, strict=True)
    )
    yield heading("Fleets worth playing")
    yield table(["Fleet", "Players who bring it", "Points", "Score", "95% interval"], rows)
    yield Words(
        "A score is the share of battles won against all the players, from both sides of the table, with a draw as "
        "half. If the shares are right, each of these fleets scores 50% and no other scores more."
    )
    if letters:
        yield heading("Which beats which")
        cells = (
            [letter, *map(whole_percent, row[: len(letters)])]
            for letter, row in zip(letters, found.table, strict=False)
        )
        yield table(["Score of", *(f"Against {letter}" for letter in letters)], cells)


def _classes(found: Builds, wording: Wording) -> Iterator[Piece]:
    rows = (
        [Keyed(wording.unit_class(name), name), _in_full(own.points), *map(whole_percent, (own.bought, own.spent))]
        for name, own in found.classes.items()
    )
    yield heading("Class by class")
    yield table(["Class", "Points", "Players who buy any", "Share of all spending"], rows)
    for name, own in found.classes.items():
        yield from map(Words, _evidence(found, wording.unit_class(name), own, wording))


def _evidence(found: Builds, name: str, demand: Demand, wording: Wording) -> Iterator[str]:
    if demand.points > found.budget:
        yield f"{name} costs more than the budget."
    elif best := demand.contrary:
        having = "with" if demand.buyers == "nobody" else "without"
        yield f"The best fleet found {having} {name} is {fleet_words(best, wording)}, which scores {_score(best)}."
