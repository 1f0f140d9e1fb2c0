"""What a study remembers from point to point, and what it forgets."""

import weakref
from types import SimpleNamespace

import pytest

from sim.values.fields import Place
from sim.values.memo import POINTS_IN_GENERATION, Memo, remembered, remembered_by_content
from sim.values.watching import remembered_by_reading


def at_each_point(function, arguments):
    memo, results = Memo(), []
    for argument in arguments:
        with memo.in_use():
            results.append(function(argument))
    return results


@pytest.mark.parametrize("remembering", [remembered, remembered_by_content, remembered_by_reading])
def test_a_result_is_shared_only_within_a_study(remembering):
    latitude, place = remembering(lambda place: [place.lat]), Place(lat=1, lon=2)
    first, second = at_each_point(latitude, [place, place])
    assert first is second
    assert first == latitude(place) == [1]
    assert latitude(place) is not latitude(place)


def test_a_function_is_called_again_only_when_what_it_has_read_changes():
    calls = []

    @remembered_by_reading
    def reach(ship):
        calls.append(ship.is_armed)
        return ship.range_yd if ship.is_armed else 0

    figures = [(False, 1, 10), (False, 2, 11), (True, 2, 11), (True, 2, 12), (True, 3, 12)]
    ships = [SimpleNamespace(is_armed=is_armed, range_yd=yards, speed=speed) for is_armed, yards, speed in figures]
    assert at_each_point(reach, ships) == [0, 0, 2, 2, 3]
    assert calls == [False, True, True]


@pytest.mark.parametrize("remembering", [remembered_by_content, remembered_by_reading])
def test_figures_that_are_equal_but_not_the_same_are_told_apart(remembering):
    figures = [0.0, -0.0, 0, False]
    shown = at_each_point(remembering(lambda ship: repr(ship.x)), [SimpleNamespace(x=own) for own in figures])
    assert shown == [*map(repr, figures)]


def test_what_is_made_anew_at_each_reading_is_not_taken_for_the_last_at_its_address():
    class Ship:
        def __init__(self, speed):
            self.speed = speed

        engines = property(lambda self: SimpleNamespace(speed=self.speed))

    assert at_each_point(remembered_by_reading(lambda ship: ship.engines.speed), map(Ship, range(20))) == [*range(20)]


def test_a_table_that_is_absent_is_read_as_none():
    is_calm = remembered_by_reading(lambda scenario: scenario.weather is None)
    assert at_each_point(is_calm, [SimpleNamespace(weather=None)]) == [True]


def test_a_function_that_reads_rows_still_being_drafted_is_refused():
    count = remembered_by_reading(lambda draft: len(draft.parts["units"]))
    with pytest.raises(TypeError, match="may yet change"):
        at_each_point(count, [SimpleNamespace(parts={"units": []})])


@pytest.mark.parametrize("remembering", [remembered, remembered_by_content, remembered_by_reading])
def test_only_the_last_few_points_are_held(remembering):
    memo, held, made = Memo(), [], remembering(lambda place: {place.lat})
    for degrees in range(10 * POINTS_IN_GENERATION):
        with memo.in_use():
            held.append(weakref.ref(made(Place(lat=degrees, lon=0))))
    assert 0 < sum(own() is not None for own in held) <= 2 * POINTS_IN_GENERATION
