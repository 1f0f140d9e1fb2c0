"""Lays out guns and fire control, deriving whatever a reference book leaves out."""

import math

import numpy as np

from sim.core.records import dtype_of
from sim.core.state import NOBODY
from sim.families.batteries.game_numbers import hit_value
from sim.families.batteries.keys import Battery
from sim.families.batteries.layout import ENDLESS_ROUNDS, each_battery, rounds_for
from sim.families.draft import GRADES_BELOW_REGULAR, Draft, Fields
from sim.families.gunnery.accuracy import draw_form
from sim.families.gunnery.firing import fire_guns, take_stock_of_guns
from sim.families.gunnery.keys import Gun
from sim.families.gunnery.range_tables import ROWS, range_table, rate_of
from sim.families.gunnery.records import RangeRow
from sim.families.gunnery.shell_hits import SHORTFALLS_KEPT, land_shells
from sim.families.hulls.layout import plate_worth, scale_of
from sim.maths import exp, interpolated, power
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Unit
from sim.values.memo import remembered
from sim.values.watching import remembered_by_reading

STEPS_BEHIND_RADAR = {
    "radar": (),
    "director": ("optical_error",),
    "central": ("optical_error", "central_error"),
    "local": ("optical_error", "central_error", "local_error"),
}
FAR_YD = 20_000.0  # the range at which `far_error` is stated
STEEPEST_POWER = 20.0  # a greater power of a calibre could overflow
REFERENCE_ROUNDS = 50  # those after which `gun_failures` is stated
REFERENCE_SEA_STATE = 5  # that in which `seaway` is


def lay_out(draft: Draft) -> None:
    if draft.scenario.rules.fire != "ballistic":
        return
    guns = {(class_name, name): _gun(battery) for class_name, name, battery in each_battery(draft)}
    first_rows = {key: place * (ROWS + 1) for place, key in enumerate(guns)}
    ordnance: list[Fields] = []
    platforms: list[Fields] = []
    for fields, ship, built in draft.each_ship():
        control = built.fire_control or _usual_control(draft, built.year or draft.year)
        fields["lookout"]["radar_yd"] = (
            draft.constants.gunnery_radar_yd * (control == "radar") if built.radar is None else built.radar
        )
        main_battery = _main_battery(built, len(ordnance))
        platforms.append(_platform(draft, ship.unit, built, control) | {"main_battery": main_battery})
        ordnance += [
            battery | {"first_row": first_rows[ship.unit.class_name, name], "aims_by_radar": control == "radar"}
            for name, battery in _ordnance_of(draft, ship.unit, built)
        ]
    _man_mounts(draft)
    draft.add(ordnance=ordnance, platforms=platforms, range_rows=_range_rows(draft, [*guns.values()]))
    draft.add(shortfalls=SHORTFALLS_KEPT)
    draft.use(start=draw_form, fire=fire_guns, land=land_shells, suffer=take_stock_of_guns)


def _usual_control(draft: Draft, year: int) -> str:
    return next((kind for kind in ("director", "central") if year >= draft.constants[f"{kind}_control_year"]), "local")


@remembered_by_reading
def _platform(draft: Draft, unit: Unit, built: UnitClass, control: str) -> Fields:
    constants = draft.constants
    generation = math.prod(1 + constants[step] for step in STEPS_BEHIND_RADAR[control])
    earliness = interpolated(draft.year, {constants.early_laying_year: 1, constants.later_laying_year: 0})
    is_steady = draft.year <= constants.last_steady_year and built.type != "destroyer"
    slowness = interpolated(draft.year, {constants.last_slow_year: 1, constants.quick_fire_year: 0})
    scale, burns_coal = scale_of(built), (built.year or draft.year) < constants.modern_hull_year
    roughness = power(draft.scenario.weather.sea_state / REFERENCE_SEA_STATE, constants.seaway_power)
    motion = 1 + constants.seaway * roughness / (scale * scale)
    laying_mils = constants.laying_mils * (1 + constants.early_laying * earliness)
    return {
        "control_error": generation * motion,
        "laying_rad": laying_mils / 1000 * generation * motion,
        "form": power(1 + constants.skill_step, GRADES_BELOW_REGULAR[unit.skill]),
        "pace": (constants.local_pace if control == "local" else 1.0) * (1 + constants.early_pace * slowness),
        "funnel_smoke": constants.coal_smoke if burns_coal else constants.oil_smoke,
        "makes_smoke": draft.year >= constants.smoke_screen_year if unit.makes_smoke is None else unit.makes_smoke,
        "evasion": constants.evasion * (constants.steady_line if is_steady else 1.0),
        "elusiveness": power(max(1 / scale, 1.0), min(constants.small_target, STEEPEST_POWER)),
        "shock_kept": exp(-draft.move_s / constants.shock_lasts_s),
    }


