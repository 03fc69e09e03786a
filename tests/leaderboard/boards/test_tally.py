from fractions import Fraction
from itertools import product
from statistics import median

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard.boards.tally import BoardRules, Estimate, RankRange, Tally, count, places, ranks, tallies
from leaderboard.evidence import bootstrap

TWO = BoardRules(("a", "b"), attempts=4, scale=10)
points = st.integers(0, 40).map(lambda quarters: quarters / 4)
attempts = st.lists(points, min_size=2, max_size=9)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def tally(values, rules):
    return tallies({"only": count(values, rules)}, rules)["only"]


def test_a_score_is_the_mean_of_the_medians():
    counted = tally({"a": [9, 0, 8.25, 7], "b": [5, 5, 6, 10, 5.5]}, TWO)
    assert vars(counted.tasks["a"]) == {"median": 7.625, "best": 9, "count": 4}
    assert (counted.score.value, counted.complete, counted.attempts, counted.gap) == (65.625, True, 9, None)


def test_an_import_rounds_half_up_in_decimal_at_each_step():
    # In binary, the median 8.35 falls just short and would round down.
    rules = BoardRules(("a", "b", "c", "d"), attempts=2, scale=10, places=1)
    counted = tally({"a": [8.3, 8.4], "b": [1.1, 1.2], "c": [0, 0], "d": [0.1, 0.1]}, rules)
    assert [task.median for task in counted.tasks.values()] == [8.4, 1.2, 0, 0.1]
    assert counted.score.value == 24.3


def test_one_attempt_at_every_task_earns_a_rank():
    assert tally({"a": [5] * 4}, TWO).score is None
    single = tally({"a": [5] * 4, "b": [7]}, TWO)
    assert (single.score.low < 60 < single.score.high, single.complete) == (True, False)
    assert places({"single": single, "none": tally({}, TWO)}) == {"single": RankRange(1, 1, 1)}


def test_the_pelican_gap_is_against_the_mean_of_the_rest():
    rules = BoardRules(("heron", "otter", "pelican"), attempts=4, scale=10)
    values = {"pelican": [8, 8, 9, 9], "heron": [4] * 4, "otter": [6] * 4}
    # A variance of 100/9 from nine degrees of freedom, and (1 + 1/4 + 1/4) times that of a median of four.
    assert tally(values, rules).gap == Estimate(35, pytest.approx(29.96, abs=0.05), pytest.approx(40.04, abs=0.05))
    assert bootstrap.tally(values, rules).gap == Estimate(35, 30, 40)
    assert tally({"pelican": [70, 80, 81, 0]}, BoardRules(("pelican",), 4, 1)).gap is None


@pytest.mark.parametrize("values", [[0, 7], [1, 2, 9], [0, 6, 7, 9], [1, 2, 4, 8, 9]])
def test_resampled_medians_follow_those_of_every_possible_resample(values):
    every = np.array([median(resample) for resample in product(values, repeat=len(values))])
    drawn = bootstrap.resampled_medians("task", values)
    assert set(drawn) <= set(every)
    assert max(abs((drawn <= cut).mean() - (every <= cut).mean()) for cut in set(every)) < 0.035


@quick
@given(attempts, attempts, st.randoms())
def test_the_interval_holds_the_score_and_ignores_the_order(a, b, random):
    counted = tally({"a": a, "b": b}, TWO)
    assert counted.score.value == float(5 * (median(map(Fraction, a)) + median(map(Fraction, b))))
    assert 0 <= counted.score.low <= counted.score.value
    assert counted.score.value <= counted.score.high <= 100
    assert tally({"b": random.sample(b, len(b)), "a": random.sample(a, len(a))}, TWO) == counted


@quick
@given(st.lists(st.lists(st.integers(0, 12), min_size=3, max_size=3).map(sorted), max_size=12))
def test_places_match_counting_rivals_one_by_one(spans):
    placed = places({n: Tally({}, True, Estimate(value, low, high)) for n, (low, value, high) in enumerate(spans)})
    for number, (low, value, high) in enumerate(spans):
        ahead, surely_ahead = sum(s[1] > value for s in spans), sum(s[0] > high for s in spans)
        assert placed[number] == RankRange(1 + ahead, 1 + surely_ahead, sum(s[2] >= low for s in spans))


def test_ties_share_a_rank():
    assert ranks({70: 2, 90: 1, 10: 5}) == {90: 1, 70: 2, 10: 4}
