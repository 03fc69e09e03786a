"""Where an upload's score falls on its board, whether or not it is listed there."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from submissions.models import Board, Entry

BAND_POINTS, BANDS = 2, 50


class Band(NamedTuple):
    """One column of the chart of all scores."""

    start: int
    height: int  # of 100
    is_own: bool


def band_of(value: float) -> int:
    return min(int(value // BAND_POINTS), BANDS - 1)


@dataclass(frozen=True)
class Placing:
    board: Board
    value: float
    ranked: bool
    counts: dict[float, int]

    @property
    def size(self) -> int:
        return sum(self.counts.values())

    @property
    def others(self) -> int:
        return self.size - self.ranked

    @property
    def rank(self) -> int:
        return 1 + sum(count for value, count in self.counts.items() if value > self.value)

    @property
    def percentile(self) -> int:
        below = sum(count for value, count in self.counts.items() if value < self.value)
        return 100 * below // max(self.others, 1)

    @property
    def bands(self) -> list[Band]:
        own = band_of(self.value)
        sizes = Counter({own: int(not self.ranked)})
        for value, count in self.counts.items():
            sizes[band_of(value)] += count
        tallest = max(1, *sizes.values())
        # The least height keeps a band of one in sight beside a band of thousands.
        return [Band(band * BAND_POINTS, max(8, 100 * size // tallest), band == own) for band, size in sizes.items()]


def placing_of(entry: Entry) -> Placing | None:
    """For many entries, prefetch `results__board`."""
    for result in entry.results.all():
        if entry.score_id and result.score_id == entry.score_id:
            return Placing(result.board, result.value, result.ranked, result.board.histogram())
    return None
