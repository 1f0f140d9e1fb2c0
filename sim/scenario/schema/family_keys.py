"""The keys that the families add to each table of the schema: those of the class of that name in its `keys.py`."""

from collections import Counter
from typing import TYPE_CHECKING

from sim.families import modules_named
from sim.values.fields import Model


def _gathered(table: str) -> type[Model]:
    declaring = [getattr(module, table) for module in modules_named("keys") if hasattr(module, table)]
    for key, uses in Counter(key for model in declaring for key in model.model_fields).items():
        assert uses == 1, f"the key `{key}` of {table} is declared twice"
    # Pydantic takes the fields of the last base first.
    return type(f"{table}Keys", (*reversed(declaring),), {"model_config": {"defer_build": True}})


if TYPE_CHECKING:
    # Only for mypy, and only of the families whose keys are read outside their own folders.
    from sim.families.air import keys as air
    from sim.families.batteries import keys as batteries
    from sim.families.command import keys as command
    from sim.families.couriers import keys as couriers
    from sim.families.gunnery import keys as gunnery
    from sim.families.hulls import keys as hulls
    from sim.families.illumination import keys as illumination
    from sim.families.land import keys as land
    from sim.families.mapless import keys as mapless
    from sim.families.movement import keys as movement
    from sim.families.pools import keys as pools
    from sim.families.readiness import keys as readiness
    from sim.families.sight import keys as sight
    from sim.families.signals import keys as signals
    from sim.families.start import keys as start
    from sim.families.table_fire import keys as table_fire
    from sim.families.tabletop import keys as tabletop
    from sim.families.torpedoes import keys as torpedoes
    from sim.families.victory import keys as victory

    class ScenarioKeys(land.Scenario, sight.Scenario, signals.Scenario, victory.Scenario): ...

    class RulesetKeys(
        movement.Ruleset, table_fire.Ruleset, tabletop.Ruleset, pools.Ruleset, mapless.Ruleset, couriers.Ruleset
    ): ...

    class UnitClassKeys(
        batteries.UnitClass,
        sight.UnitClass,
        movement.UnitClass,
        hulls.UnitClass,
        torpedoes.UnitClass,
        gunnery.UnitClass,
        air.UnitClass,
        tabletop.UnitClass,
        pools.UnitClass,
    ): ...

    class ConductKeys(
        batteries.Conduct, illumination.Conduct, readiness.Conduct, command.Conduct, gunnery.Conduct, air.Conduct
    ): ...

    class SideKeys(sight.Side, pools.Side): ...

    class SquadronKeys(command.Squadron): ...

    class UnitKeys(batteries.Unit, command.Unit, start.Unit, air.Unit, tabletop.Unit, pools.Unit): ...

    class OrderKeys(command.Order, air.Order, tabletop.Order, signals.Order): ...

else:
    ScenarioKeys = _gathered("Scenario")
    RulesetKeys = _gathered("Ruleset")
    UnitClassKeys = _gathered("UnitClass")
    ConductKeys = _gathered("Conduct")
    SideKeys = _gathered("Side")
    SquadronKeys = _gathered("Squadron")
    UnitKeys = _gathered("Unit")
    OrderKeys = _gathered("Order")
