"""A board's rows as plain data, for JSON and CSV."""

from collections.abc import Iterable, Iterator
from typing import Any

from leaderboard.boards.rules import tasks_of
from leaderboard.boards.standings import Row, board_rows
from leaderboard.boards.tally import contestant_row
from leaderboard.boards.upload_rows import UploadRow, upload_rows
from scoring.judges.mock import LABEL
from submissions.models import Board, Origin

SHARED = ["rank", "contestant", "model", "score", "low", "high"]
UPLOAD_COLUMNS = [*SHARED, "self_reported", "author", "machine_score", "vision_score", "entry"]
CONTESTANT_COLUMNS = [
    *SHARED,
    *["rank_best", "rank_worst", "complete", "attempts", "refused", "cut_off", "invalid", "cost"],
    *["pelican_gap", "pelican_gap_low", "pelican_gap_high", "title", "contestant_slug", "entry"],
    *["source", "released"],
]
TASK_COLUMNS = ["median", "best", "count"]


def describe_row(row: Row) -> dict[str, Any]:
    return {
        **contestant_row((row.contestant.slug, row.contestant.name, row.contestant.model), row.tally, row.place),
        **{outcome: row.zeros.get(outcome, 0) for outcome in ("refused", "cut_off", "invalid")},
        "cost": row.cost,
        "title": row.contestant.title,
        "source": row.contestant.source,
        "released": row.contestant.released,
        "entry": row.best_drawing,
        "self_reported": False,
    }


def describe_upload(row: UploadRow) -> dict[str, Any]:
    return {
        "rank": row.rank,
        "contestant": row.name,
        "model": None,
        "score": row.score,
        "low": None,
        "high": None,
        "self_reported": True,
        "author": row.author,
        "machine_score": row.machine,
        "vision_score": row.vision,
        "entry": row.public_id,
    }


def flatten(
    rows: Iterable[dict[str, Any]], columns: list[str], tasks: Iterable[str] = (), *, mock: bool
) -> tuple[list[str], Iterator[list[Any]]]:
    """The header and every row. Mock scores are labelled on each row, since a spreadsheet has nowhere else."""
    label = {"demo": LABEL} if mock else {}
    parts = [(task, part) for task in tasks for part in TASK_COLUMNS]
    lines = (
        [*map(row.get, columns), *(row["tasks"].get(task, {}).get(part) for task, part in parts), *label.values()]
        for row in rows
    )
    return [*columns, *(f"{task}_{part}" for task, part in parts), *label], lines


def as_table(board: Board) -> tuple[list[str], Iterator[list[Any]]]:
    if board.origin == Origin.UPLOAD:
        return flatten(map(describe_upload, upload_rows(board)), UPLOAD_COLUMNS, mock=board.mock)
    tasks = [task.id for task in tasks_of(board)]
    return flatten(map(describe_row, board_rows(board)), CONTESTANT_COLUMNS, tasks, mock=board.mock)
