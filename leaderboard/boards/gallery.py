"""Choosing a page of the gallery, or of the hall of shame."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import OuterRef, QuerySet, Subquery

from leaderboard.boards.lookup import drawing_boards, is_filled, maximum_of
from leaderboard.boards.standings import attempts_by, board_rows, results_of
from leaderboard.paging import Cursor, by_value, by_value_in
from scoring import files
from submissions.models import Board, Contestant, Entry, Origin, Result

PAGE = 16
ANIMATION_BYTES = 300_000
SOURCES = {"uploads": [Origin.UPLOAD], "attempts": [Origin.RUN, Origin.IMPORT]}
ZEROS: list[str] = [outcome for outcome in Entry.Outcome.values if outcome != Entry.Outcome.VALID]


class Plate(NamedTuple):
    entry: Entry
    value: float | None
    maximum: int


class Page(NamedTuple):
    """`following` is the cursor of the next page. An order by score holds for one `board`."""

    plates: list[Plate]
    following: str | None = None
    board: Board | None = None


@dataclass(frozen=True)
class Choice:
    """An empty field matches everything. `boards` are those that hold a match, the most current first."""

    suite: str
    task: str
    source: str
    contestant: Contestant | None
    boards: list[Board]
    models: list[tuple[str, str]]  # the slug and name of each contestant that could be chosen

    def attempts_only(self) -> "Choice":
        return replace(self, boards=[board for board in self.boards if board.origin != Origin.UPLOAD])


def holds(board: Board, task: str, contestant: Contestant | None) -> bool:
    if board.origin == Origin.UPLOAD:
        return not contestant and (not task or task in board.setup["tasks"])
    rows = (row for row in board_rows(board) if not contestant or row.contestant.pk == contestant.pk)
    return any(not task or task in row.tally.tasks for row in rows)


def choose(suite: str = "", task: str = "", source: str = "", contestant: Contestant | None = None) -> Choice:
    filled = list(filter(is_filled, drawing_boards()))
    boards = [
        board
        for board in filled
        if suite in {"", board.suite}
        and (not source or board.origin in SOURCES[source])
        and holds(board, task, contestant)
    ]
    models = {row.contestant.slug: row.name for board in filled for row in board_rows(board)}
    return Choice(suite, task, source, contestant, boards, sorted(models.items(), key=itemgetter(1)))


def on_shelf(entries: QuerySet[Entry], suite: str, origin: str, outcome: str) -> QuerySet[Entry]:
    """The newest first."""
    entries = entries.filter(suite=suite, origin=origin)
    if connection.vendor == "postgresql":
        # Asked for the order of ids alone, it walks the primary key back through every newer shelf.
        return entries.filter(outcome__range=(outcome, outcome)).order_by("outcome", "-pk")
    return entries.filter(outcome=outcome).order_by("-pk")


def newest_ids(choice: Choice, outcomes: list[str], before: int | None, limit: int) -> list[int]:
    """Each suite, origin and outcome is a shelf with an index of its own, so a rare match costs no more than any."""
    shelves = {(board.suite, board.origin, outcome) for board, outcome in product(choice.boards, outcomes)}
    entries = Entry.objects.listed()
    if before is not None:
        entries = entries.filter(pk__lt=before)
    if choice.task:
        entries = entries.filter(task=choice.task)
    if Entry.Outcome.VALID in outcomes:
        entries = entries.exclude(render_hash="")
    if choice.contestant:
        theirs = entries.filter(contestant=choice.contestant).values_list("pk", "suite", "origin", "outcome")
        ids = [row[0] for row in theirs if row[1:] in shelves]
    else:
        ids = [pk for shelf in shelves for pk in on_shelf(entries, *shelf).values_list("pk", flat=True)[:limit]]
    return sorted(ids, reverse=True)[:limit]


def newest(choice: Choice, outcomes: list[str], after: str) -> Page:
    before = int(after) if after.isascii() and after.isdecimal() and len(after) <= 18 else None
    ids = newest_ids(choice, outcomes, before, PAGE + 1)
    # A result's value, since an entry's newest score may be a mock that no board holds.
    value = Subquery(Result.objects.filter(entry=OuterRef("pk")).order_by("-pk").values("value")[:1])
    found = Entry.objects.filter(pk__in=ids[:PAGE]).select_related("contestant").defer("call").annotate(value=value)
    maximums = {board.suite: maximum_of(board) for board in choice.boards}
    plates = [Plate(entry, entry.value, maximums[entry.suite]) for entry in found.order_by("-pk")]
    hold_still(plates)
    return Page(plates, str(ids[PAGE - 1]) if len(ids) > PAGE else None)


def by_score(choice: Choice, board_slug: str, after: str, *, best: bool, limit: int) -> Page:
    if not choice.boards:
        return Page([])
    board = next((board for board in choice.boards if board.slug == board_slug), choice.boards[0])
    if choice.contestant:
        drawn = (a for a in attempts_by(choice.contestant, board) if a.score and a.render_hash)
        rows = ((a.value, a.id, a.public_id) for a in drawn if choice.task in {"", a.task})
        found = by_value_in(rows, Cursor.parse(after), limit + 1, best=best)
    else:
        task: dict[str, Any] = {"entry__task": choice.task} if choice.task else {}
        results = board.results.filter(ranked=True, score__isnull=False, **task).exclude(entry__render_hash="")
        columns = results.values_list("value", "entry", "entry__public_id")
        found = by_value(columns, Cursor.parse(after), limit + 1, best=best)
    plates = plates_of(board, results_of(board, [public_id for *_, public_id in found[:limit]]))
    return Page(plates, str(Cursor(*found[limit - 1][:2])) if len(found) > limit else None, board)


def gallery_page(choice: Choice, sort: str = "newest", after: str = "", board_slug: str = "") -> Page:
    if sort == "newest":
        return newest(choice, [Entry.Outcome.VALID], after)
    return by_score(choice, board_slug, after, best=sort == "best", limit=PAGE)


def shame_page(choice: Choice, outcome: str = "", after: str = "") -> Page:
    return newest(choice.attempts_only(), [outcome] if outcome else ZEROS, after)


def lowest_scores(choice: Choice, limit: int) -> Page:
    """Uploads are left out: a visitor's drawing is not ours to shame."""
    return by_score(choice.attempts_only(), "", "", best=False, limit=limit)


def plates_of(board: Board, results: list[Result]) -> list[Plate]:
    plates = [Plate(result.entry, result.value, maximum_of(board)) for result in results]
    hold_still(plates)
    return plates


@lru_cache(maxsize=4096)
def size_of(content_hash: str) -> int:
    return default_storage.size(files.name_of(content_hash))


def hold_still(plates: list[Plate]) -> None:
    """Animations are heavy, so those past the page's allowance are shown still. Nothing is saved."""
    left = ANIMATION_BYTES
    for entry in (plate.entry for plate in plates if plate.entry.animation_hash):
        if (size := size_of(entry.animation_hash)) <= left:
            left -= size
        else:
            entry.animation_hash = ""
