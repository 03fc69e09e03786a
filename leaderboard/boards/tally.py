"""From attempts' values to scores, intervals and ranks. Plain values only, so that `verify` can repeat it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import median
from typing import Any, Final, TypeVar

from leaderboard.boards.intervals import Sample, Uncertainty, uncertainties
from scoring.arithmetic import exact, round_half_up
from scoring.methods import method_of

K = TypeVar("K")

# Snapshots and bundles record this name. A change to any figure needs a new one, with the old code kept for `verify`.
ARITHMETIC: Final = "pooled-1"
FAMOUS_TASK = "pelican"


@dataclass(frozen=True)
class BoardRules:
    """`scale` takes an attempt's value to 0-100. With `places`, every step is rounded half up."""

    tasks: tuple[str, ...]
    attempts: int
    scale: int
    places: int | None = None

    @classmethod
    def of(cls, setup: Mapping[str, Any], attempts: int) -> "BoardRules":
        """A board's rules, from its setup and its number of attempts. An import has its own in its setup."""
        scale = method_of(setup).scale
        return cls(tuple(sorted(setup["tasks"])), setup.get("attempts", attempts), scale, setup.get("places"))

    def step(self, value: Decimal) -> Decimal:
        return value if self.places is None else exact(round_half_up(value, self.places))


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. Only old snapshots have values without one."""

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
    """One contestant's figures. It is `complete` with as many attempts at each task as the rules ask for."""

    tasks: dict[str, TaskTally]
    complete: bool
    score: Estimate | None = None
    gap: Estimate | None = None

    @property
    def attempts(self) -> int:
        return sum(task.count for task in self.tasks.values())


@dataclass(frozen=True)
class RankRange:
    """A rank, and the best and worst that the intervals allow."""

    rank: int
    best: int
    worst: int


@dataclass(frozen=True)
class Count:
    """What follows from one contestant's attempts alone. `score` and `gap` need an attempt at every task."""

    tasks: dict[str, TaskTally]
    samples: dict[str, Sample]
    complete: bool = False
    score: float | None = None
    gap: float | None = None


def count(values: Mapping[str, Sequence[float]], rules: BoardRules) -> Count:
    """`values` has each attempt's value by task, in any order; an attempt that is not valid is a 0."""
    values = {task: values[task] for task in rules.tasks if values.get(task)}
    medians = {task: rules.step(median(map(exact, attempts))) for task, attempts in values.items()}
    tasks = {task: TaskTally(float(medians[task]), max(values[task]), len(values[task])) for task in values}
    samples = {task: Sample.of([rules.scale * value for value in attempts]) for task, attempts in values.items()}
    if not tasks or len(tasks) < len(rules.tasks):
        return Count(tasks, samples)
    total = sum(medians.values(), Decimal(0))
    score = float(rules.step(rules.scale * total / len(tasks)))
    gap = None
    if FAMOUS_TASK in tasks and (others := len(tasks) - 1):
        lead = medians[FAMOUS_TASK] - (total - medians[FAMOUS_TASK]) / others
        gap = float(rules.step(rules.scale * lead))
    complete = all(task.count >= rules.attempts for task in tasks.values())
    return Count(tasks, samples, complete, score, gap)


def estimate(value: float, interval: tuple[float, float], least: int, rules: BoardRules) -> Estimate:
    # Rounded, so that the last bits of a square root cannot differ between machines.
    low, high = (round(end, rules.places or 2) for end in interval)
    return Estimate(value, float(max(least, min(low, value))), float(min(100, max(high, value))))


def with_intervals(counted: Count, uncertainty: Uncertainty | None, rules: BoardRules) -> Tally:
    if counted.score is None or not uncertainty:
        return Tally(counted.tasks, complete=False)
    size = len(rules.tasks)
    score = estimate(counted.score, uncertainty.interval(dict.fromkeys(rules.tasks, 1 / size)), 0, rules)
    gap = None
    if counted.gap is not None:
        weights = dict.fromkeys(rules.tasks, -1 / (size - 1)) | {FAMOUS_TASK: 1}
        gap = estimate(counted.gap, uncertainty.interval(weights), -100, rules)
    return Tally(counted.tasks, counted.complete, score, gap)


def tallies(counts: Mapping[K, Count], rules: BoardRules) -> dict[K, Tally]:
    """A whole board's at once, since each interval borrows from the others' attempts."""
    known = uncertainties({key: counted.samples for key, counted in counts.items()})
    return {key: with_intervals(counted, known.get(key), rules) for key, counted in counts.items()}


def on_task(counted: Count, uncertainty: Uncertainty, task: str, rules: BoardRules) -> Estimate | None:
    """One task's median out of 100, if the contestant has attempted it."""
    if task not in counted.tasks:
        return None
    return estimate(rules.scale * counted.tasks[task].median, uncertainty.interval({task: 1}), 0, rules)


def ranks(counts: Mapping[float, int]) -> dict[float, int]:
    """Each value's rank, given how many have each. Ties share a rank, and the next ones are skipped."""
    ranked, above = {}, 0
    for value in sorted(counts, reverse=True):
        ranked[value] = above + 1
        above += counts[value]
    return ranked


def places(tallies: Mapping[K, Tally]) -> dict[K, RankRange]:
    """The places of those with a score. One is surely ahead of another only if their intervals do not meet."""
    scores = {key: tally.score for key, tally in tallies.items() if tally.score}
    spans = {key: (score.low or 0, 100 if score.high is None else score.high) for key, score in scores.items()}
    values = sorted(score.value for score in scores.values())
    lows, highs = (sorted(span[end] for span in spans.values()) for end in (0, 1))
    return {
        key: RankRange(
            rank=1 + len(values) - bisect_right(values, scores[key].value),
            best=1 + len(values) - bisect_right(lows, high),
            worst=len(values) - bisect_left(highs, low),
        )
        for key, (low, high) in spans.items()
    }


def contestant_row(who: tuple[str, str, str], counted: Tally, place: RankRange | None) -> dict[str, Any]:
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
