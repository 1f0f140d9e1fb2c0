"""Each mistake in a plugin gets one short message, with the plugin's own file and line."""

import re

import pytest

import sim
from tests.plugins.examples import MINEFIELD, RANGING, SHOOT, edited

HERE = "  # here"
FIRST = "    ship, layer = battle.units[place], battle.gunlayers[place]\n"
ADD = "    draft.add(gunlayers=[dict(ship.built.ranging or {}) for ship in draft.ships])\n"
USE, IMPORTS, STRIKE = "    draft.use(fire=fire, land=land)\n", "from sim import plugin\n", "ticket, layer.damage)"
METRICS = 'METRICS = [Metric("straddles", "straddles scored", side=TOTAL, ship="gunlayers.straddles")]\n'
EMIT = "place, nearest, layer.misses + 1)"


def before(line, new):
    """A new line, which is at fault, ahead of this one."""
    return line, f"{re.match(' *', line)[0]}{new}{HERE}\n{line}"


def instead(old, new):
    """The line that ends so is at fault."""
    return old, new.removesuffix("\n") + HERE + "\n" * old.endswith("\n")


MISTAKES = {
    "SyntaxError": before(FIRST, "if ship"),
    "ZeroDivisionError: division by zero": before(IMPORTS, "1 / 0"),
    "SystemExit: 3": before(IMPORTS, "raise SystemExit(3)"),
    "No module named 'nowhere'": before(IMPORTS, "import nowhere"),
    "sim.plugin has no 'rol'": before(IMPORTS, "from sim.plugin import rol"),
    "import only from sim.plugin": before(IMPORTS, "from sim.core.events import Event"),
    "a plugin is one file": before(IMPORTS, "from . import helpers"),
    "uses random, whose rolls no seed can repeat": before(IMPORTS, "from random import randint"),
    "uses numpy.random": (*before(FIRST, "np.random.randint(1, 7)"), IMPORTS, "import numpy as np\n" + IMPORTS),
    "cannot change a ship's `life`; take life with `strike`": before(FIRST, "battle.units[place].life -= 1"),
    "cannot change a ship's `speed_kn`": before(FIRST, "battle.units[place].speed_kn = 0.0"),
    "unknown table of keys 'Unitclass'; did you mean 'UnitClass'": instead("UnitClass(Model):", "Unitclass(Model):"),
    "the key `life` has a name that Weathergage has taken": before("    ranging: Annotated", "life: float = 1"),
    "the metric `hits` has a name": instead(METRICS, METRICS.replace('("straddles"', '("hits"')),
    "the event `lost` has a name": before(METRICS, 'LOST = Event("lost", "is lost")'),
    "the part `units` has a name": before("    gunlayers: Rows", "units: Rows[int]"),
    "the constant `ram_s` must be a number above 0": before(
        METRICS, 'CONSTANTS = {"ram_s": plugin.Constant(0, "", "")}'
    ),
    "unknown field 'stradles'; did you mean": instead(METRICS, METRICS.replace(".straddles", ".stradles")),
    "its words have an unknown field 'rang'": before(METRICS, 'FAR = Event("far", "is {rang} off", range=float)'),
    "cannot add fields to `Ship`": before(METRICS, "class Ram(plugin.Ship): ..."),
    "Gunlayer.name must be float, int": before("    misses: int", 'name: str = ""'),
    "Gunlayer.luck is left unset": (*instead(ADD, ADD), "    misses: int", "    luck: float\n    misses: int"),
    "Gunlayer has no field 'raech'": instead(ADD, '    draft.add(gunlayers=[{"raech": 1}])\n'),
    "`gunlayers.hit` is given None": instead(ADD, '    draft.add(gunlayers=[{"hit": None}])\n'),
    "unknown part 'gunlayer'": before(ADD, "draft.add(gunlayer=2)"),
    "unknown key 'rangeing'; did you mean 'ranging'": before(ADD, "draft.ships[0].built.rangeing"),
    "unknown hook 'fires'": before(USE, "draft.use(fires=fire)"),
    "with `@rule` above it": before(USE, "draft.use(fire=lay_out)"),
    "must have one row for each ship, and has 1": (*instead(METRICS, METRICS), ADD, "    draft.add(gunlayers=1)\n"),
    "`speed` is not defined": before(FIRST, "battle.units[speed]"),
    "unknown field 'lief'; did you mean 'life'": before(FIRST, "battle.units[place].lief"),
    "unknown field 'mises'; did you mean 'misses'": before(FIRST, "battle.gunlayers[place].mises = 1"),
    "unknown part 'gunlayer'; did you mean": before(FIRST, "battle.gunlayer[place]"),
    "unknown field 'ram_chance'": before(FIRST, "battle.constants.ram_chance"),
    "sim.plugin has no 'rolls'": before(FIRST, "plugin.rolls(1)"),
    r"a rule cannot do add\(int, str\)": before(FIRST, 'place + "1"'),
    "a rule cannot make a list": before(FIRST, "battle.gunlayers[[0, place][place]].misses += 1"),
    "`lay_out` cannot be used in a rule; put `@rule` above it": before(FIRST, "lay_out(1)"),
    r"`roll` takes \(dice, number\)": before(FIRST, "plugin.roll(place)"),
    r"`distance_yd` takes \(ship, other\)": before(FIRST, "plugin.distance_yd(place, place)"),
    "the event 'finds_range' takes a place, and then target, salvo$": instead(EMIT, "place, nearest)"),
    "each must be a number": instead(EMIT, "place, enemy, 1)"),
    "an index is out of range": before(FIRST, "battle.gunlayers[NOBODY].misses = 0"),
    "test for `NOBODY`": instead(EMIT, "place, NOBODY, 1)"),
    "`straddles` is not a finite number": (
        *instead(METRICS, METRICS),
        "straddles: int = 0",
        "straddles: float = 1e999",
    ),
    "ValueError: no powder": before(FIRST, 'if place: raise ValueError("no powder")'),
    "there is no room for this ticket": (*instead("dice, 1)", "dice, 1)"), "len(draft.ships)", "0"),
    "damage that is 0 or more": instead(STRIKE, "ticket, -1)"),
}


