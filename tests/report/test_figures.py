import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import sim
from sim import figures
from sim.report.figures import battles, style
from sim.report.phrases.wording import Wording
from tests.support import DUEL, armed, one_on_one, scenario, ship, side, unit

BLUE_HIT = "classes.first.batteries.main.bands.0.hit"


@pytest.fixture(autouse=True)
def no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def execution():
    """Blue hits once a move, and red, who is unarmed, sinks at the fourth hit: after two minutes."""
    history = {"red.b.hits_taken": {"value": 7, "source": "ours", "grade": "C"}}
    return sim.run(one_on_one(armed(), ship(life=4), blue_keys={"title": "$x^2$"}, history=history), 20, seed=1)


def texts(labels):
    return [label.get_text() for label in labels]


def test_odds_are_drawn_with_their_intervals_on_the_axes_given():
    batch, ax = sim.run(DUEL, 200, seed=1), Figure().subplots()
    assert figures.odds(batch, ax) is ax
    drawn = [[*line.get_xdata()] for line in ax.lines]
    assert drawn == [part for own in batch.outcomes.values() for part in ([own.low, own.high], [own.p])]


def test_words_stay_within_the_users_own_figure():
    ax = Figure(figsize=(6.4, 2.6), layout="constrained").subplots()
    figures.differences(sim.compare("coronel", 4, seed=1), ax, measure="british.lost")
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.findobj(Text) if text.get_text().startswith(("Change", "As it"))]
    assert [ax.figure.bbox.count_contains(box.corners()) for box in boxes] == [4, 4]


def test_a_loss_shows_from_the_moment_of_sinking(execution):
    blue, red = figures.losses(execution).lines
    assert not blue.get_ydata().any()
    assert [*red.get_ydata()] == [minutes >= 2 for minutes in red.get_xdata()]


def words_of(ax):
    """All that the figure says, with its lines joined."""
    ax.figure.draw_without_rendering()
    return " ".join(" ".join(text.get_text() for text in ax.figure.findobj(Text) if text.get_visible()).split())


def test_hits_go_from_the_firer_to_the_target():
    ax = figures.hits(sim.run(one_on_one(armed(), ship(life=4)), 3, seed=1))
    assert (texts(ax.get_yticklabels()), texts(ax.texts)) == (["B: 4"], ["by A"])
    assert [*ax.lines[0].get_xdata()] == [0, 4]


def test_a_battle_without_hits_says_so():
    assert "Nobody was hit" in words_of(figures.hits(sim.run(one_on_one(ship(), ship()), 2, seed=1)))


def test_history_is_marked_even_outside_the_distribution(execution):
    ax = figures.distribution(execution, metric="red.b.hits_taken")
    shares, edges, _ = ax.patches[0].get_data()
    assert ([*shares], [*edges]) == ([1], [3.5, 4.5])
    assert ax.lines[0].get_xdata()[0] == 7 < ax.get_xlim()[1]


def test_figures_fight_again_with_the_users_own_processes():
    calls = []

    def watcher(umpire):
        calls.append(umpire)
        yield from ()

    figures.losses(sim.run(DUEL, 3, seed=1, processes=[watcher]))
    assert len(calls) == 6


def test_even_odds_lie_where_the_two_ships_are_alike():
    chances = [0.1, 0.3, 0.5, 0.7]
    varied = {BLUE_HIT: chances, BLUE_HIT.replace("first", "second"): chances}
    ax = figures.sweep(sim.sweep(one_on_one(armed(), armed()), varied, 2000, seed=1))
    line = ax.lines[-1].get_xydata()
    assert len(line) > 1
    assert np.abs(line[:, 0] - line[:, 1]).max() < 0.08
    assert texts(ax.texts) == ["Fair"]


def test_even_odds_on_a_curve_allow_for_draws():
    ax = figures.sweep(sim.sweep(one_on_one(armed(), armed(hit=0.5)), {BLUE_HIT: [0.3, 0.45, 0.7]}, 2000, seed=1))
    assert ax.lines[-1].get_xdata()[0] == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(("kind", "mark"), [("png", b"PNG"), ("pdf", b"%PDF"), ("svg", b">$x^2$</text>")])
def test_a_figure_saves_and_keeps_dollars_as_text(execution, kind, mark):
    file = io.BytesIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        figures.fates(execution).figure.savefig(file, format=kind)
    assert mark in file.getvalue()


def test_an_unknown_metric_is_named(execution):
    with pytest.raises(sim.InputError, match=r"red\.b\.hits_takn"):
        figures.distribution(execution, metric="red.b.hits_takn")


def test_a_notebook_gets_tables_with_names_as_text():
    battle = one_on_one(armed(), ship(), blue_keys={"title": "</script><b>"})
    assert ">&lt;/script&gt;&lt;b&gt;<code" in sim.run(battle, 5, seed=1)._repr_html_()
    assert '>red.lost</code></td><td data-label="Value" class="brief">1<' in sim.replay(battle, seed=1)._repr_html_()


def test_red_is_red_in_every_figure_though_it_comes_first():
    battle = scenario(classes={"boat": armed()}, sides={"red": side(a=unit("boat")), "blue": side(b=unit("boat", 900))})
    batch, swept = sim.run(battle, 2, seed=1), sim.sweep(battle, {"classes.boat.life": [1, 2]}, 2, seed=1)
    chart = figures.track_chart(sim.replay(battle, seed=1))
    for ax in (figures.fates(batch), figures.losses(batch), figures.sweep(swept), chart):
        key = zip(texts(ax.get_legend().texts), ax.get_legend().legend_handles, strict=True)
        assert [to_hex(mark.get_color()) for name, mark in key if "Red" in name] == [to_hex(style.colour(1))]


