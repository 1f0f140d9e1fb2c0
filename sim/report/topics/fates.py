"""What became of each ship and flight in a batch, and why."""

from collections import Counter
from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import chance
from sim.report.phrases.forces import noun_for
from sim.report.phrases.record import on_record
from sim.report.phrases.wording import Wording
from sim.report.pieces import Keyed, Piece, Words, heading, table
from sim.scenario.wording.metrics import bare_words
from sim.scenario.wording.titles import UnitKey
from sim.study.questions.run import Batch
from sim.study.replays.causes import Causes, Losses
from sim.study.statistics.estimates import Estimate
from sim.words import capital, counted, listed

AT_RISK, MOST_NAMED = 0.25, 3
# A cause is named if it has this share of a ship's losses, and shares are given if they rest on so many losses.
LEAST_SHARE, FEWEST_LOSSES = 0.15, 20
_OF_SHIPS = ("rounds", "hits", "hits_taken", "bombs_taken", "torpedoes_taken")
_OF_FLIGHTS = ("shot_down", "ditched", "lost_with_ship", "sorties", "kills", "bomb_hits", "torpedo_hits")


def most_lost(batch: Batch, wording: Wording) -> str:
    """A sentence on the ships that are most at risk, if any is."""
    risks = sorted(((_metric(batch, ship, "lost"), ship) for ship in _ships(batch)), key=lambda pair: -pair[0].mean)
    at_risk = [(own, ship) for own, ship in risks if own.mean >= AT_RISK]
    named = [
        f"{wording.unit(ship)} ({chance(own.mean, own.low, own.high).value})" for own, ship in at_risk[:MOST_NAMED]
    ]
    return f"Most often lost: {listed(named)}." if named else ""


def fates_report(batch: Batch, wording: Wording, causes: Causes | None) -> Iterator[Piece]:
    if ships := _ships(batch):
        yield from _fates(batch, wording, ships, causes)
        added = (metric.name for plugin in batch.scenario._plugins for metric in plugin.metrics)
        yield from _tallies(batch, wording, ships, noun_for(batch.scenario, ships), (*_OF_SHIPS, *added))
    flights = [(side, name) for side, own in batch.scenario.flights.items() for name in own]
    if flights := [flight for flight in flights if f"{'.'.join(flight)}.lost" in batch.metrics]:
        yield from _tallies(batch, wording, flights, "flight", ("lost", *_OF_FLIGHTS))


def _ships(batch: Batch) -> list[UnitKey]:
    ships = ((side, name) for side, roster in batch.scenario.rosters.items() for name in roster)
    return [ship for ship in ships if f"{'.'.join(ship)}.lost" in batch.metrics]


def _fates(batch: Batch, wording: Wording, ships: list[UnitKey], causes: Causes | None) -> Iterator[Piece]:
    noun, losses = noun_for(batch.scenario, ships), {ship: _metric(batch, ship, "lost") for ship in ships}
    odds = {ship: chance(own.mean, own.low, own.high) for ship, own in losses.items()}
    real = {ship: on_record(wording, f"{'.'.join(ship)}.lost") for ship in ships}
    columns: dict[str, list[str]] = {
        capital(noun): [_titled(wording, ship) for ship in ships],
        "Side": [wording.side_label(side) for side, _ in ships],
        "Lost": [odds[ship].value for ship in ships],
        "95% interval": [odds[ship].interval for ship in ships],
        "In the real battle": [real[ship] or "" for ship in ships],
    }
    if causes:
        own = [causes.losses.get(ship, Losses()) for ship in ships]
        columns["How"] = [_commonest(Counter({_brief(cause): n for cause, n in its.causes.items()})) for its in own]
        columns["Last struck by"] = [
            _commonest(Counter({wording.unit(by): n for by, n in its.by.items()})) for its in own
        ]
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    yield heading(f"Each {noun}'s fate")
    yield table(columns, zip(*columns.values(), strict=True), text_columns=len(columns))
    if causes and causes.losses:
        yield Words(f"Causes are shares of her own losses in the first {counted(causes.runs, 'battle')}.", "aside")


def _brief(deed: str) -> str:
    """A cause's words finish the sentence "She ...", as in "is lost to flooding"."""
    return next(
        (deed.removeprefix(start) for start in ("is lost to ", "is lost, ", "is ") if deed.startswith(start)), deed
    )


def _commonest(counts: Counter[str]) -> str:
    total = counts.total()
    named = [(name, count) for name, count in counts.most_common(MOST_NAMED) if count >= LEAST_SHARE * total]
    named = named or counts.most_common(1)
    if total < FEWEST_LOSSES:
        return "; ".join(f"{name} ({count} of {total})" for name, count in named)
    return "; ".join(f"{name} {digits.whole_percent(count / total)}" for name, count in named)


def _tallies(
    batch: Batch, wording: Wording, units: list[UnitKey], noun: str, metrics: tuple[str, ...]
) -> Iterator[Piece]:
    # A folder of an earlier release may lack a metric.
    held = [name for name in metrics if f"{'.'.join(units[0])}.{name}" in batch.metrics]
    if shown := [name for name in held if any(_metric(batch, unit, name).mean for unit in units)]:
        yield heading(f"What each {noun} did and suffered, in the mean battle")
        rows = ([_titled(wording, unit), *(_mean(_metric(batch, unit, name)) for name in shown)] for unit in units)
        words = ["aircraft lost" if name == "lost" else bare_words(batch.scenario, name) for name in shown]
        yield table([capital(noun), *map(Keyed, map(capital, words), shown)], rows)


def _mean(own: Estimate) -> str:
    return digits.number(own.mean, digits.place_of(own.low, own.high)) if own.mean else "0"


def _metric(batch: Batch, unit: UnitKey, name: str) -> Estimate:
    return batch.metrics[".".join((*unit, name))]


def _titled(wording: Wording, unit: UnitKey) -> Keyed:
    return Keyed(wording.unit(unit), ".".join(unit))
