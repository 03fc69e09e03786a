"""The figures on a judge's report card, from plain arrays. Marks are out of 100, and NaN where a judge gave none."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bradley_terry import Z95, Floats, Ints
from leaderboard.boards.intervals import student
from scoring.ranks import ranks

# Evidence is thin below these.
ENOUGH_VOTES = 100
ENOUGH_DRAWINGS = 30
ENOUGH_OWN_DRAWINGS = 12
ENOUGH_MODELS = 8
# A lean is called one only when its whole interval is beyond this.
NEGLIGIBLE_LEAN = 1.0
FEWEST_DISPUTE_VOTES = 3
# Judges give whole marks, so a few equal gaps do not prove that there is no scatter. One gap this large is assumed.
ASSUMED_GAP = 5


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    sample: int
    thin: bool


class Picks(NamedTuple):
    """The votes that picked a side, as positions in the list of drawings."""

    winner: Ints
    loser: Ints


def row_means(marks: Floats) -> Floats:
    counts = (~np.isnan(marks)).sum(axis=1)
    return np.where(counts, np.nansum(marks, axis=1) / np.maximum(counts, 1), np.nan)


def agreement(marks: Floats, picks: Picks) -> Figure | None:
    """How often the drawing that the crowd picked has the higher mark, in per cent."""
    gap = marks[picks.winner] - marks[picks.loser]
    decided = np.abs(gap) > 1e-9
    if not (votes := int(decided.sum())):
        return None
    drawings = len(np.unique([picks.winner[decided], picks.loser[decided]]))
    # Wilson's interval. Votes on the same drawings are not independent, so the smaller count is the sample.
    share = float((gap[decided] > 0).mean())
    pull = Z95**2 / min(votes, drawings)
    middle = share + pull / 2
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (100 * (middle + sign * margin) / (1 + pull) for sign in (-1, 1))
    return Figure(100 * share, low, high, votes, votes < ENOUGH_VOTES or drawings < ENOUGH_DRAWINGS)


def correlation(first: Floats, second: Floats, enough: int = ENOUGH_DRAWINGS) -> Figure | None:
    """Spearman's, with Fisher's interval."""
    both = ~np.isnan(first + second)
    count = int(both.sum())
    if count < 4 or not np.ptp(first[both]) or not np.ptp(second[both]):
        return None
    value = float(np.corrcoef(ranks(first[both]), ranks(second[both]))[0, 1])
    # Fisher's interval shrinks to nothing as the value nears 1, which a small sample reaches by luck. So each end
    # starts from a value that is off by half of the least change: one swap of neighbouring ranks.
    levels = min(len(np.unique(first[both])), len(np.unique(second[both])))
    half_step = 6 / (count * (levels**2 - 1))
    margin = Z95 * math.sqrt((1 + value**2 / 2) / (count - 3))

    def end(sign: int) -> float:
        start = value + sign * half_step
        return sign if abs(start) >= 1 else math.tanh(math.atanh(start) + sign * margin)

    # Rounded outwards, to the two places that are shown.
    low, high = math.floor(100 * end(-1)) / 100, math.ceil(100 * end(1)) / 100
    return Figure(value, low, high, count, count < enough)


def severity(marks: Floats, others: Floats) -> Figure | None:
    """How far below the others it marks the same drawings."""
    gaps = (others - marks)[~np.isnan(others - marks)]
    if len(gaps) < 2:
        return None
    value = float(gaps.mean())
    freedom = len(gaps) - 1
    scatter = (float(((gaps - value) ** 2).sum()) + ASSUMED_GAP**2) / freedom
    margin = student(freedom) * math.sqrt(scatter / len(gaps))
    return Figure(value, value - margin, value + margin, len(gaps), len(gaps) < ENOUGH_DRAWINGS)


def lean(marks: Floats, reference: Floats, contestant: Ints, own: NDArray[np.bool_]) -> Figure | None:
    """What its maker's models get beyond what the reference predicts.

    Contestants are the sample, not drawings: a judge may like one model's style, whoever made it.
    """
    known = ~np.isnan(marks + reference)
    _, model, counts = np.unique(contestant[known], return_inverse=True, return_counts=True)
    given, expected, ours = (np.bincount(model, column[known]) / counts for column in (marks, reference, own))
    design = np.column_stack([ours, expected, np.ones(len(counts))])
    freedom = len(counts) - 3
    if freedom < 1 or np.linalg.matrix_rank(design) < 3:
        return None
    spread = np.linalg.inv(design.T @ design)
    slopes = spread @ design.T @ given
    squares = float(((given - design @ slopes) ** 2).sum()) + ASSUMED_GAP**2 / counts.mean()
    value = float(slopes[0])
    margin = student(freedom) * math.sqrt(squares / freedom * spread[0, 0])
    count = own[known].sum()
    thin = count < ENOUGH_OWN_DRAWINGS or len(counts) < ENOUGH_MODELS
    return Figure(value, value - margin, value + margin, int(count), bool(thin))


def disputes(scores: Floats, picks: Picks, count: int) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The drawings that won more of their pairings than their scores said they would, and those that won fewer."""
    size = len(scores)
    # 1 where the lower score won, and a half where the scores were equal.
    upset = (1 - np.sign(scores[picks.winner] - scores[picks.loser])) / 2
    won, lost = (np.bincount(side, minlength=size) for side in picks)
    surplus = np.bincount(picks.winner, upset, size) - np.bincount(picks.loser, upset, size)
    # The added votes keep a lucky three out of three from leading.
    sharpness = np.where(won + lost >= FEWEST_DISPUTE_VOTES, surplus / (won + lost + 10), 0)

    def sharpest(values: Floats) -> list[dict[str, Any]]:
        return [
            {"drawing": i, "won": int(won[i]), "votes": int(won[i] + lost[i]), "expected": float(won[i] - surplus[i])}
            for i in np.argsort(-values, kind="stable")[:count].tolist()
            if values[i] > 0
        ]

    return sharpest(sharpness), sharpest(-sharpness)
