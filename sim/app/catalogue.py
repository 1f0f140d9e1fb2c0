"""What is bundled, as the page lists it."""

from functools import cache

from sim.scenario.listings import LISTINGS
from sim.scenario.loading import load_class
from sim.scenario.reading.files import DATA, Table, bundled, catalogue, read_toml
from sim.scenario.reading.inheritance import file_layers
from sim.scenario.reading.overlays import flattened
from sim.scenario.schema.classes import UnitClass
from sim.words import capital, spaced


@cache
def catalogue_entries() -> Table:
    shelves = {
        name: path.stem for path in (DATA / "catalogue").glob("*.toml") for name in read_toml(path).get("classes", ())
    }
    return {
        "battles": [own | {"has_history": _has_history(own["name"])} for own in LISTINGS["scenarios"]()],
        "rulesets": LISTINGS["rules"](),
        "classes": [
            _entry(name, load_class(name), shelves[name])
            for name in sorted(catalogue()["classes"], key=lambda name: shelves[name] == "aircraft")
        ],
        "guns": [
            {"name": name, "title": gun["title"], "about": spaced(name)} for name, gun in catalogue()["guns"].items()
        ],
    }


def _has_history(name: str) -> bool:
    return "history" in flattened(file_layers("scenario", bundled("scenario")[name]))


def _entry(name: str, built: UnitClass, shelf: str) -> Table:
    navy = shelf.partition("-")[0].replace("usa", "USA")
    guns = [
        f"{own.gun_count} \N{MULTIPLICATION SIGN} {own.gun.calibre:.3g} in"
        for own in built.batteries.values()
        if own.gun
    ]
    facts = [capital(navy) * (built.kind != "aircraft"), spaced(built.type or built.kind), built.year, *guns[:1]]
    about = ", ".join(map(str, filter(None, [*facts, built.max_speed and f"{built.max_speed:.0f} kn"])))
    return {"name": name, "title": built.title, "about": capital(about)}
