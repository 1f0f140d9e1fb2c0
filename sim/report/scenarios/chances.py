"""The exact chances of each attack in a dice game, for `show`."""

from collections import defaultdict
from collections.abc import Iterator

from sim.families.pools.events import effects_in_words
from sim.report.phrases import digits
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.scenario.dice.casualties import standing_of
from sim.scenario.dice.charts import Charts
from sim.scenario.dice.mechanisms import Throw
from sim.scenario.dice.profiles import Gauge, Profile, Reading
from sim.words import capital, spaced

MOST_ROWS, MOST_RESULTS = 200, 12


def chances_report(wording: Wording) -> Iterator[Piece]:
    scenario, charts = wording.scenario, Charts(wording.scenario)
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for (firer, name, band, target), plan in charts.plans.items():
        battery, opening = firer.built.batteries[name], _Opening(charts, firer, target)
        attack = scenario.rules.attacks[str(battery.attack)]
        if firer.unit.present and target.unit.present and any(plan.leave.cases) and standing_of(target, 1, attack):
            reach = f" to {battery.bands[band].to:,.0f} yd" if battery.bands and scenario.rules.map else ""
            throw, who = plan.throws.case(opening.read), _class_of(wording, firer)
            cells = who, capital(attack.title or spaced(name)) + reach, throw.rolled_for, _results(throw, attack.pooled)
            rows[cells].append(_class_of(wording, target))
    yield heading("The chances of each attack, as the battle starts")
    shown = ([who, attack, ", ".join(dict.fromkeys(whom)), *rest] for (who, attack, *rest), whom in rows.items())
    yield table(["By", "Attack", "Against", "Rolls", "Results"], [*shown][:MOST_ROWS], text_columns=5)
    if len(rows) > MOST_ROWS:
        yield Words(f"And {len(rows) - MOST_ROWS:,} more.")
    yield Words(
        "These are exact, with every gun bearing and no modifier. A roll that waits on another is not named.", "aside"
    )


class _Opening:
    """Reads a gauge as the battle starts."""

    def __init__(self, charts: Charts, firer: Profile, target: Profile) -> None:
        self.charts, self.firer, self.target = charts, firer, target

    def read(self, gauge: Gauge) -> int:
        if gauge.reading in (Reading.OWN_TOTAL, Reading.ENEMY_TOTAL):
            is_own = gauge.reading == Reading.OWN_TOTAL
            counted = (
                own for own in self.charts.profiles if own.unit.present and (own.side == self.firer.side) == is_own
            )
            return int(
                sum(own.count * self.charts.sources.weights(gauge.of, own)[own.first_life - 1] for own in counted)
            )
        lives = {Reading.LIFE: self.firer.first_life, Reading.TARGET_LIFE: self.target.first_life}
        return (lives | {Reading.GUNS: gauge.most, Reading.ROUND: 1, Reading.MODIFIER: 0})[gauge.reading]


def _class_of(wording: Wording, profile: Profile) -> str:
    return f"{wording.unit_class(profile.unit.class_name)} ({wording.side_label(profile.side)})"


def _results(throw: Throw, is_pooled: bool) -> str:
    chances: dict[str, float] = defaultdict(float)
    for outcome in throw.outcomes:
        chances[effects_in_words(outcome.effects, is_pooled)] += outcome.chance
    kept = sorted(chances, key=chances.__getitem__, reverse=True)[:MOST_RESULTS]
    told = [f"{words} {digits.percent(round(chance, 12), 4)}" for words, chance in chances.items() if words in kept]
    rest = sum(chance for words, chance in chances.items() if words not in kept)
    return "; ".join([*told, *[f"others {digits.percent(rest, 4)}"] * (len(chances) > len(kept))])
