"""From attempts to S, I, D, Q and R. None is pending."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from django.utils.text import get_text_list

from leaderboard.webapps.attempts import EVIDENCE, State, TaskAttempt
from leaderboard.webapps.ranking import interval_over_tasks, shared_subset
from scoring.browser.scores import quality, reliability
from submissions.models import Contestant

REMEMBERED = 100


class Parts(NamedTuple):
    """Which parts, besides S, go into Q."""

    implicit: bool
    design: bool

    @property
    def names(self) -> list[str]:
        return [name for name, used in {"S": True, "I": self.implicit, "D": self.design}.items() if used]

    def __str__(self) -> str:
        return get_text_list(self.names, "and")


S_ALONE = Parts(implicit=False, design=False)


@dataclass(frozen=True)
class Metrics:
    S: float
    I: float | None  # noqa: E741
    D: float | None
    Q: float
    low: float | None
    high: float | None
    R: float
    perfect: int
    strict: int
    attempts: int
    pairs: int
    consistent: int
    task_qualities: list[float]


def comparable(attempts: Iterable[TaskAttempt]) -> Parts | None:
    """The parts that were measured for all of them. None if none was checked: a zero is 0 under any parts."""
    judged = [attempt for attempt in attempts if attempt.qualified and attempt.specified is not None]
    parts = Parts(all(one.implicit is not None for one in judged), all(one.design for one in judged))
    return parts if judged else None


def common_parts(each: Iterable[Parts | None]) -> Parts:
    measured = [parts for parts in each if parts is not None]
    if not measured:
        return S_ALONE
    return Parts(all(parts.implicit for parts in measured), all(parts.design for parts in measured))


def quality_of(attempt: TaskAttempt, parts: Parts) -> float | None:
    design = attempt.design.share if parts.design and attempt.design else None
    return quality(attempt.specified, attempt.implicit if parts.implicit else None, design)


def mean_over_tasks(groups: Iterable[Iterable[float | None]]) -> float | None:
    """Each task weighs the same, however often it was attempted."""
    measured = ([value for value in group if value is not None] for group in groups)
    means = [fmean(values) for values in measured if values]
    return fmean(means) if means else None


def figures_of(groups: list[list[TaskAttempt]], parts: Parts) -> Metrics:
    """`groups` holds the judged attempts at each task."""
    qualities = [[quality_of(attempt, parts) for attempt in group] for group in groups]
    task_qualities = [mean_over_tasks([group]) or 0.0 for group in qualities]
    low, high = interval_over_tasks(task_qualities)
    attempts = list(chain(*groups))
    designs = [attempt.design for attempt in attempts if attempt.design and parts.design]
    return Metrics(
        S=mean_over_tasks([one.specified for one in group] for group in groups) or 0.0,
        I=mean_over_tasks([one.implicit for one in group] for group in groups) if parts.implicit else None,
        D=mean_over_tasks([one.design.share for one in g if one.design] for g in groups) if parts.design else None,
        Q=fmean(task_qualities),
        low=low,
        high=high,
        R=reliability(qualities) or 0.0,
        perfect=sum(attempt.specified == 1 for attempt in attempts),
        strict=sum(bool(attempt.strict) for attempt in attempts),
        attempts=len(attempts),
        pairs=sum(design.pairs for design in designs),
        consistent=sum(design.consistent for design in designs),
        task_qualities=task_qualities,
    )


@dataclass
class ContestantAttempts:
    """One configuration's attempts. It outlives changes to other rows, so it remembers what it has worked out."""

    contestant: Contestant
    attempts: list[TaskAttempt]

    def __post_init__(self) -> None:
        self.parts_on = lru_cache(REMEMBERED)(lambda tasks: comparable(chain(*self.groups(tasks))))
        self.figures_on = lru_cache(REMEMBERED)(lambda tasks, parts: figures_of(self.groups(tasks), parts))
        self.by_task: dict[str, list[TaskAttempt]] = {}
        for attempt in self.attempts:
            self.by_task.setdefault(attempt.task, []).append(attempt)

    def groups(self, tasks: Iterable[str]) -> list[list[TaskAttempt]]:
        return [self.counted[task] for task in tasks]

    @cached_property
    def counted(self) -> dict[str, list[TaskAttempt]]:
        """By task, for the tasks on which no attempt is still to be judged."""
        groups = {task: [one for one in group if one.state != State.OLDER] for task, group in self.by_task.items()}
        return {task: group for task, group in groups.items() if {one.state for one in group} == {State.JUDGED}}

    @cached_property
    def states(self) -> Counter[State]:
        return Counter(attempt.state for attempt in self.attempts)

    @cached_property
    def current(self) -> list[TaskAttempt]:
        return [attempt for attempt in self.attempts if attempt.state != State.OLDER]

    @cached_property
    def evidence(self) -> dict[str, int]:
        return {name: sum(getattr(attempt, name) for attempt in self.current) for name in EVIDENCE}

    @cached_property
    def strict(self) -> int:
        return sum(bool(attempt.strict) for attempt in self.current if attempt.judged)

    @property
    def settled(self) -> int:
        return self.states[State.JUDGED]

    @property
    def awaited(self) -> int:
        """Attempts that are still to be judged."""
        return len(self.current) - self.settled

    @property
    def faults(self) -> int:
        return self.states[State.FAULT]


@dataclass(frozen=True)
class Comparison:
    """Some contestants on the same tasks, by the same parts. `figures` is by contestant id, best Q first."""

    tasks: list[str]
    parts: Parts
    figures: dict[int, Metrics]
    order_consistency: float | None

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Equals share a rank."""
        firsts: dict[float, int] = {}
        places = enumerate(self.figures.items(), 1)
        return {key: firsts.setdefault(round(figures.Q, 9), place) for place, (key, figures) in places}


def compare(rows: Collection[ContestantAttempts], tasks: Iterable[str], parts: Parts | None = None) -> Comparison:
    """Every row must have every task counted. By default, Q has the parts that all the rows have."""
    on = tuple(tasks)
    rows = rows if on else []
    parts = parts or common_parts(row.parts_on(on) for row in rows)
    figures = {row.contestant.pk: row.figures_on(on, parts) for row in rows}
    pairs = sum(one.pairs for one in figures.values())
    consistency = sum(one.consistent for one in figures.values()) / pairs if pairs else None
    return Comparison(list(on), parts, dict(sorted(figures.items(), key=lambda pair: -pair[1].Q)), consistency)


def compare_comparable(rows: Collection[ContestantAttempts], roster: Collection[str]) -> Comparison:
    """On the shared subset. Those who lack some of it are left out, as not yet comparable."""
    tasks = shared_subset((row.counted for row in rows), roster)
    return compare([row for row in rows if row.counted.keys() >= set(tasks)], tasks)
