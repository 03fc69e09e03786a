"""Axes that fit their data, with round ticks."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from itertools import chain, count
from statistics import median
from typing import NamedTuple

from leaderboard.boards.calls import usd
from leaderboard.boards.tally import Estimate

# The share of an axis that stays empty at each end, and that a column for what is free takes.
PADDING, FREE = 0.04, 0.12


class ChartAxis(NamedTuple):
    """`share` takes a value to its place on the axis, from 0 to 1. Each tick has such a place, and a label."""

    share: Callable[[float], float]
    ticks: list[tuple[float, str]]


def between(low: float, high: float, start: float = PADDING) -> Callable[[float], float]:
    return lambda value: start + (1 - PADDING - start) * (value - low) / (high - low)


def score_axis(scores: Sequence[Estimate]) -> ChartAxis:
    """It has room for a typical interval at each end, so that noise does not look like a large difference."""
    room = max(2, median((score.high or 0) - (score.low or 0) for score in scores) / 2)
    values = [score.value for score in scores]
    least, most = max(min(values) - room, 0), min(max(values) + room, 100)
    step = next(step for step in (1, 2, 5, 10, 20) if most - least <= 6 * step)
    low, high = step * math.floor(least / step), step * math.ceil(most / step)
    share = between(low, high)
    return ChartAxis(share, [(share(tick), str(tick)) for tick in range(low, high + 1, step)])


def cost_axis(costs: Sequence[float], most_ticks: int) -> ChartAxis:
    """Logarithmic, with a column of its own for what is free."""
    powers = [math.log10(cost) for cost in costs if cost]
    if not powers:
        return ChartAxis(lambda cost: 0.5, [(0.5, "Free")])
    # At least a factor of six, which always holds two ticks.
    room = max(0.1, (0.8 - (max(powers) - min(powers))) / 2)
    low, high = min(powers) - room, max(powers) + room
    has_free = len(powers) < len(costs)
    logarithmic = between(low, high, PADDING + FREE * has_free)

    def share(cost: float) -> float:
        return logarithmic(math.log10(cost)) if cost else PADDING

    for factors in (1, 2, 5), (1, 3), (1,):
        round_costs = [factor * 10.0**power for power in range(math.floor(low), math.ceil(high)) for factor in factors]
        ticks = [(share(cost), usd(cost)) for cost in round_costs if low <= math.log10(cost) <= high]
        if len(ticks) <= most_ticks - has_free:
            break
    thinned = ticks[:: math.ceil(len(ticks) / (most_ticks - has_free)) or 1]
    return ChartAxis(share, [(PADDING, "Free")] * has_free + thinned)


def date_axis(days: Sequence[float], most_ticks: int) -> ChartAxis:
    """For dates' ordinals. Ticks fall on the first of a month."""
    room = max(10, (70 - (max(days) - min(days))) // 2)
    low, high = int(max(min(days) - room, 1)), int(min(max(days) + room, date.max.toordinal()))
    first, last = (12 * day.year + day.month - 1 for day in map(date.fromordinal, (low, high)))
    steps = chain([1, 2, 3, 6], count(12, 12))
    step = next(step for step in steps if last // step - first // step <= most_ticks)
    ticks = [date(month // 12, month % 12 + 1, 1) for month in range((first // step + 1) * step, last + 1, step)]
    share = between(low, high)
    return ChartAxis(share, [(share(day.toordinal()), f"{day:%Y}" if step >= 12 else f"{day:%b %Y}") for day in ticks])
