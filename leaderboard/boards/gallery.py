"""Choosing a page of the gallery, or of the hall of shame."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

from django.core.files.storage import default_storage

from leaderboard.boards.lookup import drawing_boards, has_uploads, is_filled
from leaderboard.boards.standings import attempts_by, board_rows, results_of
from leaderboard.paging import Cursor, by_value, by_value_in
from scoring import files
from submissions.models import Board, Contestant, Entry, Origin, Result

PAGE = 16
ANIMATION_BYTES = 300_000
SOURCES = ["uploads", "attempts"]
ZEROS: list[str] = [outcome for outcome in Entry.Outcome.values if outcome != Entry.Outcome.VALID]


class Page(NamedTuple):
    """`following` is the cursor of the next page. An order by score holds for one `board`."""

    results: list[Result]
    following: str | None = None
    board: Board | None = None


@dataclass(frozen=True)
class Filters:
    """An empty field matches everything. `boards` are those that hold a match, the most current first."""

    suite: str
    task: str
    source: str
    contestant: Contestant | None
    boards: list[Board]
    models: list[tuple[str, str]]  # the slug and name of each contestant that could be chosen

    def attempts_only(self) -> "Filters":
        return replace(self, boards=[board for board in self.boards if board.origin != Origin.UPLOAD])


def holds(board: Board, task: str, contestant: Contestant | None) -> bool:
    if board.origin == Origin.UPLOAD:
        return not contestant and (not task or task in board.setup["tasks"])
    rows = (row for row in board_rows(board) if not contestant or row.contestant.pk == contestant.pk)
    return any(not task or task in row.tally.tasks for row in rows)


def shown_boards() -> list[Board]:
    return [board for board in drawing_boards() if is_filled(board) and not board.withheld]


def choose(suite: str = "", task: str = "", source: str = "", contestant: Contestant | None = None) -> Filters:
    shown = shown_boards()
    boards = [
        board
        for board in shown
        if suite in {"", board.suite}
        and source in {"", "uploads" if has_uploads(board) else "attempts"}
        and holds(board, task, contestant)
    ]
    contestants = {row.contestant.slug: row.contestant for board in shown for row in board_rows(board)}
    models = sorted(((slug, one.sourced_label) for slug, one in contestants.items()), key=itemgetter(1))
    return Filters(suite, task, source, contestant, boards, models)


def origins_on(board: Board) -> list[str]:
    return [Origin.UPLOAD] if has_uploads(board) else [Origin.RUN, Origin.IMPORT]


def newest_ids(choice: Filters, outcomes: list[str], before: int | None, limit: int) -> list[int]:
    kinds = {kind for board in choice.boards for kind in product([board.suite], origins_on(board), outcomes)}
    entries = Entry.objects.listed()
    if before is not None:
        entries = entries.filter(pk__lt=before)
    if choice.task:
        entries = entries.filter(task=choice.task)
    if Entry.Outcome.VALID in outcomes:
        entries = entries.exclude(render_hash="")
    if choice.contestant:
        theirs = entries.filter(contestant=choice.contestant).values_list("pk", "suite", "origin", "outcome")
        ids = [row[0] for row in theirs if row[1:] in kinds]
    else:
        ids = [pk for kind in kinds for pk in entries.newest_of_kind(*kind).values_list("pk", flat=True)[:limit]]
    return sorted(ids, reverse=True)[:limit]


def newest(choice: Filters, outcomes: list[str], after: str) -> Page:
    """Each entry with its result on the most current board that it is on."""
    before = int(after) if after.isascii() and after.isdecimal() and len(after) <= 18 else None
    ids = newest_ids(choice, outcomes, before, PAGE + 1)
    found = Result.objects.filter(entry__in=ids[:PAGE]).select_related("entry__contestant").defer("entry__call")
    by_place = {(result.entry_id, result.board_id): result for result in found}
    results = []
    for entry in ids[:PAGE]:
        if board := next((board for board in choice.boards if (entry, board.pk) in by_place), None):
            by_place[entry, board.pk].board = board
            results.append(by_place[entry, board.pk])
    return Page(limit_animations(results), str(ids[PAGE - 1]) if len(ids) > PAGE else None)


def by_score(choice: Filters, board_slug: str, after: str, *, best: bool, limit: int) -> Page:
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
    shown = limit_animations(results_of(board, [public_id for *_, public_id in found[:limit]]))
    return Page(shown, str(Cursor(*found[limit - 1][:2])) if len(found) > limit else None, board)


def gallery_page(choice: Filters, sort: str = "newest", after: str = "", board_slug: str = "") -> Page:
    if sort == "newest":
        return newest(choice, [Entry.Outcome.VALID], after)
    return by_score(choice, board_slug, after, best=sort == "best", limit=PAGE)


def shame_page(choice: Filters, outcome: str = "", after: str = "") -> Page:
    return newest(choice.attempts_only(), [outcome] if outcome else ZEROS, after)


def lowest_scores(choice: Filters, limit: int) -> Page:
    """Uploads are left out: a visitor's drawing is not ours to shame."""
    return by_score(choice.attempts_only(), "", "", best=False, limit=limit)


@lru_cache(maxsize=4096)
def bytes_in(content_hash: str) -> int:
    return default_storage.size(files.name_of(content_hash))


def limit_animations(results: list[Result]) -> list[Result]:
    """Those past the page's allowance are shown still, as are those whose file is lost. Nothing is saved."""
    left = ANIMATION_BYTES
    for entry in (result.entry for result in results if result.entry.animation_hash):
        try:
            size = bytes_in(entry.animation_hash)
        except FileNotFoundError:
            size = left + 1
        if size <= left:
            left -= size
        else:
            entry.animation_hash = ""
    return results