@remembered
def _main_battery(built: UnitClass, first: int) -> int:
    """Of those with the largest guns, the one with the most."""
    batteries = enumerate((battery for _, battery in sorted(built.batteries.items())), first)
    manned = {place: (_gun(battery).calibre, battery.gun_count) for place, battery in batteries if battery.gun_count}
    return max(manned, key=manned.__getitem__, default=NOBODY)


@remembered_by_reading
def _ordnance_of(draft: Draft, unit: Unit, built: UnitClass) -> list[tuple[str, Fields]]:
    ordnance, constants = [], draft.constants
    batteries = [(name, battery, _gun(battery)) for name, battery in sorted(built.batteries.items())]
    sizes = [battery.gun_count * gun.calibre * gun.calibre for _, battery, gun in batteries]
    largest = max((gun.calibre for _, battery, gun in batteries if battery.gun_count), default=0.0)
    splash_power = min(constants.small_splash, STEEPEST_POWER)
    turret_in = plate_worth(draft, built) * built.armour.turret
    bracketing = interpolated(draft.year, {constants.last_bracket_year: 1, constants.ladder_year: 0})
    for place, (name, battery, gun) in enumerate(batteries):
        is_main = gun.calibre == largest
        heaviness = power(min(gun.calibre / 12, 1.0), min(constants.light_gun_haste, STEEPEST_POWER))
        fields = {
            "wait": constants.spotting_wait * heaviness * (1 + constants.bracket_wait * bracketing),
            "failing": constants.gun_failures * (gun.calibre / 12) ** 2 / REFERENCE_ROUNDS / max(battery.gun_count, 1),
            "breaking_up": constants.brittle_shells * (built.brittle_shells and is_main),
            "rows_per_yd": ROWS / gun.max_range,
            "loading_s": 60 / rate_of(gun, constants),
            "hit_value": hit_value(gun.calibre),
            "control_error": constants.control_error * (1 if is_main else constants.secondary_error),
            "far_error_per_yd": constants.far_error * power(12 / gun.calibre, splash_power) / FAR_YD,
            "laying": power(max(12 / gun.calibre, 1.0), min(constants.hand_laying, STEEPEST_POWER)),
            "magazine": rounds_for(battery.gun_count, battery, unit),
            "is_main": is_main,
            "armour_in": turret_in * (1.0 if is_main else constants.secondary_armour),
            "exposure": math.fsum(sizes[: place + 1]) / (math.fsum(sizes) or 1),
        }
        ordnance.append((name, fields))
    return ordnance


def _man_mounts(draft: Draft) -> None:
    """Mounts draw on the battery's magazine, and not on rounds of their own. One that is washed out gets none."""
    is_rough = draft.scenario.weather.sea_state >= draft.constants.washes_out_sea_state
    mounts = (mount for *_, battery in each_battery(draft) for mount in battery.mounts for _ in range(mount.count))
    for fields, mount in zip(draft.parts["mounts"], mounts, strict=True):
        fields["rounds_left"] = 0 if mount.low and is_rough else ENDLESS_ROUNDS


def _range_rows(draft: Draft, guns: list[Gun]) -> np.ndarray:
    return _joined(*(_rows_of(draft, gun) for gun in guns))


@remembered
def _joined(*tables: np.ndarray) -> np.ndarray:
    return np.array([*tables], dtype_of(RangeRow)).ravel()


@remembered_by_reading
def _rows_of(draft: Draft, gun: Gun) -> np.ndarray:
    rows, table = np.zeros(ROWS + 1, dtype_of(RangeRow)), range_table(gun, draft.year, draft.constants)
    for name in rows.dtype.names or ():
        rows[name] = getattr(table, name)
    return rows


def _gun(battery: Battery) -> Gun:
    assert battery.gun is not None  # checked at load
    return battery.gun
