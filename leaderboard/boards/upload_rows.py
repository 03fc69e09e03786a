"""The rows of a board of uploads: one for each distinct picture."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from leaderboard.boards.tally import ranks
from leaderboard.paging import Cursor, by_value
from submissions.models import Board, Entry

BATCH = 1000
COLUMNS = [
    *["value", "score__detail__machine", "score__detail__vision"],
    *["entry", "entry__public_id", "entry__claimed_model", "entry__author", "entry__created_at"],
]


class UploadRow(NamedTuple):
    """Both names are self-reported."""

    rank: int
    score: float
    machine: int
    vision: float
    entry_id: int
    public_id: str
    claimed_model: str
    author: str
    created_at: datetime

    @property
    def name(self) -> str:
        return self.claimed_model or Entry.UNNAMED


def upload_page(board: Board, after: Cursor | None, limit: int) -> tuple[list[UploadRow], Cursor | None]:
    """A page of rows, and the cursor of the next page if there is one."""
    found = by_value(board.results.filter(ranked=True).values_list(*COLUMNS), after, limit + 1)
    # An upload that was scored a moment ago may have a value that the histogram has not seen.
    rank_of = ranks({row[0]: 0 for row in found} | board.histogram())
    rows = [UploadRow(rank_of[row[0]], *row) for row in found[:limit]]
    return rows, Cursor(rows[-1].score, rows[-1].entry_id) if len(found) > limit else None


def upload_rows(board: Board) -> Iterator[UploadRow]:
    """Every row, in flat memory."""
    rows, after = upload_page(board, None, BATCH)
    yield from rows
    while after:
        rows, after = upload_page(board, after, BATCH)
        yield from rows
