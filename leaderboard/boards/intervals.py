"""95% intervals for figures made of tasks' medians, from as little as one attempt. Every value is in points of 100.

The true value is what endless attempts would give. Valid attempts scatter about it, by an amount that is estimated from
the contestant's own repeats and from the rest of the board. Zeros are another kind of event, so they are counted apart.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import NormalDist, fmean, median, variance
from typing import NamedTuple, TypeVar

import numpy as np

K = TypeVar("K")

COVERAGE = 95
# The rest of the board weighs as much as this many of a contestant's own repeats.
BORROWED = 8
# For a board that has nothing to compare: the standard deviation of repeats among 29 models' cats.
USUAL_DEVIATION = 7
# Judges give whole points, so a few equal attempts do not prove that there is no scatter.
LEAST_DEVIATION = 1
# Past this share of zeros, a board's failures belong to some of its contestants and say little about the rest.
MOST_ZEROS = 0.3
# Student's t by degrees of freedom, for a tail of 2.5% and of 5%. It is nearly linear in their inverse.
FREEDOMS = [math.inf, 30, 10, 6, 4, 3, 2, 1]
TWO_SIDED = [1.960, 2.042, 2.228, 2.447, 2.776, 3.182, 4.303, 12.706]
ONE_SIDED = [1.645, 1.697, 1.812, 1.943, 2.132, 2.353, 2.920, 6.314]


class Sample(NamedTuple):
    """As much of one contestant's attempts at one task as an interval needs."""

    count: int  # type: ignore[assignment]
    zeros: int
    median: float
    valid_median: float | None
    squares: float  # the valid attempts' squared distances from their mean

    @classmethod
    def of(cls, values: Sequence[float]) -> "Sample":
        valid = [value for value in values if value]
        if not valid:
            return cls(len(values), len(values), 0, None, 0)
        mean = fmean(valid)
        squares = math.fsum((value - mean) ** 2 for value in valid)
        return cls(len(values), len(values) - len(valid), median(values), median(valid), squares)

    @property
    def valid(self) -> int:
        return self.count - self.zeros


Samples = Mapping[str, Sample]


class Spread(NamedTuple):
    """A sum of squares, and its degrees of freedom."""

    squares: float
    freedom: float


class Scatter(NamedTuple):
    """The variance of one attempt, and the degrees of freedom of that estimate."""

    variance: float
    freedom: float


class MedianRange(NamedTuple):
    """Where a task's true median lies: from `low` to `high` as its zeros are read, give or take the variance."""

    low: float
    high: float
    variance: float


def student(freedom: float, *, one_sided: bool = False) -> float:
    inverses = [1 / each for each in FREEDOMS]
    return float(np.interp(1 / freedom, inverses, ONE_SIDED if one_sided else TWO_SIDED))


def median_variance(count: int) -> float:
    """Of the median of this many standard normal values. Within 2% of the exact figure."""
    if count <= 2:
        return 1 / count
    return math.pi / (2 * count + (1 if count % 2 else 2.6))


def total(spreads: Iterable[Spread]) -> Spread:
    spreads = list(spreads)
    return Spread(math.fsum(each.squares for each in spreads), math.fsum(each.freedom for each in spreads))


def among_repeats(samples: Samples) -> Spread:
    return total(Spread(sample.squares, sample.valid - 1) for sample in samples.values() if sample.valid)


def among_tasks(board: Mapping[K, Samples]) -> dict[K, Spread]:
    """For a board with no repeats: the scatter that is left once each task's and contestant's mean is taken out."""
    by_task: dict[str, dict[K, float]] = {}
    for key, samples in board.items():
        for task, sample in samples.items():
            if sample.valid:
                by_task.setdefault(task, {})[key] = sample.median
    leads: dict[K, list[float]] = {key: [] for key in board}
    for values in by_task.values():
        if len(values) > 1:
            mean = fmean(values.values())
            # Each value pulls the mean towards itself, which hides this much of its scatter.
            stretch = math.sqrt(len(values) / (len(values) - 1))
            for key, value in values.items():
                leads[key].append(stretch * (value - mean))
    return {
        key: Spread(variance(own) * (len(own) - 1), len(own) - 1) if len(own) > 1 else Spread(0, 0)
        for key, own in leads.items()
    }


