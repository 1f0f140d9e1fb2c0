"""Bombs, and what became of each flight's aircraft."""

from sim.core.metrics import NONE, TOTAL, Metric

_OWN = {"": "{whose} {words}"}

METRICS = (
    Metric("bomb_hits", "bomb hits scored", side=TOTAL, ship=NONE, flight="flights.tally.bomb_hits"),
    Metric("bombs_taken", "bombs taken", ship="defences.bombs_taken"),
    Metric("aboard", "aircraft aboard at the end", flight="flights.tally.aboard", phrases=_OWN),
    Metric("airborne", "aircraft in the air at the end", flight="flights.tally.airborne", phrases=_OWN),
    Metric("shot_down", "aircraft shot down", flight="flights.tally.shot_down", phrases=_OWN),
    Metric("ditched", "aircraft ditched", flight="flights.tally.ditched", phrases=_OWN),
    Metric("lost_with_ship", "aircraft lost aboard", flight="flights.tally.lost_with_ship", phrases=_OWN),
    Metric("kills", "enemy aircraft shot down", flight="flights.tally.kills"),
    Metric("sorties", "sorties flown", flight="flights.tally.sorties"),
)
