"""A board's rows as its pages show them: sorted, filtered, and with a cell for each task."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from arena.models import Standing
from arena.standings import contestant_ratings
from leaderboard.boards.lookup import maximum_of, rules_of, tasks_of
from leaderboard.boards.standings import Compliance, Row
from leaderboard.boards.tally import TaskTally
from scoring.suite import Task
from submissions.models import Board
from submissions.templatetags.pelicat import figure

# The shares of the maximum at which a cell gets darker. Most scores are high, so the steps crowd there.
SHADES = [0.5, 0.7, 0.8, 0.9]


class Cell(NamedTuple):
    task: Task
    tally: TaskTally | None
    median: str
    best: str
    shade: int
    rule: str
    broken: bool


class Line(NamedTuple):
    row: Row
    cells: list[Cell]
    crowd: Standing | None
    judged_by_kin: bool


def rule_kept(row: Row, task: Task) -> tuple[str, bool]:
    """What was measured of the task's rule, in words, and whether a drawing broke it."""
    counts: Compliance | None = row.within_limit.get(task.id) or row.moving.get(task.id)
    if not counts:
        return "", False
    if not counts.checked:
        return "not checked", False
    verb = "move" if task.max_elements is None else f"within {task.max_elements}"
    return f"{counts.kept}/{counts.checked} {verb}", counts.kept < counts.checked


class Table:
    def __init__(self, board: Board) -> None:
        self.tasks, self.maximum, self.attempts = tasks_of(board), maximum_of(board), rules_of(board).attempts
        self.crowd = contestant_ratings(board.suite)
        self.judge_makers = {judge.partition("/")[0] for judge in board.setup["judges"]}

    def cell(self, row: Row, task: Task) -> Cell:
        if not (tally := row.tally.tasks.get(task.id)):
            return Cell(task, None, "–", "–", 0, "", False)
        shade = bisect_right(SHADES, tally.median / self.maximum)
        return Cell(task, tally, figure(tally.median), figure(tally.best), shade, *rule_kept(row, task))

    def line(self, row: Row) -> Line:
        cells = [self.cell(row, task) for task in self.tasks]
        return Line(row, cells, self.crowd_of(row), row.contestant.maker in self.judge_makers)

    def crowd_of(self, row: Row) -> Standing | None:
        standing = self.crowd.get(row.contestant.pk)
        return standing if standing and standing.games else None

    def orders(self) -> dict[str, tuple[str, Callable[[Row], Any]]]:
        """Each order's label and key. A row without the figure goes last."""

        def by_task(task: str) -> Callable[[Row], float]:
            return lambda row: -row.tally.tasks[task].median if task in row.tally.tasks else 1

        return {
            "rank": ("Rank", lambda row: 0),
            "name": ("Name", lambda row: (row.contestant.title or row.name).casefold()),
            **{f"task-{task.id}": (task.title, by_task(task.id)) for task in self.tasks if len(self.tasks) > 1},
            "invalid": ("Fewest invalid", lambda row: row.invalid_rate),
            "cost": ("Cheapest", lambda row: (row.cost is None, row.cost)),
            "crowd": ("Crowd", lambda row: -crowd.elo if (crowd := self.crowd_of(row)) else 0),
        }


def choose(rows: Sequence[Row], query: Mapping[str, Any], key: Callable[[Row], Any]) -> list[Row]:
    """The rows that match, in order. Partial ones stay below the ranked ones, whatever the order."""
    words, maker = query.get("q", "")[:200].casefold().split(), query.get("maker")
    rows = [row for row in rows if not maker or row.contestant.maker == maker]
    rows = [row for row in rows if all(word in f"{row.name} {row.contestant.title}".casefold() for word in words)]
    return sorted(rows, key=lambda row: (not row.place, key(row)))