def blend(own: Spread, everyone: Spread) -> Scatter:
    """A contestant's own variance, drawn towards the others'. The degrees of freedom are Satterthwaite's."""
    if not everyone.freedom:
        return Scatter(USUAL_DEVIATION**2, math.inf)
    others = Spread(everyone.squares - own.squares, everyone.freedom - own.freedom)
    weighed = [(own.freedom, own), (min(BORROWED, others.freedom), others)]
    weights = sum(weight for weight, _ in weighed)
    shares = [(weight / weights, spread) for weight, spread in weighed if weight]
    blended = sum(share * spread.squares / spread.freedom for share, spread in shares)
    freedom = 1 / sum(share**2 / spread.freedom for share, spread in shares)
    return Scatter(max(blended, LEAST_DEVIATION**2), freedom)


def scatters(board: Mapping[K, Samples]) -> dict[K, Scatter]:
    spreads = {key: among_repeats(samples) for key, samples in board.items()}
    if not any(spread.freedom for spread in spreads.values()):
        spreads = among_tasks(board)
    everyone = total(spreads.values())
    return {key: blend(spread, everyone) for key, spread in spreads.items()}


def is_assumed(board: Sequence[Samples]) -> bool:
    """Whether the board has nothing to measure scatter by, so that the usual deviation stands in."""
    if any(sample.valid > 1 for samples in board for sample in samples.values()):
        return False
    return not any(spread.freedom for spread in among_tasks(dict(enumerate(board))).values())


def mostly_fails(zeros: int, count: int) -> bool:
    """Whether it is 95% sure, from a flat prior, that most attempts are zeros."""
    if 2 * zeros <= count:
        return False
    if count > 100:
        return zeros - count / 2 > ONE_SIDED[0] * math.sqrt(count) / 2
    return sum(math.comb(count + 1, more) for more in range(zeros + 1, count + 2)) < 0.05 * 2 ** (count + 1)


def likely_level(samples: Iterable[Sample]) -> MedianRange | None:
    """What to expect of a task that has only zeros so far, going by these others."""
    medians = [sample.valid_median for sample in samples if sample.valid_median is not None]
    if len(medians) < 2:
        return None
    mean = fmean(medians)
    spread = math.fsum((each - mean) ** 2 for each in medians) / (len(medians) - 1)
    return MedianRange(0, mean, spread * (1 + 1 / len(medians)))


def drag_of(samples: Sequence[Sample]) -> float:
    """How many standard deviations zeros pull a median down, when they are as common as among these."""
    share = min(sum(sample.zeros for sample in samples) / sum(sample.count for sample in samples), MOST_ZEROS)
    return -NormalDist().inv_cdf((0.5 - share) / (1 - share))


def levels_of(samples: Samples, scatter: Scatter, board_level: MedianRange, drag: float) -> dict[str, MedianRange]:
    fails = mostly_fails(sum(one.zeros for one in samples.values()), sum(one.count for one in samples.values()))
    levels = {}
    for task, sample in samples.items():
        if sample.valid > sample.zeros:
            # A zero pushes the median one place down the valid attempts, where they are sparser.
            spread = scatter.variance * median_variance(sample.valid - sample.zeros)
            levels[task] = MedianRange(sample.median, sample.median, spread)
        elif sample.zeros > sample.valid and (fails or mostly_fails(sample.zeros, sample.count)):
            levels[task] = MedianRange(0, 0, 0)
        elif sample.valid_median is not None:
            high = max(sample.valid_median - drag * math.sqrt(scatter.variance), sample.median)
            levels[task] = MedianRange(0, high, scatter.variance * median_variance(sample.valid))
        else:
            levels[task] = likely_level(samples.values()) or board_level
    return levels


class Uncertainty(NamedTuple):
    """What is known of one contestant's true medians."""

    levels: dict[str, MedianRange]
    freedom: float

    def interval(self, weights: Mapping[str, float]) -> tuple[float, float]:
        """For a weighted sum of them."""
        terms = [(weight, self.levels[task]) for task, weight in weights.items()]
        low = math.fsum(min(weight * level.low, weight * level.high) for weight, level in terms)
        high = math.fsum(max(weight * level.low, weight * level.high) for weight, level in terms)
        error = math.sqrt(math.fsum(weight**2 * level.variance for weight, level in terms))
        # Where zeros may be luck or habit, only one end can be near the truth, so it takes the whole 5%.
        margin = error * student(self.freedom, one_sided=low < high)
        return low - margin, high + margin


def uncertainties(board: Mapping[K, Samples]) -> dict[K, Uncertainty]:
    if not (everything := [sample for samples in board.values() for sample in samples.values()]):
        return {}
    board_level, drag = likely_level(everything) or MedianRange(0, 100, 0), drag_of(everything)
    return {
        key: Uncertainty(levels_of(board[key], scatter, board_level, drag), scatter.freedom)
        for key, scatter in scatters(board).items()
    }
