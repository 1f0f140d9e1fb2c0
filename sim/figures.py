"""Every figure of the reports. Each takes a result and, if you like, an Axes to draw on, and returns the Axes."""

from sim.report.figures.advice import advice
from sim.report.figures.battles import aircraft_losses, distribution, fates, hits, losses, odds
from sim.report.figures.beliefs import posterior
from sim.report.figures.branches import odds_through_time
from sim.report.figures.builds import builds
from sim.report.figures.history import record, trust
from sim.report.figures.plans import tactics
from sim.report.figures.studies import balance, differences, prices, sensitivities
from sim.report.figures.sweeps import sweep
from sim.report.figures.track import track_chart

__all__ = [
    "advice",
    "aircraft_losses",
    "balance",
    "builds",
    "differences",
    "distribution",
    "fates",
    "hits",
    "losses",
    "odds",
    "odds_through_time",
    "posterior",
    "prices",
    "record",
    "sensitivities",
    "sweep",
    "tactics",
    "track_chart",
    "trust",
]
