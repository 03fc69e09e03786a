"""From attempts to S, I, D, Q and R. Plain values in, plain values out; None is pending."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from leaderboard.apps_track.attempts import Attempt, State
from scoring.browser.scores import quality, reliability

ByTask = Mapping[str, list[Attempt]]


class Parts(NamedTuple):
    """Which parts, besides S, go into Q."""

    implicit: bool
    design: bool

    @property
    def names(self) -> list[str]:
        return ["S", *["I"] * self.implicit, *["D"] * self.design]


@dataclass(frozen=True)
class Figures:
    S: float
    I: float | None  # noqa: E741
    D: float | None
    Q: float
    R: float
    strict: int
    attempts: int

    @property
    def upper(self) -> float:
        """As far above Q as R is below it."""
        return 2 * self.Q - self.R


def counted(attempts: Iterable[Attempt]) -> dict[str, list[Attempt]]:
    """One contestant's attempts by task, for the tasks on which none of them is still to be judged."""
    by_task: dict[str, list[Attempt]] = {}
    for attempt in attempts:
        if attempt.state != State.OLDER:
            by_task.setdefault(attempt.task, []).append(attempt)
    return {task: group for task, group in by_task.items() if all(one.state == State.JUDGED for one in group)}


def comparable(attempts: Iterable[Attempt]) -> Parts:
    """The parts that were measured for all of them. One that is not qualified has Q = 0 under any."""
    judged = [attempt for attempt in attempts if attempt.qualified and attempt.specified is not None]
    return Parts(
        implicit=bool(judged) and all(attempt.implicit is not None for attempt in judged),
        design=bool(judged) and all(attempt.design for attempt in judged),
    )


def quality_of(attempt: Attempt, parts: Parts) -> float | None:
    design = attempt.design.share if parts.design and attempt.design else None
    return quality(attempt.specified, attempt.implicit if parts.implicit else None, design)


def mean_over_tasks(groups: Iterable[Iterable[float | None]]) -> float | None:
    """Each task weighs the same, however often it was attempted."""
    measured = ([value for value in group if value is not None] for group in groups)
    means = [fmean(values) for values in measured if values]
    return fmean(means) if means else None


def figures_of(groups: list[list[Attempt]], parts: Parts) -> Figures:
    """`groups` holds the judged attempts at each task."""
    qualities = [[quality_of(attempt, parts) for attempt in group] for group in groups]
    return Figures(
        S=mean_over_tasks([one.specified for one in group] for group in groups) or 0.0,
        I=mean_over_tasks([one.implicit for one in group] for group in groups) if parts.implicit else None,
        D=mean_over_tasks([one.design.share for one in g if one.design] for g in groups) if parts.design else None,
        Q=mean_over_tasks(qualities) or 0.0,
        R=reliability(qualities) or 0.0,
        strict=sum(bool(attempt.strict) for group in groups for attempt in group),
        attempts=sum(map(len, groups)),
    )


@dataclass(frozen=True)
class Comparison:
    """Some contestants on the same tasks, by the same parts. `figures` is by contestant id, best R first."""

    tasks: list[str]
    parts: Parts
    figures: dict[int, Figures]
    order_consistency: float | None

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Equals share a rank."""
        firsts: dict[float, int] = {}
        places = enumerate(self.figures.items(), 1)
        return {key: firsts.setdefault(round(figures.R, 9), place) for place, (key, figures) in places}


def compare(contestants: Mapping[int, ByTask], tasks: Collection[str]) -> Comparison:
    """Everyone given must have every task given."""
    groups = {key: [by_task[task] for task in tasks] for key, by_task in contestants.items() if tasks}
    attempts = [attempt for theirs in groups.values() for group in theirs for attempt in group]
    parts = comparable(attempts)
    figures = {key: figures_of(theirs, parts) for key, theirs in groups.items()}
    designs = [attempt.design for attempt in attempts if attempt.design and parts.design]
    pairs = sum(design.pairs for design in designs)
    consistency = sum(design.consistent for design in designs) / pairs if pairs else None
    return Comparison(list(tasks), parts, dict(sorted(figures.items(), key=lambda pair: -pair[1].R)), consistency)
