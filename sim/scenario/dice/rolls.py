"""One roll of an attack: the pool that its formulas make, and the chances of what it gives."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sim.families.pools.keys import Roll, least_in
from sim.families.tabletop.keys import parse_dice
from sim.scenario.dice.pools import NEGLIGIBLE, Chances, Pool, Side, TooManyResultsError, in_order, one_die, totals
from sim.scenario.dice.work import Work
from sim.values import limits
from sim.values.errors import BadKeyError, unknown
from sim.values.faces import Face, faces_in
from sim.values.formulas import Exact, Scope, reckoner

OwnDice = Mapping[str, Mapping[str, int]]
# A single die of a pool, by its place when they are put in order from the highest.
PLACES = {"highest": 0, "second": 1, "third": 2, "lowest": -1}
_SUMS_IN_STEP = 4
FAILURES, SUCCESSES = "failures", "successes"


class Thrower(NamedTuple):
    """`places` are the single dice that formulas ask for, as in "attack.highest"."""

    name: str
    roll: Roll
    own_dice: OwnDice
    places: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """Of the figures in each of its results."""
        return (*self.roll.names_given(self.name), *(f"{self.name}.{place}" for place in self.places))

    def results(self, scope: Scope, work: Work) -> Chances:
        """Raises `BadKeyError` with a path inside the roll."""
        try:
            pool = self._pool(scope)
            chances = self._with_places(pool) if self.places else totals(pool)
        except TooManyResultsError:
            raise BadKeyError(("dice",), "has too many different results to work out; throw fewer dice") from None
        if self.places:
            work.spend_once(pool.dice * len(in_order(pool)), pool)
        else:
            is_stepwise = not 0 < pool.rerolls < pool.dice
            sums = pool.dice * len(chances) * len(one_die(pool)) * (1 if is_stepwise else pool.dice) // _SUMS_IN_STEP
            work.spend_once(sums, (pool.sides, pool.explosions) if is_stepwise else pool)
        return self._looked_up(chances, scope) if self.roll.rows else chances

    def words(self, scope: Scope) -> str:
        """What is rolled for, as in "4d6 needing 5 or more"."""
        roll, dice = self.roll, whole(self.roll.dice, scope)
        die = roll.die if roll.faces is None else f"d{whole(roll.faces, scope)}"
        said = (
            f"{dice}{die}"
            if die[:1] == "d" and die not in self.own_dice
            else f"{dice} {die} {'die' if dice == 1 else 'dice'}"
        )
        said = die if dice == 1 and die[0].isdecimal() else said
        if added := reckoner(roll.add).value(scope):
            said += f" at {float(added):+g}"
        for needs, way in ((roll.at_least, "more"), (roll.at_most, "less")):
            said += f" needing {float(reckoner(needs).value(scope)):g} or {way}" if needs is not None else ""
        said += f", rolling {roll.reroll} again" * bool(roll.reroll) + f", with {roll.explodes} exploding" * bool(
            roll.explodes
        )
        return f"{said} on the column {roll.columns[self._column(scope)]}" if roll.columns else said

    def die(self, scope: Scope) -> dict[Face, float]:
        """Each natural face, and its chance."""
        roll = self.roll
        if roll.faces is not None:
            if not 1 <= (faces := whole(roll.faces, scope)) <= limits.FACES:
                raise BadKeyError(("faces",), f"comes to {faces:,}, and a die has 1 to {limits.FACES}")
            return dict.fromkeys(range(1, faces + 1), 1 / faces)
        if counts := self.own_dice.get(roll.die):
            chances: dict[Face, float] = defaultdict(float)
            for face, count in sorted(counts.items()):
                chances[int(face) if re.fullmatch(r"[-+]?\d{1,6}", face) else face] += count / sum(counts.values())
            return chances
        try:
            return {**parse_dice(roll.die).chances()}  # type: ignore[dict-item]
        except ValueError as error:
            problem = f"{error}; a die of your own goes in `rules.dice`"
            is_a_name = self.own_dice and not re.match(r"\d*[dD][\d%]", roll.die)
            raise BadKeyError(("die",), unknown("die", roll.die, self.own_dice) if is_a_name else problem) from None

    def _pool(self, scope: Scope) -> Pool:
        roll, die = self.roll, self.die(scope)
        if (dice := whole(roll.dice, scope)) > limits.POOL:
            raise BadKeyError(("dice",), f"comes to {dice:,} dice, past the limit of {limits.POOL}; throw fewer")
        numbers = [face for face in die if isinstance(face, int)] or [0]
        sides = tuple(self._side(face, chance, (min(numbers), max(numbers)), scope) for face, chance in die.items())
        rerolls = dice if roll.rerolls is None else min(whole(roll.rerolls, scope), dice)
        return Pool(sides, dice, rerolls * bool(roll.reroll), self._explosions(sides, scope))

    def _side(self, face: Face, chance: float, span: tuple[int, int], scope: Scope) -> Side:
        roll = self.roll
        total = face if isinstance(face, str) else face + reckoner(roll.add).value(scope)
        counts = [_score(scores, face, total, span, scope) for scores in (roll.scores, *roll.also.values())]
        if counts[0] is None and not isinstance(total, str):
            counts[0] = total if roll.is_summed else self._succeeds(total, scope)
        score = tuple(count or 0 for count in counts)
        is_rerolled = {FAILURES: score[0] <= 0, SUCCESSES: score[0] > 0}.get(roll.reroll or "")
        if is_rerolled is None:
            is_rerolled = bool(roll.reroll and faces_in(roll.reroll).holds(face))
        return Side(chance, score, bool(roll.explodes and faces_in(roll.explodes).holds(face)), is_rerolled)

    def _succeeds(self, total: Exact, scope: Scope) -> int:
        if self.roll.at_least is not None:
            return int(total >= reckoner(self.roll.at_least).value(scope))
        return int(self.roll.at_most is not None and total <= reckoner(self.roll.at_most).value(scope))

    def _explosions(self, sides: tuple[Side, ...], scope: Scope) -> int:
        """As many as are stated, or as it takes for another to be too rare to matter."""
        chance = sum(side.chance for side in sides if side.explodes)
        stated = math.inf if self.roll.explosions is None else whole(self.roll.explosions, scope)
        explosions, rarity = 0, chance
        while rarity > NEGLIGIBLE and explosions < stated:
            explosions, rarity = explosions + 1, rarity * chance
            if explosions > limits.EXPLOSIONS:
                why = (
                    "every face explodes, so it never ends"
                    if all(own.explodes for own in sides)
                    else "it explodes too often"
                )
                raise BadKeyError(
                    ("explodes",), f"{why}; name fewer faces, or give at most {limits.EXPLOSIONS} `explosions`"
                )
        return explosions

    def _with_places(self, pool: Pool) -> Chances:
        """A place that so few dice do not reach is 0."""
        chances: Chances = defaultdict(float)
        for scores, chance in in_order(pool).items():
            total = [sum(score[count] for score in scores) for count in range(len(pool.sides[0].score))]
            places = (scores[PLACES[own]][0] if max(PLACES[own], 0) < len(scores) else 0 for own in self.places)
            chances[(*total, *places)] += chance
        return chances

    def _looked_up(self, chances: Chances, scope: Scope) -> Chances:
        """A total beyond the table's ends is read in its first or its last row."""
        roll, column, found = self.roll, self._column(scope), defaultdict[tuple[Exact, ...], float](float)
        spans = [span for row in roll.rows for span in faces_in(row).spans]
        least, most = min(low for low, _ in spans), max(high for _, high in spans)
        for (total, *others), chance in chances.items():
            read = int(min(max(math.floor(total), least), most))
            row = next(row for row in roll.rows if faces_in(row).holds(read))
            found[(*(reckoner(own).value(scope) for own in roll.cell(row, column)), *others)] += chance
        return found

    def _column(self, scope: Scope) -> int:
        """The figure is rounded down to a column, and no shift takes it off the table."""
        roll = self.roll
        figure = reckoner(roll.column or 0).value(scope)
        reached = sum(least_in(heading) <= figure for heading in roll.columns[1:])
        return max(min(reached + math.floor(reckoner(roll.shift).value(scope)), len(roll.columns) - 1), 0)


def whole(formula: float | str, scope: Scope) -> int:
    """Rounded down, and never below 0."""
    return max(math.floor(reckoner(formula).value(scope)), 0)


def _score(
    scores: Mapping[str, float | str], face: Face, total: Exact | str, span: tuple[int, int], scope: Scope
) -> Exact | None:
    """A natural face comes first. A total off the die, for which there is no entry, counts as the nearest face."""
    shown_total = total if isinstance(total, str) else math.floor(total)
    nearest = shown_total if isinstance(shown_total, str) else min(max(shown_total, span[0]), span[1])
    for is_natural, read in ((True, face), (False, shown_total), (False, nearest)):
        for faces, score in scores.items():
            if faces_in(faces).is_natural == is_natural and faces_in(faces).holds(read):
                return reckoner(score).value(scope)
    return None
