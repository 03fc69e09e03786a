"""The rows of a board of contestants. After a change, only the contestants whose results changed are read again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple, TypeVar, cast

from django.db.models import QuerySet

from leaderboard.boards import tally
from leaderboard.boards.cache import standings_of
from leaderboard.boards.rules import full_tasks, rules_of
from leaderboard.boards.tally import BoardRules, Count, Estimate, RankRange, Tally
from scoring.suite import Task
from submissions.models import Board, Contestant, Entry, Origin, Result

T = TypeVar("T")


class Attempt(NamedTuple):
    """A result's value and score, then fields of its entry."""

    value: float
    score: int | None
    contestant: int
    id: int
    public_id: str
    task: str
    outcome: str
    cost: float | None
    render_hash: str
    elements: int | None
    moves: bool | None


@dataclass(frozen=True)
class Compliance:
    """How many drawings kept a measured rule, of those that were checked."""

    kept: int
    checked: int


@dataclass(frozen=True)
class Summary:
    """`zeros` counts attempts by outcome, `cost` is the mean USD for one, and the drawings are public ids."""

    count: Count
    zeros: dict[str, int]
    cost: float | None
    best_drawing: str | None
    best_by_task: dict[str, str]
    within_limit: dict[str, Compliance]
    moving: dict[str, Compliance]


@dataclass(frozen=True)
class Row(Summary):
    """A contestant has a score and a place once it has attempted every task."""

    contestant: Contestant
    tally: Tally
    place: RankRange | None

    @property
    def name(self) -> str:
        return self.contestant.label

    @property
    def score(self) -> Estimate | None:
        return self.tally.score

    @property
    def invalid_rate(self) -> float:
        """The percentage of attempts that scored 0 for being refused, cut off or invalid."""
        return 100 * sum(self.zeros.values()) / self.tally.attempts


class BoardSize(NamedTuple):
    """How many a board ranks, and how many complete contestants their attempts would make."""

    ranked: int
    complete: float


class Standings(NamedTuple):
    summaries: dict[int, Summary]  # by contestant id
    rows: tuple[Row, ...]
    size: BoardSize
    derived: dict[Any, Any]


def count_kept(checks: Iterable[bool | None]) -> Compliance:
    counts = Counter(checks)
    return Compliance(counts[True], counts[True] + counts[False])


def summarize(attempts: list[Attempt], tasks: list[Task], rules: BoardRules) -> Summary:
    attempts = sorted(attempts, key=lambda attempt: (-attempt.value, attempt.id))
    by_task = {task.id: [attempt for attempt in attempts if attempt.task == task.id] for task in tasks}
    drawn = [attempt for attempt in attempts if attempt.score and attempt.render_hash]
    costs = [attempt.cost for attempt in attempts if attempt.cost is not None]
    return Summary(
        count=tally.count({task: [a.value for a in group] for task, group in by_task.items()}, rules),
        zeros=dict(Counter("invalid" if a.outcome == "valid" else a.outcome for a in attempts if not a.score)),
        cost=fmean(costs) if costs else None,
        best_drawing=drawn[0].public_id if drawn else None,
        best_by_task={attempt.task: attempt.public_id for attempt in reversed(drawn)},
        within_limit={
            task.id: count_kept((a.elements or 0) <= task.max_elements for a in drawn if a.task == task.id)
            for task in tasks
            if task.max_elements is not None
        },
        moving={task.id: count_kept(a.moves for a in drawn if a.task == task.id) for task in tasks if task.animated},
    )


def attempts_among(board: Board, results: QuerySet[Result]) -> list[Attempt]:
    """Those that count on the board."""
    # Given the board, SQLite walks all of it for each contestant, and a comparison misses the 50 ms target.
    columns = [*Attempt._fields[:2], *(f"entry__{name}" for name in Attempt._fields[2:])]
    rows = results.values_list("board", "ranked", *columns)
    attempts = (Attempt(*row) for board_id, ranked, *row in rows if ranked and board_id == board.pk)
    return [attempt for attempt in attempts if attempt.contestant and attempt.task in board.setup["tasks"]]


