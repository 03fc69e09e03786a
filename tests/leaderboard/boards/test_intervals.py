"""How often the intervals hold the true score, on simulated boards."""

from statistics import fmean

import numpy as np
import pytest

from leaderboard.boards.intervals import median_variance, student
from leaderboard.boards.tally import BoardRules, Estimate, count, tallies

NOISES = {
    "normal": lambda random, shape: random.normal(size=shape),
    "heavy-tailed": lambda random, shape: random.standard_t(5, shape) / 1.29,
    "skewed": lambda random, shape: (8 - random.gamma(8, size=shape)) / 2.83,
}


def coverage(*, tasks, attempts, zeros=0.0, noise="normal", deviation=5, unevenness=0.0, size=12, trials=1200):
    """`attempts` lists the counts that contestants take in turn. Their deviations differ by `unevenness`, in logs."""
    random = np.random.default_rng([tasks, *attempts, round(100 * zeros), size, len(noise)])
    rules = BoardRules(tuple("abcdef"[:tasks]), attempts=4, scale=1)
    # Zeros take the place of the lowest values, so the true median lies below the valid attempts' own.
    offset = np.quantile(NOISES[noise](random, 100_000), (0.5 - zeros) / (1 - zeros))
    held = []
    for _ in range(trials // size):
        counts, truths, difficulty = {}, {}, random.normal(0, 3, tasks)
        for who in range(size):
            levels, own = random.uniform(40, 70) + difficulty, deviation * random.lognormal(0, unevenness)
            values = levels[:, None] + own * NOISES[noise](random, (tasks, attempts[who % len(attempts)]))
            values = values.clip(0, 100).round(1) * (random.random(values.shape) >= zeros)
            counts[who] = count(dict(zip(rules.tasks, values.tolist(), strict=True)), rules)
            truths[who] = levels.mean() + own * offset
        held += [one.score.low <= truths[who] <= one.score.high for who, one in tallies(counts, rules).items()]
    return 100 * fmean(held)


@pytest.mark.parametrize("zeros", [0, 0.12])
@pytest.mark.parametrize(
    ("tasks", "attempts"), [(1, 2), (1, 3), (1, 4), (1, 7), (1, 10), (3, 5), (6, 1), (6, 2), (6, 4), (4, 9)]
)
def test_intervals_hold_the_true_score(tasks, attempts, zeros):
    assert 92 <= coverage(tasks=tasks, attempts=[attempts], zeros=zeros) <= 98


@pytest.mark.parametrize(
    "conditions",
    [
        {"tasks": 1, "attempts": [1, 1, 1, 4], "deviation": 3},
        {"tasks": 1, "attempts": [1, 1, 1, 4], "deviation": 11, "zeros": 0.05, "size": 40},
        {"tasks": 1, "attempts": [1], "deviation": 7},
        {"tasks": 1, "attempts": [4], "size": 1},
        {"tasks": 1, "attempts": [2], "size": 3},
        {"tasks": 2, "attempts": [1, 2, 5, 8], "unevenness": 0.5, "zeros": 0.05},
        {"tasks": 1, "attempts": [4], "noise": "heavy-tailed"},
        {"tasks": 6, "attempts": [3], "noise": "heavy-tailed", "zeros": 0.15},
        {"tasks": 1, "attempts": [2, 5], "noise": "skewed", "zeros": 0.25},
        {"tasks": 6, "attempts": [4], "noise": "skewed", "unevenness": 0.3},
    ],
    ids=str,
)
def test_they_hold_on_uneven_boards_and_with_other_noise(conditions):
    assert 92 <= coverage(**conditions) <= 98


def scores(*contestants):
    rules = BoardRules(("a",), attempts=4, scale=1)
    counts = {who: count({"a": values}, rules) for who, values in enumerate(contestants)}
    return [one.score for one in tallies(counts, rules).values()]


def test_equal_attempts_borrow_their_scatter_from_the_board():
    twice, *_ = scores([70, 70], [50, 60, 70, 80], [30, 45, 60, 40])
    assert twice.low < 55 and twice.high > 85


def test_zeros_are_luck_or_habit_until_there_are_too_many():
    unlucky, hopeless, *_ = scores([0, 80], [0] * 4, [60, 62, 64, 66], [50, 52, 54, 56])
    assert (unlucky.low, unlucky.value, unlucky.high > 80) == (0, 40, True)
    assert hopeless == Estimate(0, 0, 0)


def test_the_approximations_match_published_tables():
    assert [student(freedom) for freedom in (5, 8, 20, 60)] == pytest.approx([2.571, 2.306, 2.086, 2.0], abs=0.01)
    exact = {3: 0.4487, 4: 0.2982, 5: 0.2868, 6: 0.2147, 9: 0.1661, 10: 0.1383}
    assert {size: median_variance(size) for size in exact} == pytest.approx(exact, rel=0.02)
