"""A replay as a page that plays it, or as a block of another page."""

import base64
import gzip
import json
import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sim.report.replays.narrative import Teller
from sim.report.replays.player_data import battle_data
from sim.report.topics.turning_points import OddsLine
from sim.study.replays.replay import Replay

_CHART = ("measures", "camera", "gestures", "marks", "ground", "chart")
_PLAYBACK = ("battle", "view", "framing", "action", "timeline", "facts", "log", "panels", "player")
_SCRIPTS = (*(f"chart/{name}.js" for name in _CHART), *(f"{name}.js" for name in _PLAYBACK))
_MOMENTS = {
    "sighting": "sighting",
    "fire": "opening fire",
    "strike": "strike",
    "turn": "turn",
    "crippled": "crippling",
    "loss": "loss",
    "swing": "turning point",
}
_TEMPLATES = Environment(loader=PackageLoader("sim.report", "playback"), autoescape=True, undefined=StrictUndefined)


def player_markup(replay: Replay, line: OddsLine | None = None) -> Markup:
    """A self-contained block, with its own styles and script. A page may hold several."""
    battle = battle_data(replay, line)
    marks = {told.get("mark") for view in (battle, *battle["views"]) for told in view["story"]}
    names = _MOMENTS | ({"crippled": "rout"} if battle["ground"]["is_land"] else {})
    block = _TEMPLATES.get_template("player.html").render(
        battle=battle,
        moments={mark: words for mark, words in names.items() if mark in marks},
        packed=_packed(battle),
        style=_inlined("chart/colours.css", "player.css"),
        script=_inlined(*_SCRIPTS),
    )
    return Markup(block)


def player_page(replay: Replay) -> str:
    ending = Teller(replay).sentence(replay.events[-1])
    return _TEMPLATES.get_template("page.html").render(replay=replay, ending=ending, player=player_markup(replay))


def _packed(battle: object) -> str:
    """A fleet action is megabytes of much the same sentence. Base 64 also keeps users' text out of the markup."""
    return base64.b64encode(gzip.compress(json.dumps(battle, separators=(",", ":")).encode(), 6, mtime=0)).decode()


def _inlined(*names: str) -> Markup:
    """The scripts are modules. In a page they share one scope, and need no imports."""
    text = "\n".join((files("sim.report") / "playback" / name).read_text(encoding="utf-8") for name in names)
    return Markup(re.sub(r"^import [^;]*;\n|^export ", "", text, flags=re.MULTILINE))