def attempts_by(contestant: Contestant, board: Board) -> list[Attempt]:
    return [] if board.withheld else attempts_among(board, Result.objects.filter(entry__contestant=contestant))


def summaries_of(board: Board, results: QuerySet[Result]) -> dict[int, Summary]:
    by_contestant = defaultdict(list)
    for attempt in attempts_among(board, results):
        by_contestant[attempt.contestant].append(attempt)
    tasks, rules = full_tasks(board), rules_of(board)
    return {contestant: summarize(attempts, tasks, rules) for contestant, attempts in by_contestant.items()}


def rank(board: Board, summaries: dict[int, Summary]) -> tuple[Row, ...]:
    tallies = tally.tallies({key: summary.count for key, summary in summaries.items()}, rules_of(board))
    places, contestants = tally.places(tallies), Contestant.objects.in_bulk(summaries)
    rows = [
        Row(**vars(summary), contestant=contestants[key], tally=tallies[key], place=places.get(key))
        for key, summary in summaries.items()
    ]
    return tuple(sorted(rows, key=lambda row: (-row.score.value if row.score else 1, row.contestant.name)))


def measure(rows: tuple[Row, ...], rules: BoardRules) -> BoardSize:
    ranked = [row for row in rows if row.place]
    attempts = sum(min(task.count, rules.attempts) for row in ranked for task in row.tally.tasks.values())
    return BoardSize(len(ranked), attempts / (rules.attempts * len(rules.tasks)))


def standings(board: Board) -> Standings:
    def count(old: Standings | None, revision: int) -> Standings:
        if old:
            changed = set(board.results.filter(revision__gt=revision).values_list("entry__contestant", flat=True))
            summaries = {key: summary for key, summary in old.summaries.items() if key not in changed}
            summaries |= summaries_of(board, Result.objects.filter(entry__contestant__in=changed))
        else:
            summaries = summaries_of(board, board.results.all())
        rows = rank(board, summaries)
        return Standings(summaries, rows, measure(rows, rules_of(board)), {})

    return standings_of(board, board.setup, count)


def board_rows(board: Board) -> tuple[Row, ...]:
    """A row for each contestant, in rank order, with the unranked ones last. An uploads board has none."""
    if board.origin == Origin.UPLOAD:
        return ()
    rows = standings(board).rows
    if board.withheld:
        return tuple(replace(row, best_drawing=None, best_by_task={}, within_limit={}, moving={}) for row in rows)
    return rows


def derived(board: Board, make: Callable[[Sequence[Row]], T]) -> T:
    """`make(rows)`, kept for as long as the rows are. For what is too slow to make in each request at 300 models."""
    kept, key = standings(board).derived, (make, board.withheld)
    if key not in kept:
        kept[key] = make(board_rows(board))
    return cast(T, kept[key])


def size_of(board: Board) -> BoardSize:
    if board.origin != Origin.UPLOAD:
        return standings(board).size
    pictures = sum(board.histogram().values())
    return BoardSize(pictures, pictures)


def results_of(board: Board, public_ids: Iterable[str | None]) -> list[Result]:
    """These entries' results with their entries, in the order given."""
    wanted = [] if board.withheld else [public_id for public_id in public_ids if public_id]
    # Given the board, SQLite walks all of it, and a page of drawings misses the 1.5 times target.
    results = Result.objects.filter(entry__in=Entry.objects.filter(public_id__in=wanted))
    found = {}
    for result in results.select_related("entry__contestant").defer("entry__call"):
        if result.ranked and result.board_id == board.pk:
            result.board = board
            found[result.entry.public_id] = result
    return [found[public_id] for public_id in wanted if public_id in found]


def best_drawings(board: Board, limit: int) -> list[Result]:
    """The top uploads, or the best drawing of each leading contestant."""
    if board.origin == Origin.UPLOAD:
        top = board.results.filter(ranked=True).order_by("-value", "entry")
        return results_of(board, top.values_list("entry__public_id", flat=True)[:limit])
    return results_of(board, [row.best_drawing for row in board_rows(board) if row.best_drawing][:limit])