@pytest.mark.parametrize("problem", MISTAKES)
def test_a_mistake_is_told_at_its_line(problem, tmp_path):
    path = edited(tmp_path, *MISTAKES[problem])
    (line,) = (number for number, text in enumerate(path.read_text().splitlines(), 1) if HERE in text)
    with pytest.raises(sim.InputError, match=rf"^ranging\.py, line {line}: .*{problem}") as raised:
        sim.run(SHOOT, 20, seed=1, plugins=[path])
    assert "\n" not in str(raised.value)
    assert len(str(raised.value)) < 350


@pytest.mark.parametrize(
    "command",
    [["check"], ["replay"], ["run", "--engine", "simpy"], ["sweep", "--vary", "duration=1,2"]],
    ids=lambda command: command[0],
)
def test_a_command_gives_one_line_and_exit_code_2(command, weathergage, tmp_path):
    done = weathergage(*command, SHOOT, "--plugin", edited(tmp_path, *MISTAKES["`speed` is not defined"]))
    assert (done.code, done.out) == (2, "")
    assert re.fullmatch(r"error: ranging\.py, line \d+: `speed` is not defined\n", done.err)


def test_a_fault_in_battle_is_told_on_the_simpy_engine_too(tmp_path):
    with pytest.raises(sim.InputError, match=r"ranging\.py, line \d+: an index is out of range"):
        sim.run(SHOOT, 1, engine="simpy", plugins=[edited(tmp_path, *MISTAKES["an index is out of range"])])


def test_two_plugins_cannot_share_a_name_or_a_key(tmp_path):
    with pytest.raises(sim.InputError, match="has the name of the plugin"):
        sim.load(SHOOT, plugins=[RANGING, edited(tmp_path, name="ranging.py", original=MINEFIELD)])
    with pytest.raises(sim.InputError, match=r"twin\.py, line \d+: .* that ranging\.py has taken"):
        sim.load(SHOOT, plugins=[RANGING, edited(tmp_path, name="twin.py")])


@pytest.mark.parametrize(
    ("plugins", "problem"),
    [(["nowhere.py"], "nowhere.py: there is no such plugin"), ([SHOOT], "is called NAME.py"), ([3], "must be a list")],
)
def test_what_is_no_plugin_is_refused(plugins, problem):
    with pytest.raises(sim.InputError, match=problem):
        sim.load(SHOOT, plugins=plugins)


def test_no_output_is_written_over_a_plugin(weathergage, tmp_path):
    path = edited(tmp_path)
    assert weathergage("replay", SHOOT, "--plugin", path, "--events", path).code == 2
    assert path.read_text(encoding="utf-8") == RANGING.read_text(encoding="utf-8")
