import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.browser.geometry import Point, numbers_in, turn
from scoring.browser.scores import quality, reliability

share = st.floats(0, 1)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ((0.8, 0.5, 0.25), 0.6),
        ((0.8, 0.5, None), 0.7),
        ((0.8, None, 0.5), 0.7),
        ((0.8, 0.0, None), 0.6),
        ((0.8, None, None), 0.8),
        ((None, 1, 1), None),
    ],
)
def test_quality(parts, expected):
    assert quality(*parts) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        ([[0.6, 0.8, 1.0]], 0.6),
        ([[0.6, 0.8, 1.0], [0.9]], 0.75),
        ([[0, 1]], 0),
        ([[0.5], [0.5, None]], None),
        ([[0.5], []], None),
        ([], None),
    ],
)
def test_reliability(tasks, expected):
    assert reliability(tasks) == pytest.approx(expected)


@quick
@given(share, st.none() | share, st.none() | share)
def test_polish_never_adds_to_what_works(specified, implicit, design):
    assert 0.6 * specified - 1e-9 <= quality(specified, implicit, design) <= specified + 1e-9


@quick
@given(st.lists(share, min_size=1, max_size=5))
def test_spread_only_costs(runs):
    assert reliability([runs]) <= sum(runs) / len(runs) + 1e-9
    assert reliability([[runs[0]] * len(runs)]) == pytest.approx(runs[0])


@pytest.mark.parametrize(
    ("text", "numbers"),
    [("−$1,200.50", [-1200.5]), ("$-3", [-3]), ("10-20", [10, 20]), ("1,2, 3", [1, 2, 3]), (".5 of 12.", [0.5, 12])],
)
def test_numbers_in_text(text, numbers):
    assert numbers_in(text) == numbers


@quick
@given(st.integers(-(10**12), 10**12), st.sampled_from(["{:,.2f}", "Total: {:.2f} €"]))
def test_formatted_money_is_read_back(cents, form):
    assert numbers_in(form.format(cents / 100)) == [cents / 100]


@quick
@given(st.floats(-720, 720), st.floats(1, 1000))
def test_bearings_round_trip(bearing, distance):
    start = Point(3, 4)
    assert turn(bearing, start.bearing(start.toward(bearing, distance))) == pytest.approx(0, abs=1e-6)
