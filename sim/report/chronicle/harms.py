"""What a unit has lost, besides life."""

from collections import Counter

from sim.core.events import Entry
from sim.report.chronicle.steps import changes
from sim.report.replays.narrative import Teller
from sim.words import counted

_STATES = {"is_jammed": "helm jammed", "is_burning": "on fire", "is_flooding": "flooding"}
_AIRCRAFT_LOST = {"commit": "shot down", "ditched": "forced down", "lost_with_ship": "lost aboard"}
_LEAST_SHARE_OF_SPEED = 0.02


def harms_of_ship(notes: list[Entry], events: list[Entry], hits: list[Entry], teller: Teller) -> list[Entry]:
    """From her notes of harm, her events, and the tickets that hit her."""
    state: dict[str, str] = {}
    rows, best_kn = [], 0.0
    for row in sorted([*notes, *events, *hits], key=lambda row: row["step"]):
        name = row.get("event")
        if name is None:
            best_kn = max(best_kn, row["max_speed_kn"])
            is_slowed = row["max_speed_kn"] < (1 - _LEAST_SHARE_OF_SPEED) * best_kn
            state["guns"] = f"{row['guns_lost']} of {counted(row['guns'], 'gun')} lost" * (row["guns_lost"] > 0)
            state["speed"] = (
                f"best speed down from {teller.speed(best_kn)} to {teller.speed(row['max_speed_kn'])}" * is_slowed
            )
            state |= {key: words * row[key] for key, words in _STATES.items()}
        elif name == "disorder":
            state[name] = f"{counted(row['points'], 'point')} of disorder" * (row["points"] > 0)
        elif name in ("spins", "recovers"):
            state["spin"] = "in a spin" * (name == "spins")
        elif name == "ticket" and "fire_control" in row["effects"]:
            state["fire_control"] = "fire control hit"
        rows.append({"step": row["step"], "text": "; ".join(filter(None, state.values()))})
    return changes(rows)


def harms_of_flight(events: list[Entry]) -> list[Entry]:
    lost, rows = Counter[str](), []
    for event in events:
        if how := _AIRCRAFT_LOST.get(event["event"]):
            lost[how] += round(event["damage"] if event["event"] == "commit" else event["aircraft"])
            rows.append({"step": event["step"], "text": "; ".join(f"{n} {how}" for how, n in lost.items() if n)})
    return changes(rows)
