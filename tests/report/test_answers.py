"""Each report opens with its answer, and that answer is right."""

import re

import pytest

import sim
from sim.report.pages.outline import outline_of
from sim.report.pieces import Grid
from sim.report.results import report_on
from sim.report.scenarios.briefing import terms_of_victory
from sim.report.topics.fair_values import fair_line, fair_values
from sim.study.replays.causes import causes_of_loss
from sim.study.replays.sample import sample_of
from tests.support import armed, events_of, one_on_one, printed, ship, unit

BLUE_HIT, RED_HIT = (f"classes.{name}.batteries.main.bands.0.hit" for name in ("first", "second"))


def answer(result):
    return outline_of(report_on(result)).answer


def rows(result):
    return {row[0]: row[1:] for piece in report_on(result) if isinstance(piece, Grid) for row in piece.rows}


def mirror(**changes):
    return one_on_one(armed(hit=0.3, life=5), armed(hit=0.3, life=5), **changes)


def test_a_comparison_goes_from_one_level_to_another_for_the_outcome_and_each_fate():
    """Blue always sinks an unarmed ship, unless she cannot hit."""
    battle = one_on_one(armed(), ship(), red_keys={"title": "Hulk"})
    found = sim.compare(battle, 200, changes={BLUE_HIT: 0}, seed=1)
    assert "the chance of a win for Blue falls from 100% to 0%" in answer(found)
    assert rows(found)["Loss of Hulk"][:3] == ["100%", "0%", "-100 points"]


def test_no_clear_difference_says_how_large_a_one_could_have_been_missed():
    found = sim.compare(mirror(), 100, changes={"weather.visibility": "11 km"}, seed=1)
    missed = re.search(r"Visibility: 11 km.*no clear difference: a rise of up to ([\d.]+) points", answer(found))
    assert float(missed[1]) == pytest.approx(100 * found.variants["with"].outcomes["blue"].high, abs=0.05)


def test_a_ship_that_only_one_of_the_two_has_is_given_her_fate():
    """The newcomer is unarmed and cannot get away, so she is always lost."""
    newcomer = {"sides.red.units.late": unit("second", 1500, title="Latecomer")}
    joined = sim.compare(one_on_one(armed(), ship()), 50, changes=newcomer, seed=1)
    assert joined.variants["with"].newcomers["red.late.lost"].p == 1
    assert rows(joined)["Loss of Latecomer"][:2] == ["absent", "100%"]
    left = sim.compare(one_on_one(armed(), ship(), **newcomer), 50, changes={"sides.red.units.late.present": False})
    assert rows(left)["Loss of Latecomer"][:2] == ["100%", "absent"]


def test_the_fair_value_of_a_mirror_is_the_enemys_own_in_the_unit_that_was_typed():
    found = sim.balance(mirror(), f"{BLUE_HIT}=10%..60%", "blue", runs=1000, seed=1)
    low, high = re.search(r"fair when .* is [\d.]+% \(95% interval ([\d.]+)% to ([\d.]+)%\)", answer(found)).groups()
    assert float(low) <= 30 <= float(high)


def test_a_sweep_brackets_the_fair_value_of_a_mirror():
    found = sim.sweep(mirror(), {BLUE_HIT: [0.1, 0.2, 0.4, 0.6]}, 300, seed=1)
    (fair,) = fair_values(found, BLUE_HIT)
    assert (fair.low, fair.high, fair.below, fair.above) == (0.2, 0.4, "red", "blue")
    assert "about 0.3 (surely between 0.2 and 0.4)" in answer(found)


