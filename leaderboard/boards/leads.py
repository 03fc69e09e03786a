"""Who is ahead, and how surely, in words."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from django.utils.text import get_text_list

from leaderboard.boards.standings import Row
from leaderboard.boards.tally import Estimate
from submissions.templatetags.pelicat import figure

NAMED = 2


class Lead(NamedTuple):
    """It is `clear` when the two intervals do not meet, as for ranks, and `probable` when its own leaves out 0."""

    ahead: Row
    behind: Row
    points: float
    low: float
    high: float
    sureness: Literal["clear", "probable", "open"]

    def __str__(self) -> str:
        ahead, behind = self.ahead.contestant.sourced_label, self.behind.contestant.sourced_label
        if self.sureness == "open":
            return f"{ahead} and {behind} are too close to call."
        return f"{ahead} is {'clearly' if self.sureness == 'clear' else 'probably'} ahead of {behind}."


def reach(score: Estimate) -> tuple[float, float]:
    """How far its interval goes below it, and above it."""
    return score.value - (score.low or 0), (100 if score.high is None else score.high) - score.value


def lead_between(one: tuple[Row, Estimate], other: tuple[Row, Estimate]) -> Lead:
    (ahead, first), (behind, second) = sorted([one, other], key=lambda scored: -scored[1].value)
    (first_down, first_up), (second_down, second_up) = reach(first), reach(second)
    points = first.value - second.value
    # Independent errors add as squares. Taking each side apart keeps the lopsidedness that zeros give an interval.
    low, high = points - math.hypot(first_down, second_up), points + math.hypot(first_up, second_down)
    if points > first_down + second_up:
        return Lead(ahead, behind, points, low, high, "clear")
    return Lead(ahead, behind, points, low, high, "probable" if low > 0 else "open")


def some_names(rows: Sequence[Row]) -> str:
    names = [row.contestant.sourced_label for row in rows]
    if len(names) > NAMED + 1:
        names[NAMED:] = [f"{len(names) - NAMED:,} others"]
    return get_text_list([*names], "and")


def who_leads(rows: Sequence[Row]) -> str:
    """A sentence or two about a board's rows."""
    ranked = [row for row in rows if row.place]
    leaders = [row for row in ranked if row.place and row.place.rank == 1]
    if not leaders or not (score := leaders[0].score):
        return "No model has attempted every assignment yet."
    names, points = some_names(leaders), f"{figure(score.value)} out of 100"
    if len(ranked) == 1:
        return f"{names} scores {points}, and has no rival yet."
    opening = f"{names} {'leads' if len(leaders) == 1 else 'share the lead'} with {points}"
    rivals = [row for row in ranked[len(leaders) :] if row.place and row.place.best == 1]
    if rivals:
        others = some_names(rivals) if len(rivals) <= NAMED else f"{len(rivals):,} other models"
        return f"{opening}. The lead is not certain: {others} could also be first."
    return f"{opening}, clearly ahead of the rest." if len(ranked) > len(leaders) else f"{opening}."
