import random
from statistics import fmean

import pytest

from leaderboard.webapps.ranking import interval_over_tasks, is_probably_ahead, shared_subset


@pytest.mark.parametrize("tasks", [2, 5, 20, 77])
@pytest.mark.parametrize("failures", [0.02, 0.2, 0.6])
def test_the_interval_holds_the_true_quality(tasks, failures):
    lot, truth, held = random.Random(1), 0.9 * (1 - failures), 0
    for _ in range(300):
        qualities = [0 if lot.random() < failures else lot.uniform(0.8, 1) for _ in range(tasks)]
        low, high = interval_over_tasks(qualities)
        assert 0 <= low <= fmean(qualities) <= high <= 1
        held += low <= truth <= high
    assert held / 300 >= 0.93


def test_the_interval_narrows_with_tasks_and_needs_two():
    assert interval_over_tasks([1]) == (None, None)
    assert interval_over_tasks([1] * 77) == pytest.approx((0.96, 1), abs=0.005)
    assert interval_over_tasks([0.6, 1] * 38) == pytest.approx((0.74, 0.85), abs=0.005)


def test_a_lead_is_read_task_by_task():
    mixed = [0.1, 0.9] * 5
    assert is_probably_ahead([quality + 0.05 for quality in mixed], mixed)
    assert not is_probably_ahead(mixed, mixed)
    assert not is_probably_ahead([1, 1], [0, 0])


@pytest.mark.parametrize(
    ("coverages", "subset"),
    [
        ([], ""),
        (["abcd", "abcd", "a"], "abcd"),
        (["abcd", "abcd", "f"], "abcd"),
        (["abcd", "a"], "abcd"),
        (["abcdef", "abcdef", "a", ""], "abcdef"),
        (["abcdef", ""], "abcdef"),
        (["abcdef", "ab", "ab"], "ab"),
        (["abcd", "abce", "abcf", "f"], "abc"),
        (["abz", "abz"], "ab"),
    ],
)
def test_a_newcomer_leaves_the_shared_subset_alone(coverages, subset):
    for order in coverages, coverages[::-1]:
        assert "".join(shared_subset(order, "abcdef")) == subset