def test_a_mirror_is_fair_along_the_diagonal():
    grid = sim.sweep(mirror(), {BLUE_HIT: [0.1, 0.3, 0.5, 0.7], RED_HIT: [0.2, 0.4, 0.6]}, 300, seed=1)
    assert all(own.low < own.held[RED_HIT] < own.high for own in fair_values(grid, BLUE_HIT))
    assert answer(grid).startswith("The fight is fair along a line")
    scattered = sim.sweep(
        mirror(), dict.fromkeys((BLUE_HIT, RED_HIT), "0.2..0.6"), 200, design="sobol", points=32, seed=1
    )
    assert [blue - red for blue, red in fair_line(scattered, BLUE_HIT, RED_HIT)] == pytest.approx([0, 0], abs=0.05)
    assert "roughly along the line" in answer(scattered)


def test_a_sweep_that_never_tips_names_no_fair_value():
    found = sim.sweep(mirror(), {BLUE_HIT: [0.7, 0.9]}, 100, seed=1)
    assert answer(found) == "The fight is fair at none of these points: the clear favourite is always Blue."


@pytest.mark.parametrize(
    "factors",
    [{"weather.visibility": ["11 km", "7 nm"]}, {"haze": {"path": "weather.visibility", "values": ["11 km", "7 nm"]}}],
)
def test_each_listed_value_keeps_its_own_unit_in_a_stored_sweep_too(tmp_path, factors):
    found = sim.sweep(mirror(), factors, 5, seed=1, out=tmp_path)
    assert [rows(found)[point][0] for point in "01"] == ["11 km", "7 nm"]
    assert printed(sim.open(tmp_path).result) == printed(found)


def test_a_design_of_ones_own_keeps_its_units_when_its_file_is_gone(tmp_path):
    (design := tmp_path / "design.csv").write_text("weather.visibility\n11 km\n12 km\n", encoding="utf-8")
    sim.sweep(mirror(), None, 5, design=design, seed=1, out=tmp_path / "kept")
    design.unlink()
    assert rows(sim.open(tmp_path / "kept").result)["0"][0] == "11 km"


def test_a_ranking_says_what_to_change_and_which_way_it_acts():
    found = sim.sensitivity(
        mirror(), {BLUE_HIT: "0.1..0.6", "weather.visibility": "9 km..20 km"}, samples=64, runs=10, seed=1
    )
    worse, better = found.factors[BLUE_HIT].at_ends
    assert worse < 0.5 < better  # Red's chance to hit, 0.3, lies between the two quarters.
    assert re.match(r"The chance to hit .* so change that first", answer(found))
    assert "Hardly worth changing, within the ranges tried: visibility." in printed(found)


def test_of_two_like_classes_the_dearer_is_to_be_lowered_and_the_cheaper_raised():
    battle = one_on_one(armed(hit=0.3, life=5, points=5), armed(hit=0.3, life=5, points=15))
    found = sim.price(battle, matches=100, runs=6, seed=1)
    assert re.search(r"Raise First from 5 to (9|10|11)\b.* and lower Second from 15 to (9|10|11)\b", answer(found))


def test_a_game_names_the_plan_to_play():
    options = {"blue": {"open_fire_at": ["100 m", "11 km"]}, "red": {"doctrine": ["hold"]}}
    found = sim.tactics(one_on_one(armed(), ship()), options, runs=20, seed=1)
    assert "Best for Blue: \u201crange for opening fire: 11 km\u201d. Best for Red: \u201chold course\u201d." in answer(
        found
    )


def test_a_validation_says_what_not_to_rely_on_and_lists_the_worst_miss_first():
    """Blue fires one round a move and always hits, and red never fires."""
    record = {"blue.rounds": 500, "red.rounds": 5, "red.lost": 1}
    history = {metric: {"value": value, "source": "a log", "grade": "A"} for metric, value in record.items()}
    found = sim.validate(one_on_one(armed(), ship(life=3), history=history), 20, seed=1)
    assert "hold 1 of 3 well-sourced figures" in answer(found)
    assert answer(found).endswith("Do not rely on it for rounds fired.")
    misses = next(own for own in outline_of(report_on(found)).sections if own.title == "Its worst misses").pieces[0]
    assert [row[0] for row in misses.rows] == ["Rounds fired by Blue", "Rounds fired by Red"]
    assert (misses.rows[0][2], misses.rows[0][2].source) == ("500 (grade A)", "a log")


