"""Two to four models of one board side by side, overall or at one task."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations

from leaderboard.boards import sharing
from leaderboard.boards.intervals import Uncertainty, uncertainties
from leaderboard.boards.leads import Lead, lead_between
from leaderboard.boards.rules import rules_of, tasks_of
from leaderboard.boards.standings import Row, attempts_by, board_rows, derived, results_of
from leaderboard.boards.tally import Estimate, on_task
from submissions.models import Board, Result
from submissions.share.cards import Card

MOST_MODELS = 4
MOST_ATTEMPTS = 6


def uncertainty_of(rows: Sequence[Row]) -> dict[int, Uncertainty]:
    return uncertainties({row.contestant.pk: row.count.samples for row in rows})


class SideBySide:
    """Unknown models and tasks are left out."""

    def __init__(self, board: Board, slugs: Iterable[str], task_id: str) -> None:
        self.board = board
        self.everyone = {row.contestant.slug: row for row in board_rows(board)}
        asked = [self.everyone[slug] for slug in dict.fromkeys(slugs) if slug in self.everyone]
        self.rows, self.too_many = asked[:MOST_MODELS], len(asked) > MOST_MODELS
        self.task = next((task for task in tasks_of(board) if task.id == task_id), None)

    @property
    def slugs(self) -> list[str]:
        return [row.contestant.slug for row in self.rows]

    @property
    def title(self) -> str:
        names = " vs ".join(row.name for row in self.rows) if len(self.rows) > 1 else "Side by side"
        return f"{names}: {self.task.title}" if self.task else names

    @cached_property
    def scores(self) -> list[Estimate | None]:
        """Each row's, out of 100."""
        if not self.task:
            return [row.score for row in self.rows]
        known, rules = derived(self.board, uncertainty_of), rules_of(self.board)
        return [on_task(row.count, known[row.contestant.pk], self.task.id, rules) for row in self.rows]

    @cached_property
    def leads(self) -> list[Lead]:
        """Every pair, the best two first."""
        scored = [(row, score) for row, score in zip(self.rows, self.scores, strict=True) if score]
        scored.sort(key=lambda pair: -pair[1].value)
        return [lead_between(*pair) for pair in combinations(scored, 2)]

    @property
    def summary(self) -> str:
        return " ".join([*map(str, self.leads[:1]), f"{self.board.name}."])

    def drawings(self, task_id: str) -> list[list[str]]:
        """Each row's public ids: its best drawing, or at the chosen task several attempts, from the best down."""
        if not self.task:
            return [[row.best_by_task[task_id]] if task_id in row.best_by_task else [] for row in self.rows]
        columns = []
        for row in self.rows:
            attempts = [attempt for attempt in attempts_by(row.contestant, self.board) if attempt.task == task_id]
            attempts.sort(key=lambda attempt: (-attempt.value, attempt.id))
            columns.append([attempt.public_id for attempt in attempts[:MOST_ATTEMPTS]])
        return columns

    def results(self) -> dict[str, list[list[Result]]]:
        """By task, a column for each row."""
        tasks = [self.task] if self.task else tasks_of(self.board)
        wanted = {task.id: self.drawings(task.id) for task in tasks}
        public_ids = [public_id for columns in wanted.values() for column in columns for public_id in column]
        found = {result.entry.public_id: result for result in results_of(self.board, public_ids)}
        return {
            task: [[found[public_id] for public_id in column if public_id in found] for column in columns]
            for task, columns in wanted.items()
        }

    def card(self) -> Card:
        # Pictures compare only at one task, so without a chosen one it is the first that all of them drew.
        shared = [task for task in tasks_of(self.board) if all(task.id in row.best_by_task for row in self.rows)]
        task = self.task or next(iter(shared), None)
        drawings = [row.best_by_task.get(task.id) if task else row.best_drawing for row in self.rows]
        pictures = sharing.render_hashes(self.board, drawings)
        items = [
            sharing.score_item(row.name, score, sharing.standing(row, self.board), pictures.get(drawing, ""))
            for row, score, drawing in zip(self.rows, self.scores, drawings, strict=True)
        ]
        title = str(self.leads[0]).removesuffix(".") if len(self.leads) == 1 else "Side by side"
        board = f"{self.board.name}. Scores at “{self.task.title}” only." if self.task else self.board.name
        return Card(title, board, items)
