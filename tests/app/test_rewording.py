"""The chart room speaks of its own questions and fields, and not of commands, flags or keys."""

import ast

import pytest

from sim.app.rewording import reworded
from tests.support import ROOT

REPORTS = sorted((ROOT / "sim/report/questions").glob("[a-z]*.py"))


@pytest.mark.parametrize("report", REPORTS, ids=lambda path: path.stem)
def test_no_report_tells_the_reader_to_type_anything(report):
    nodes = [*ast.walk(ast.parse(report.read_text(encoding="utf-8")))]
    docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
    texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    question = "given" if report.stem == "branch" else report.stem
    told = [reworded(text, question) for text in texts if text.count("`") > 1]
    assert told
    assert [text for text in told if "`" in text or "--" in text] == []


@pytest.mark.parametrize(
    ("question", "answers", "opening", "ending"),
    [
        ("compare", {}, "What-ifs that the battle has: ", "make a change of your own"),
        ("price", {"classes": ["gunboat"]}, "Classes to price: ", "choose at least two"),
        ("run", {"runs": "lots"}, "Battles to fight: ", "not 'lots'"),
        ("branch", {"at": 1, "orders": {"blue.wasp": {"speed": "x"}}}, "Orders to give (speed): ", "'12 kn'"),
        ("compare", {"changes": {"classes.gunboat.max_speed": "x"}}, "Top speed of the ", "'12 kn'"),
        ("infer", {"unknowns": {"sides.blue.accuracy": {"uniform": [2, 1]}}}, "Accuracy of Blue: ", "low to high"),
    ],
)
def test_a_refusal_names_the_field_or_the_figure(room, question, answers, opening, ending):
    status, reply = room.call("ask", battle=room.battle().name, question=question, answers=answers)
    assert status == 400
    assert reply["error"].startswith(opening)
    assert reply["error"].endswith(ending)
