"""Who leads a comparison, and how surely, in words."""

from django.utils.text import get_text_list

from leaderboard.webapps.figures import Comparison, ContestantAttempts
from leaderboard.webapps.ranking import is_probably_ahead

MOST_NAMED = 3


def names(rows: list[ContestantAttempts]) -> str:
    labels = [row.contestant.label for row in rows]
    if len(labels) > MOST_NAMED:
        labels[MOST_NAMED - 1 :] = [f"{len(labels) - MOST_NAMED + 1:,} others"]
    return get_text_list([*labels], "and")


def who_leads(comparison: Comparison, rows: dict[int, ContestantAttempts]) -> str:
    if not comparison.figures:
        return ""
    best = next(iter(comparison.figures.values()))
    leaders = [rows[key] for key, rank in comparison.ranks.items() if rank == 1]
    rest = {key: figures for key, figures in comparison.figures.items() if comparison.ranks[key] > 1}
    if len(comparison.figures) == 1:
        return f"{names(leaders)} has a quality of {best.Q:.2f}, and no rival yet."
    opening = f"{names(leaders)} {'leads' if len(leaders) == 1 else 'share the lead'} with a quality of {best.Q:.2f}"
    if not rest:
        return f"{opening}."
    if best.low is None:
        return f"{opening}. One task is too few to say who is better."
    overlapping = [key for key, figures in rest.items() if (figures.high or 0) >= best.low]
    if not overlapping:
        return f"{opening}, clearly ahead of the rest."
    rivals = [rows[key] for key in overlapping if not is_probably_ahead(best.task_qualities, rest[key].task_qualities)]
    if not rivals:
        return f"{opening}, probably ahead of the rest."
    return f"{opening}. The lead is not certain: {names(rivals)} could also be first."
