"""Who can be compared with whom, and how surely one is ahead. It takes plain values, so `verify` can repeat it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from math import sqrt
from statistics import fmean, stdev

from leaderboard.boards.intervals import student


def margin(values: Sequence[float]) -> float:
    """Half the width of Student's 95% interval for their mean."""
    return student(len(values) - 1) * stdev(values) / sqrt(len(values))


def interval_over_tasks(qualities: Sequence[float]) -> tuple[float, float] | tuple[None, None]:
    """A 95% interval for the mean Q on tasks like these. One task says nothing about the others."""
    if len(qualities) < 2:
        return None, None
    # Q piles up at 0 and 1, and a few equal tasks do not prove that all are equal.
    # So each end allows for one more task, which goes as badly or as well as it can.
    worse, better = [*qualities, 0], [*qualities, 1]
    return max(fmean(worse) - margin(worse), 0), min(fmean(better) + margin(better), 1)


def is_probably_ahead(first: Sequence[float], second: Sequence[float]) -> bool:
    """Task by task, so that a task's difficulty cancels out. One more task, a draw, keeps a few from deciding."""
    differences = [*(one - other for one, other in zip(first, second, strict=True)), 0]
    return fmean(differences) > margin(differences)


def shared_subset(coverages: Iterable[Collection[str]], roster: Collection[str]) -> list[str]:
    """The tasks on which to compare contestants, given the tasks that are judged for each.

    It is the subset that fills the largest table of contestants by tasks, so that a newcomer cannot shrink it much.
    """
    whole = frozenset(roster)
    counts = Counter(whole.intersection(tasks) for tasks in coverages)
    widest_first = sorted(counts, key=lambda tasks: (-len(tasks), sorted(tasks)))

    def cells(subset: frozenset[str]) -> int:
        return len(subset) * sum(count for tasks, count in counts.items() if subset <= tasks)

    candidates = dict.fromkeys([*widest_first, *accumulate(widest_first, frozenset.intersection)])
    if counts[whole] == 1 and any(subset and subset != whole for subset in candidates):
        # The only one with the whole roster is ranked there already, and has nobody to be compared with.
        del candidates[whole]
    best = max(candidates, key=lambda subset: (cells(subset), len(subset)), default=frozenset())
    return [task for task in roster if task in best]
