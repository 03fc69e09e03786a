"""A board's rows as its pages show them: sorted, filtered, and with a cell for each task."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from arena.models import Standing
from arena.standings import contestant_standings
from leaderboard.boards.rules import tasks_of
from leaderboard.boards.standings import Compliance, Row
from leaderboard.boards.tally import TaskTally
from scoring.suite import Task
from submissions.makers import maker_of
from submissions.models import Board, Contestant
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


class TableRow(NamedTuple):
    row: Row
    cells: list[Cell]
    crowd: Standing | None
    shares_maker_with_judge: bool
    uneven: bool  # whether it has more attempts at some tasks than at others


def rule_kept(row: Row, task: Task) -> tuple[str, bool]:
    """What was measured of the task's rule, in words, and whether a drawing broke it."""
    counts: Compliance | None = row.within_limit.get(task.id) or row.moving.get(task.id)
    if not counts:
        return "", False
    if not counts.checked:
        return "not checked", False
    verb = "move" if task.max_elements is None else f"within {task.max_elements}"
    return f"{counts.kept}/{counts.checked} {verb}", counts.kept < counts.checked


class StandingsTable:
    def __init__(self, board: Board) -> None:
        self.tasks, self.maximum = tasks_of(board), board.maximum
        self.crowd = contestant_standings(board.suite).filter(games__gt=0)
        self.judge_makers = set(map(maker_of, board.setup["judges"])) - {""}

    def cell(self, row: Row, task: Task) -> Cell:
        if not (tally := row.tally.tasks.get(task.id)):
            return Cell(task, None, "–", "–", 0, "", False)
        shade = bisect_right(SHADES, tally.median / self.maximum)
        return Cell(task, tally, figure(tally.median), figure(tally.best), shade, *rule_kept(row, task))

    def lines(self, rows: Sequence[Row]) -> list[TableRow]:
        crowd = {one.contestant_id: one for one in self.crowd.filter(contestant__in=[row.contestant for row in rows])}
        return [self.line(row, crowd.get(row.contestant.pk)) for row in rows]

    def line(self, row: Row, crowd: Standing | None) -> TableRow:
        cells = [self.cell(row, task) for task in self.tasks]
        counts = {cell.tally.count if cell.tally else 0 for cell in cells}
        return TableRow(row, cells, crowd, row.contestant.maker in self.judge_makers, len(counts) > 1)

    @cached_property
    def elos(self) -> dict[int | None, float]:
        return dict(self.crowd.values_list("contestant", "elo"))

    def orders(self) -> dict[str, tuple[str, Callable[[Row], Any]]]:
        """Each order's label and key. A row without the figure goes last."""

        def by_task(task: str) -> Callable[[Row], float]:
            return lambda row: -row.tally.tasks[task].median if task in row.tally.tasks else 1

        return {
            "rank": ("Rank", lambda row: 0),
            "name": ("Name", lambda row: row.name.casefold()),
            "released": ("Newest", lambda row: newest_first(row.contestant)),
            **{f"task-{task.id}": (task.title, by_task(task.id)) for task in self.tasks if len(self.tasks) > 1},
            "invalid": ("Fewest invalid", lambda row: row.invalid_rate),
            "cost": ("Cheapest", lambda row: (row.cost is None, row.cost)),
            "crowd": ("Crowd", lambda row: -self.elos.get(row.contestant.pk, 0)),
        }


def newest_first(contestant: Contestant) -> int:
    return -contestant.released.toordinal() if contestant.released else 0


def makers_of(contestants: Iterable[Contestant]) -> list[tuple[str, str]]:
    return [(maker, maker) for maker in sorted({contestant.maker for contestant in contestants}) if maker]


def matches(contestant: Contestant, query: Mapping[str, Any]) -> bool:
    if query.get("maker") and contestant.maker != query["maker"]:
        return False
    names = f"{contestant.name} {contestant.title} {contestant.source}".casefold()
    return all(word in names for word in query.get("q", "")[:200].casefold().split())


def choose(rows: Sequence[Row], query: Mapping[str, Any], key: Callable[[Row], Any]) -> list[Row]:
    """The rows that match, in order. Unranked ones stay below the rest, whatever the order."""
    return sorted((row for row in rows if matches(row.contestant, query)), key=lambda row: (not row.place, key(row)))
