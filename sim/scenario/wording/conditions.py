"""The conditions of an order, in words."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sim.scenario.wording.titles import Titles
from sim.words import quoted, spaced


class _Forms(NamedTuple):
    awaited: str  # it follows "when"
    met: str  # it follows "because"


_FORMS = {
    "enemy_within": _Forms("an enemy is within {}", "an enemy was within {}"),
    "enemy_beyond": _Forms("the nearest enemy is beyond {}", "the nearest enemy was beyond {}"),
    "sights": _Forms("{} is sighted", "{} had been sighted"),
    "lost": _Forms("{} is lost", "{} was known to be lost"),
    "crippled": _Forms("{} is crippled", "{} was known to be crippled"),
    "torpedoes_sighted": _Forms("{} are in sight", "{} were in sight"),
    "life_below": _Forms("down to less than {} of full life", "life had fallen below {}"),
    "in_zone": _Forms("in the zone {}", "the zone {} had been reached"),
}


def conditions_in_words(
    conditions: Mapping[str, Any], titles: Titles, distance: Callable[[float], str], *, are_met: bool
) -> list[str]:
    """A clause for each key of a `when`, whose figures are in their documented units. `distance` writes yards."""

    def written(key: str, value: Any) -> str:
        match key:
            case "enemy_within" | "enemy_beyond":
                return distance(value)
            case "torpedoes_sighted":
                return "torpedo tracks" if value else "no torpedo tracks"
            case "life_below":
                return f"{100 * value:g}%"
            case "in_zone":
                return quoted(spaced(value))
        return titles.named(value)

    forms = {key: _FORMS[key].met if are_met else _FORMS[key].awaited for key in conditions}
    return [forms[key].format(written(key, value)) for key, value in conditions.items()]
