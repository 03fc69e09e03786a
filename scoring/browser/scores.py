"""Q and R. A missing measurement is None: pending, never zero."""

from collections.abc import Iterable, Sequence
from statistics import fmean, stdev


def quality(specified: float | None, implicit: float | None = None, design: float | None = None) -> float | None:
    """Q, from whichever of I and D are given."""
    if specified is None:
        return None
    if implicit is not None and design is not None:
        return specified * (0.6 + 0.2 * implicit + 0.2 * design)
    only = design if implicit is None else implicit
    return specified if only is None else specified * (0.75 + 0.25 * only)


def task_reliability(runs: Sequence[float | None]) -> float | None:
    """The mean Q of one task's runs, less one sample standard deviation."""
    values = [value for value in runs if value is not None]
    if not runs or len(values) < len(runs):
        return None
    return fmean(values) - (stdev(values) if len(values) > 1 else 0)


def reliability(tasks: Iterable[Sequence[float | None]]) -> float | None:
    """R, from the Q of each run of each task. It is pending while any task is, and never below total failure's 0."""
    each = [task_reliability(runs) for runs in tasks]
    values = [value for value in each if value is not None]
    return max(fmean(values), 0.0) if each and len(values) == len(each) else None
