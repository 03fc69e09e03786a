"""Choosing a page of the gallery, or of the hall of shame."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from django.core.files.storage import default_storage
from django.db.models import OuterRef, QuerySet, Subquery

from leaderboard.boards import drawing_boards, is_filled, maximum_of
from leaderboard.paging import Cursor, by_value
from leaderboard.standings import board_rows, results_of
from scoring import files
from scoring.suite import suites
from submissions.models import Board, Contestant, Entry, Origin, Result

PAGE = 16
ANIMATION_BYTES = 300_000
SOURCES = {"uploads": [Origin.UPLOAD], "attempts": [Origin.RUN, Origin.IMPORT]}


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
    """An empty field matches everything."""

    suite: str = ""
    task: str = ""
    source: str = ""
    contestant: Contestant | None = None
    demo: bool = False

    @property
    def suites(self) -> list[str]:
        chosen = [suite for suite in suites().values() if self.suite in {"", suite.id}]
        chosen = [suite for suite in chosen if self.source != "uploads" or suite.method == "pelican"]
        return [suite.id for suite in chosen if not self.task or any(task.id == self.task for task in suite.tasks)]

    def entries(self) -> QuerySet[Entry]:
        entries = Entry.objects.listed().filter(suite__in=self.suites, demo=self.demo)
        if self.task:
            entries = entries.filter(task=self.task)
        if self.source:
            entries = entries.filter(origin__in=SOURCES[self.source])
        return entries.filter(contestant=self.contestant) if self.contestant else entries

    def boards(self) -> list[Board]:
        """The boards that could hold a match, the most current first."""
        return [
            board
            for board in drawing_boards()
            if board.suite in self.suites
            and board.demo == self.demo
            and (not self.source or board.origin in SOURCES[self.source])
            and (not self.contestant or any(row.contestant == self.contestant for row in board_rows(board)))
        ]


def plates_of(board: Board, results: list[Result]) -> list[Plate]:
    plates = [Plate(result.entry, result.value, maximum_of(board)) for result in results]
    hold_still(plates)
    return plates


def newest(entries: QuerySet[Entry], after: str) -> Page:
    if after.isascii() and after.isdecimal() and len(after) <= 18:
        entries = entries.filter(pk__lt=int(after))
    ids = list(entries.order_by("-pk").values_list("pk", flat=True)[: PAGE + 1])
    # A result's value, since an entry's newest score may be a mock that no board holds.
    value = Subquery(Result.objects.filter(entry=OuterRef("pk")).order_by("-pk").values("value")[:1])
    found = Entry.objects.filter(pk__in=ids[:PAGE]).select_related("contestant").defer("call").annotate(value=value)
    plates = [Plate(e, e.value, 100 if suites()[e.suite].method == "pelican" else 10) for e in found.order_by("-pk")]
    hold_still(plates)
    return Page(plates, str(ids[PAGE - 1]) if len(ids) > PAGE else None)


def by_score(choice: Choice, board_slug: str, after: str, *, best: bool, limit: int) -> Page:
    boards = choice.boards()
    if not (board := next((board for board in boards if board.slug == board_slug), boards[0] if boards else None)):
        return Page([])
    matching: dict[str, Any] = {"entry__task": choice.task} if choice.task else {}
    if choice.contestant:
        matching["entry__in"] = choice.contestant.entries.all()
    results = board.results.filter(ranked=True, score__isnull=False, **matching).exclude(entry__render_hash="")
    columns = results.values_list("value", "entry", "entry__public_id")
    found = by_value(columns, Cursor.parse(after), limit + 1, best=best)
    plates = plates_of(board, results_of(board, [public_id for *_, public_id in found[:limit]]))
    return Page(plates, str(Cursor(*found[limit - 1][:2])) if len(found) > limit else None, board)


def real_or_demo(choice: Choice) -> Choice:
    """The demo stands in only for suites that have nothing real to show."""
    if choice.contestant:
        return replace(choice, demo=choice.contestant.demo)
    return replace(choice, demo=not any(map(is_filled, choice.boards())))


def gallery_page(choice: Choice, sort: str = "newest", after: str = "", board_slug: str = "") -> Page:
    if sort == "newest":
        return newest(choice.entries().filter(outcome=Entry.Outcome.VALID).exclude(render_hash=""), after)
    return by_score(choice, board_slug, after, best=sort == "best", limit=PAGE)


def shame_page(choice: Choice, outcome: str = "", after: str = "") -> Page:
    zeros = choice.entries().exclude(outcome=Entry.Outcome.VALID)
    return newest(zeros.filter(outcome=outcome) if outcome else zeros, after)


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
