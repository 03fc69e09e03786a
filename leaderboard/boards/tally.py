"""From attempts' values to scores, intervals and ranks. Plain values only, so that `verify` can repeat it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from statistics import median
from typing import Any, TypeVar
from zlib import crc32

import numpy as np

from scoring.arithmetic import exact, round_half_up
from scoring.methods import method_of

K = TypeVar("K")

RESAMPLES = 2000
COVERAGE = 95
FAMOUS_TASK = "pelican"


@dataclass(frozen=True)
class Rules:
    """`scale` takes an attempt's value to 0-100. With `places`, every step is rounded half up."""

    tasks: tuple[str, ...]
    attempts: int
    scale: int
    places: int | None = None

    @classmethod
    def of(cls, setup: Mapping[str, Any], attempts: int) -> "Rules":
        """A board's rules, from its setup and its suite's number of attempts."""
        scale = method_of(setup).scale
        return cls(tuple(sorted(setup["tasks"])), setup.get("attempts", attempts), scale, setup.get("places"))

    def step(self, value: Decimal) -> Decimal:
        return value if self.places is None else exact(round_half_up(value, self.places))


@dataclass(frozen=True)
class Estimate:
    """It has no interval while some task has a single attempt, since there is then nothing to resample."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class TaskTally:
    median: float
    best: float
    count: int


@dataclass(frozen=True)
class Tally:
    """One contestant's figures. `score` and `gap` need an attempt at every task."""

    tasks: dict[str, TaskTally]
    complete: bool
    score: Estimate | None = None
    gap: Estimate | None = None

    @property
    def attempts(self) -> int:
        return sum(task.count for task in self.tasks.values())


@dataclass(frozen=True)
class Place:
    """A rank, and the best and worst that the intervals allow."""

    rank: int
    best: int
    worst: int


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


def estimate(value: Decimal, resamples: np.ndarray | None, rules: Rules) -> Estimate:
    point = float(rules.step(value))
    if resamples is None:
        return Estimate(point)
    tail = RESAMPLES * (100 - COVERAGE) // 200
    # Nine places shed the noise of binary arithmetic, so that intervals which touch are seen to.
    low, high = (float(rules.step(exact(round(end, 9)))) for end in np.sort(resamples)[[tail, -1 - tail]].tolist())
    return Estimate(point, min(low, point), max(high, point))


def tally(values: Mapping[str, Sequence[float]], rules: Rules) -> Tally:
    """`values` has each attempt's value by task, in any order; an attempt that is not valid is a 0."""
    values = {task: values[task] for task in rules.tasks if values.get(task)}
    medians = {task: rules.step(median(map(exact, attempts))) for task, attempts in values.items()}
    tasks = {task: TaskTally(float(medians[task]), max(values[task]), len(values[task])) for task in values}
    if not tasks or len(tasks) < len(rules.tasks):
        return Tally(tasks, complete=False)
    fewest, total = min(task.count for task in tasks.values()), sum(medians.values(), Decimal(0))
    draws = {task: rules.scale * resampled_medians(task, attempts) for task, attempts in values.items()}
    totals = np.sum(list(draws.values()), axis=0)
    score = estimate(rules.scale * total / len(tasks), totals / len(tasks) if fewest > 1 else None, rules)
    gap = None
    if FAMOUS_TASK in tasks and (others := len(tasks) - 1):
        lead = medians[FAMOUS_TASK] - (total - medians[FAMOUS_TASK]) / others
        leads = draws[FAMOUS_TASK] - (totals - draws[FAMOUS_TASK]) / others
        gap = estimate(rules.scale * lead, leads if fewest > 1 else None, rules)
    return Tally(tasks, fewest >= rules.attempts, score, gap)


def ranks(counts: Mapping[float, int]) -> dict[float, int]:
    """Each value's rank, given how many have each. Ties share a rank, and the next ones are skipped."""
    ranked, above = {}, 0
    for value in sorted(counts, reverse=True):
        ranked[value] = above + 1
        above += counts[value]
    return ranked


def places(tallies: Mapping[K, Tally]) -> dict[K, Place]:
    """The places of the complete contestants. One is surely ahead of another only if their intervals do not meet."""
    scores = {key: tally.score for key, tally in tallies.items() if tally.complete and tally.score}
    spans = {key: (score.low or 0, 100 if score.high is None else score.high) for key, score in scores.items()}
    values = sorted(score.value for score in scores.values())
    lows, highs = (sorted(span[end] for span in spans.values()) for end in (0, 1))
    return {
        key: Place(
            rank=1 + len(values) - bisect_right(values, scores[key].value),
            best=1 + len(values) - bisect_right(lows, high),
            worst=len(values) - bisect_left(highs, low),
        )
        for key, (low, high) in spans.items()
    }


def contestant_row(who: tuple[str, str, str], counted: Tally, place: Place | None) -> dict[str, Any]:
    score, gap = counted.score, counted.gap
    return {
        "rank": place and place.rank,
        **dict(zip(["contestant_slug", "contestant", "model"], who, strict=True)),
        "score": score and score.value,
        "low": score and score.low,
        "high": score and score.high,
        "rank_best": place and place.best,
        "rank_worst": place and place.worst,
        "complete": counted.complete,
        "attempts": counted.attempts,
        "pelican_gap": gap and gap.value,
        "pelican_gap_low": gap and gap.low,
        "pelican_gap_high": gap and gap.high,
        "tasks": {task: vars(figures) for task, figures in counted.tasks.items()},
    }