@pytest.mark.parametrize("name", ["coronel", "force-z", "brigade-attack"])
def test_causes_of_loss_are_those_of_the_battles_logs(name):
    batch = sim.run(name, 6, seed=1)
    logged = [own for run in range(6) for own in events_of(sim.replay(name, run, seed=1), "lost") if "x_yd" in own]
    logged = [own for own in logged if own["unit"] in batch.scenario.rosters[own["side"]]]
    runs, losses = causes_of_loss(sample_of(batch))
    assert (runs, sum(own.causes.total() for own in losses.values())) == (6, len(logged))
    found = [(ship, ".".join(by)) for ship, own in losses.items() for by in own.by.elements()]
    assert sorted(found) == sorted(((own["side"], own["unit"]), own["by"]) for own in logged if own["by"])
    assert sum(own.causes["is lost to flooding"] for own in losses.values()) == sum(
        own["cause"] == "flooding" for own in logged
    )
    assert logged


def test_a_page_says_what_counts_as_a_win():
    victory = {"at_time_limit": "points", "margin": 3, "terms": {"blue": {"sunk_share": 0.5, "sinks": ["red.b"]}}}
    terms = terms_of_victory(mirror(victory=victory, duration="2 h", red_keys={"title": "Hulk"}))
    assert "a win for Blue to destroy 50% of the enemy or destroy Hulk. At the time limit, 2 h," in terms
    assert terms.endswith("a lead of under 3 is a draw.")


def test_the_fair_line_runs_on_to_the_edges_of_a_grid():
    chances = [0.2, 0.4, 0.6]
    found = sim.sweep(mirror(), {BLUE_HIT: chances, RED_HIT: chances}, 300, seed=1)
    line = fair_values(found, BLUE_HIT)
    assert [own.value for own in line] == pytest.approx([own.held[RED_HIT] for own in line], abs=0.03)
    assert len(line) == 3


def test_a_point_at_which_nobody_wins_is_no_fair_fight():
    found = sim.sweep(one_on_one(armed(), ship()), {BLUE_HIT: [0, 1]}, 50, seed=1)
    assert answer(found).endswith("nobody wins most of the battles, so no fair fight was found.")


def test_wins_that_go_to_nobody_are_not_left_to_pass_for_the_enemys():
    found = sim.compare(one_on_one(armed(), ship()), 50, changes={BLUE_HIT: 0}, seed=1)
    assert answer(found).endswith("that of no decision goes from 0% to 100%.")


def test_the_values_that_a_search_tried_are_given_as_they_were():
    found = sim.balance(one_on_one(armed(), ship()), "weather.visibility=4 km..14 km", "blue", runs=10, seed=1)
    assert {"4 km", "5.25 km", "14 km"} <= rows(found).keys()


def test_a_variant_is_named_after_its_battle():
    title = outline_of(report_on(sim.run("coronel", 1, variant="canopus", seed=1))).title
    assert title.startswith("Coronel (Cradock waits for the old battleship Canopus): ")


@pytest.mark.parametrize(
    ("title", "batch", "comparison"),
    [
        ("A duel", "A duel: 2 battles", "A duel, and what if: "),
        ("Was it luck?", "Was it luck? 2 battles", "Was it luck? What if: "),
        ('"Engage!"', '"Engage!" 2 battles', '"Engage!" What if: '),
    ],
)
def test_no_comma_or_colon_follows_a_title_that_ends_a_sentence(title, batch, comparison):
    battle = mirror(title=title)
    assert outline_of(report_on(sim.run(battle, 2, seed=1))).title.startswith(batch)
    assert outline_of(report_on(sim.compare(battle, 2, changes={BLUE_HIT: 0}, seed=1))).title.startswith(comparison)
