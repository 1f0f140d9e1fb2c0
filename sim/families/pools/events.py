"""An attack in words: what was rolled for, what came up, and what it did."""

from typing import NamedTuple

from sim.core.damage import Cause
from sim.core.events import Entry, Legend, Teller
from sim.core.state import NOBODY, Ticket
from sim.core.tickets import TICKET, Weapon
from sim.scenario.dice.mechanisms import Effects, Outcome
from sim.words import counted, figure, listed, spaced


class Told(NamedTuple):
    """What the log says of one row of the battle's outcomes."""

    rolled_for: str
    outcome: Outcome


def effects_in_words(effects: Effects, is_pooled: bool) -> str:
    said = {
        "sunk outright": effects.sinks,
        "driven off": effects.drives_off and not effects.sinks,
        f"{figure(effects.damage)} damage{' to share out' * is_pooled}": effects.damage and not effects.sinks,
        f"{counted(effects.disables, 'mount')} disabled": effects.disables,
        f"{effects.disorder} disorder": effects.disorder,
        f"{figure(-effects.spared)} damage to the attacker": effects.spared,
    }
    return listed([words for words, holds in said.items() if holds]) or "no effect"


def _tell_attack(entry: Entry, teller: Teller) -> str:
    rules = teller.scenario.rules
    attack = rules.attacks[entry["attack"]]
    who = teller.side(entry["side"]) if attack.by == "side" else teller.who(entry)
    whom = teller.side(entry["target_side"]) if attack.pooled else teller.whom(entry)
    at = f" at {teller.distance(entry['range_yd'])}" if rules.map and not attack.pooled else ""
    scores = listed([f"{spaced(name.replace('.', ' '))} = {figure(score)}" for name, score in entry["scores"].items()])
    rolled = f"{entry['rolled_for']} gives {scores}, so " if scores else ""
    return f"{attack.title or spaced(entry['attack'])} of {who} against {whom}{at}: {rolled}{entry['result']}"


DRIVEN_OFF = Cause("driven_off", "is driven off")
ATTACK = Weapon("attack", Cause("attack", "is lost to the enemy's attack"), _tell_attack)


@TICKET.described_by
def _describe_attack(legend: Legend, ticket: Ticket) -> Entry:
    if ticket.weapon != ATTACK:
        return {}
    name, is_pooled = legend.tables["arms"][ticket.row]
    if ticket.outcome == NOBODY:
        return {"attack": name}
    rolled_for, outcome = legend.tables["attack_outcomes"][ticket.outcome]
    result = effects_in_words(outcome.effects, is_pooled)
    return {"attack": name, "rolled_for": rolled_for, "scores": dict(outcome.scores), "result": result}
