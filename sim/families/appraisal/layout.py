"""Lays out how each ship chooses her targets."""

from sim.families.appraisal.deployment import deploy_lines
from sim.families.appraisal.light_craft import lay_out_light_craft
from sim.families.appraisal.rules import appraise
from sim.families.command.layout import may_engage, targeting_of
from sim.families.draft import Draft


def lay_out(draft: Draft) -> None:
    is_needed, has_immune = False, _has_immune(draft)
    for fields, ship, _ in draft.each_ship():
        targeting = targeting_of(ship)
        passes_over = has_immune and targeting == "nearest" and ship.unit.targeting is None
        fields["appraisal"] = {"passes_over_immune": passes_over}
        is_needed |= targeting == "best" or passes_over or may_engage(ship)
    lay_out_light_craft(draft)
    if is_needed or draft.takes_new_orders:
        draft.steps["decide"].insert(0, appraise)
        if draft.squadrons and draft.scenario.rules.ground.grid != "open":
            draft.steps["after_orders"].insert(0, deploy_lines)


def _has_immune(draft: Draft) -> bool:
    """Whether some dice can do nothing to one ship, where they might hurt another."""
    if not draft.parts.get("dice_bands") or draft.scenario.rules.attacks:
        return bool(draft.scenario.rules.attacks)
    classes = [built for _, ship, built in draft.each_ship() if ship.unit.present]
    bands = (band for built in classes for battery in built.batteries.values() for band in battery.bands)
    is_too_hard = any(built.armour_class or built.save is not None for built in classes)
    return is_too_hard or any(band.against and not all((band.damage, *band.against.values())) for band in bands)