def test_troops_are_not_called_ships():
    batch = sim.run("brigade-attack", 2, seed=1)
    assert figures.fates(batch).figure.get_suptitle() == "Each unit's fate"
    assert figures.losses(batch).get_ylabel() == "Units lost"


def test_aircraft_losses_mount_to_those_of_the_batch():
    batch = sim.run("dawn-patrol", 3, seed=1)
    ends = [line.get_ydata()[-1] for line in figures.aircraft_losses(batch).lines]
    assert ends == pytest.approx([batch.metrics[f"{name}.aircraft_lost"].mean for name in ("british", "german")])
    assert min(ends) > 0


def test_hits_on_ships_can_be_parted_from_hits_on_aircraft():
    batch = sim.run("force-z", 3, seed=1)
    flights = {Wording(batch.scenario).unit(flight) for flight in battles.flights_of(batch)}
    surface, air = (words_of(figures.hits(batch, on=on)) for on in ("surface", "air"))
    assert ("Repulse:" in surface, "Repulse:" in air) == (True, False)
    assert [any(f"{flight}:" in words for flight in flights) for words in (surface, air)] == [False, True]


def test_hits_say_when_they_leave_targets_out(monkeypatch):
    monkeypatch.setattr(battles, "MOST_TARGETS", 1)
    assert "1 of 2 targets" in words_of(figures.hits(sim.run(one_on_one(armed(), armed()), 2, seed=1)))


def test_a_what_if_goes_from_the_baseline_to_its_own_figure():
    """She sinks at the fourth hit, after two minutes, and with twice the life after four."""
    variants = {"stout": {"title": "A stouter hull", "classes": {"second": {"life": 8}}}}
    found = sim.compare(one_on_one(armed(), ship(life=4), variants=variants), 20, seed=1)
    ax = figures.differences(found, measure="red.b.afloat_s")
    assert (texts(ax.get_yticklabels()), texts(ax.texts)) == (["A stouter hull"], ["from 2 min to 4 min"])
    assert (ax.get_xlabel(), ax.lines[1].get_xdata()[0], ax.lines[-1].get_xdata()[0]) == ("Minutes", 4, 2)


def test_a_fair_value_is_marked_in_the_unit_that_was_typed():
    """Red's guns reach 2,000 yards, and she wins whenever blue's fall short of her 1,829 metres."""
    battle = one_on_one(armed(life=2), armed(hit=0.2, to=2000))
    ax = figures.sweep(sim.sweep(battle, {BLUE_HIT.replace("hit", "to"): ["1 km", "1.5 km", "2 km"]}, 100, seed=1))
    assert ax.get_xlabel().endswith("(km)")
    assert ax.lines[0].get_xdata() == pytest.approx([1, 1.5, 2])
    assert 1.5 < ax.lines[-1].get_xdata()[0] < 2
    assert "from 1.5 km to 2.0 km" in words_of(ax)


def test_a_balance_marks_its_value_within_its_doubt():
    found = sim.balance(one_on_one(armed(), armed(hit=0.5)), f"{BLUE_HIT}=20%..90%", side="blue", runs=400, seed=1)
    ax = figures.balance(found)
    band = ax.patches[-1].get_bbox().intervalx
    assert [band[0], ax.lines[-1].get_xdata()[0], band[1]] == pytest.approx(
        [100 * found.low, 100 * found.value, 100 * found.high]
    )
    assert float(ax.texts[0].get_text().removesuffix("%")) == pytest.approx(50, abs=10)


def test_the_plan_to_play_comes_first():
    options = {"blue": {"doctrine": ["hold", "engage"]}, "red": {"doctrine": ["hold"]}}
    ax = figures.tactics(sim.tactics(one_on_one(armed(), ship(), apart=6000), options, runs=4, seed=1))
    assert [label.get_fontweight() for label in ax.get_yticklabels()] == ["bold", "normal"]
    assert ax.get_yticklabels()[0].get_text().startswith("Engage")
    assert texts(ax.texts) == ["100%", "50%"]


def test_trust_counts_the_sourced_figures_of_each_kind():
    """In every battle she takes 4 hits from 4 rounds."""
    recorded = {"red.b.hits_taken": (4, "A"), "blue.a.hits": (9, "B"), "blue.a.rounds": (4, "A"), "blue.hits": (4, "C")}
    history = {key: {"value": value, "source": "ours", "grade": grade} for key, (value, grade) in recorded.items()}
    found = sim.validate(one_on_one(armed(), ship(life=4), history=history), runs=5, seed=1)
    ax = figures.trust(found)
    notes = dict(zip(texts(ax.get_yticklabels()), texts(ax.texts), strict=True))
    assert notes == {"Rounds fired": "1 of 1", "Hits": "1 of 2", "All figures": "2 of 3"}
    assert ax.lines[-1].get_xdata()[0] == pytest.approx(0.9)
    places = [dot.get_xdata()[0] for dot in figures.record(found).lines[1::2]]
    assert [0 <= place <= 1 for place in places] == [own.inside for own in found.observations]


def test_a_tick_between_whole_percentages_keeps_its_decimals():
    ax = Figure().subplots()
    ax.set_yticks([-1e-17, 0.001, 0.025, 0.07, 1])
    style.as_percent(ax.yaxis)
    assert texts(ax.get_yticklabels()) == ["0%", "0.1%", "2.5%", "7%", "100%"]
