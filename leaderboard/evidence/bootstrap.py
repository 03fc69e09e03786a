"""The arithmetic of snapshots and bundles that name none. It is kept so that they verify, and must never change.

Its intervals resample each task's attempts, which makes them too narrow for a few. Only complete contestants rank.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from leaderboard.boards.tally import FAMOUS_TASK, BoardRules, Estimate, Tally, count
from scoring.arithmetic import exact

RESAMPLES = 2000
COVERAGE = 95


@lru_cache(maxsize=256)
def middle_picks(task: str, count: int) -> np.ndarray:
    """Where the two middle values of each resample lie among `count` sorted attempts.

    They are drawn directly, as order statistics, so a thousand attempts cost no more than four.
    RandomState is used because its stream never changes between NumPy versions.
    """
    random = np.random.RandomState(crc32(task.encode()))
    middle = (count + 1) // 2
    lower = random.beta(middle, count - middle + 1, RESAMPLES)
    upper = lower if count % 2 else lower + (1 - lower) * random.beta(1, count - middle, RESAMPLES)
    return np.minimum((np.stack([lower, upper]) * count).astype(int), count - 1)


def resampled_medians(task: str, values: Sequence[float]) -> np.ndarray:
    return np.sort(values)[middle_picks(task, len(values))].mean(axis=0)


def estimate(point: float, resamples: np.ndarray | None, rules: BoardRules) -> Estimate:
    if resamples is None:
        return Estimate(point)
    tail = RESAMPLES * (100 - COVERAGE) // 200
    # Nine places shed the noise of binary arithmetic, so that intervals which touch are seen to.
    low, high = (float(rules.step(exact(round(end, 9)))) for end in np.sort(resamples)[[tail, -1 - tail]].tolist())
    return Estimate(point, min(low, point), max(high, point))


def tally(values: Mapping[str, Sequence[float]], rules: BoardRules) -> Tally:
    counted = count(values, rules)
    if counted.score is None:
        return Tally(counted.tasks, complete=False)
    repeated = all(task.count > 1 for task in counted.tasks.values())
    draws = {task: rules.scale * resampled_medians(task, values[task]) for task in counted.tasks}
    totals = np.sum(list(draws.values()), axis=0)
    score = estimate(counted.score, totals / len(draws) if repeated else None, rules)
    gap = None
    if counted.gap is not None:
        leads = draws[FAMOUS_TASK] - (totals - draws[FAMOUS_TASK]) / (len(draws) - 1)
        gap = estimate(counted.gap, leads if repeated else None, rules)
    return Tally(counted.tasks, counted.complete, score, gap)
