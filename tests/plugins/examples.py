"""The plugins of experiments/plugins, and their exact odds."""

from tests.support import ROOT

FOLDER = ROOT / "experiments/plugins"
RANGING, MINEFIELD, SHOOT = FOLDER / "ranging.py", FOLDER / "minefield.py", FOLDER / "ranging.toml"
GAIN, REACH = "classes.gunboat.ranging.gain", "classes.gunboat.ranging.reach"
# Red lies in it, and one mine sinks her in the move that she strikes it.
MINED = {"minefields.bar": {"centre": ["3000 yd", 0], "radius": "0.25 nm"}, "rules.constants.mine_leak": 1}


def chance_in_three_salvos(gain=0.2):
    return 1 - 0.9 * (0.9 - gain) * (0.9 - 2 * gain)


def edited(folder, *changes, original=RANGING, name=None):
    """A copy of a plugin, with each text replaced by the next."""
    text = original.read_text(encoding="utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    path = folder / (name or original.name)
    path.write_text(text, encoding="utf-8")
    return path
