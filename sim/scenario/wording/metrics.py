"""A metric, or a sum of them, in the words that its family declares."""

from collections import defaultdict
from typing import NamedTuple

from sim.core.metrics import Metric
from sim.scenario.metrics import metrics_of, terms_of
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import Titles, UnitKey
from sim.words import listed, possessive, spaced

MOST_LISTED = 5


class Term(NamedTuple):
    """One term of a sum. What its level has no use for is empty."""

    metric: str
    side: str = ""
    unit: str = ""
    battery: str = ""


def parsed(metric: str) -> list[Term]:
    paths = (term.split(".") for term in terms_of(metric))
    return [Term(path[-1], *path[:-1][:3]) for path in paths]


def is_fate(titles: Titles, metric: str) -> bool:
    """Whether it is the loss of one piece, so that its mean is a chance."""
    (name, side, unit, _), *others = parsed(metric)
    return name == "lost" and not others and _is_one_piece(titles, (side, unit))


def is_amount(scenario: Scenario, metric: str) -> bool:
    return any(_declared(scenario, term.metric).is_amount for term in parsed(metric))


def bare_words(scenario: Scenario, name: str) -> str:
    """As a column of a table is headed, whose rows say whose it is."""
    return _declared(scenario, name).words


def _declared(scenario: Scenario, name: str) -> Metric:
    """A folder may hold a metric that this release lacks."""
    return next((metric for metric in metrics_of(scenario) if metric.name == name), Metric(name, spaced(name)))


def metric_words(titles: Titles, metric: str) -> str:
    by_name = defaultdict(list)
    for term in parsed(metric):
        by_name[term.metric].append(term)
    return " plus ".join(_phrase(titles, name, terms) for name, terms in by_name.items())


def whose_they_are(titles: Titles, terms: list[Term]) -> str:
    """As in "Leipzig and Dresden", or "Scharnhorst's 21 cm guns"."""
    batteries = defaultdict(list)
    for term in terms:
        batteries[term.side, term.unit].append(term.battery)
    by_guns = defaultdict(list)
    for unit, names in batteries.items():
        by_guns[titles.batteries(titles.class_of(unit), names) if all(names) else ""].append(unit)
    return listed([_with_guns(titles, units, guns) for guns, units in by_guns.items()], MOST_LISTED)


def _with_guns(titles: Titles, units: list[UnitKey], guns: str) -> str:
    who = listed([titles.unit(unit) if unit[1] else titles.side(unit[0]) for unit in units], MOST_LISTED)
    if not guns:
        return who
    return f"{possessive(who)} {guns}" if len(units) == 1 else f"the {guns} of {who}"


def _phrase(titles: Titles, name: str, terms: list[Term]) -> str:
    words, first = bare_words(titles.scenario, name), terms[0]
    if not first.side:
        return words
    phrases, who = _declared(titles.scenario, name).phrases, whose_they_are(titles, terms)
    kinds = {kind for term in terms for kind in _kinds(titles, term)}
    is_one = len(terms) == 1 and _is_one_piece(titles, (first.side, first.unit))
    suited = ["one"] * is_one + [*kinds] * (len(kinds) == 1) + [""]
    phrase = next((phrases[key] for key in suited if key in phrases), "{words} by {who}")
    if len(terms) > 1 and phrase.startswith("{whose} "):
        phrase = f"total {phrase.removeprefix('{whose} ')} of {{who}}"
    if name == "lost" and first.unit and "flight" not in kinds:  # They are themselves the losses.
        phrase = phrase.replace(" by ", " among ")
    return phrase.format(words=words, who=who, whose=_whose(who, kinds), units=_plural(kinds, bool(first.unit)))


def _whose(who: str, kinds: set[str]) -> str:
    """A ship is one, whatever her name. Dragoons and bombers are many."""
    return f"{who}'" if who.endswith("s") and kinds <= {"troops", "flight"} else possessive(who)


def _plural(kinds: set[str], is_of_units: bool) -> str:
    """A side's aircraft are counted apart from its other losses."""
    if is_of_units and kinds <= {"flight", "aircraft"}:
        return "aircraft"
    return "units" if "troops" in kinds or (is_of_units and kinds != {"ship"}) else "ships"


def _kinds(titles: Titles, term: Term) -> set[str]:
    scenario = titles.scenario
    names = [term.unit] if term.unit else scenario.rosters.get(term.side, ())
    built = (titles.class_of((term.side, name)) for name in names)
    if term.unit in scenario.flights.get(term.side, ()):
        return {"flight"}
    return {own.kind if own else "ship" for own in built}


def _is_one_piece(titles: Titles, key: UnitKey) -> bool:
    """A name that the scenario lacks is taken for a ship that a variant adds."""
    side, name = key
    scenario = titles.scenario
    if not name or side not in scenario.sides:
        return bool(name)
    return name in scenario.rosters[side] or name not in scenario.sides[side].units
