"""The rows of a board of uploads: one for each distinct picture."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum

from leaderboard.boards.cache import standings_of
from leaderboard.boards.tally import ranks
from leaderboard.paging import Cursor, by_value
from submissions.models import Board, Entry, Result
from submissions.names import model_key

BATCH = 1000
FEW_MATCHES = 500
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


class ModelGroup(NamedTuple):
    """The uploads whose typed names have one key. `name` is its commonest spelling."""

    key: str
    name: str
    pictures: int
    best: float
    mean: float


def ranked_among(board: Board, entries: QuerySet[Entry]) -> QuerySet[Result]:
    results = board.results.filter(ranked=True)
    # A common name soon fills a page from the top of the board. Looking there for a rare one misses the 50 ms target.
    few = list(entries.values_list("pk", flat=True)[:FEW_MATCHES])
    if len(few) < FEW_MATCHES:
        return results.filter(entry__in=few)
    return results.filter(Exists(entries.filter(pk=OuterRef("entry"))))


def matching(board: Board, words: str = "", key: str | None = None) -> QuerySet[Result]:
    """The ranked uploads with these words in the model's or the author's name, and with this key."""
    if not words and key is None:
        return board.results.filter(ranked=True)
    named = Entry.objects.all() if key is None else Entry.objects.filter(model_key=key)
    if words:
        named = named.filter(Q(model_key__contains=model_key(words)) | Q(author__icontains=words))
    return ranked_among(board, named)


def group(results: QuerySet[Result]) -> list[ModelGroup]:
    spellings = defaultdict(list)
    by_spelling = results.values_list("entry__model_key", "entry__claimed_model")
    for key, name, pictures, best, total in by_spelling.annotate(Count("value"), Max("value"), Sum("value")):
        spellings[key].append((name, pictures, best, total))
    groups = []
    for key, found in spellings.items():
        names, pictures, bests, totals = zip(*sorted(found), strict=True)
        name = names[pictures.index(max(pictures))] or Entry.UNNAMED
        groups.append(ModelGroup(key, name, sum(pictures), max(bests), sum(totals) / sum(pictures)))
    return groups


def by_best_picture(groups: list[ModelGroup]) -> list[ModelGroup]:
    return sorted(groups, key=lambda one: (-one.best, -one.mean, one.key))


def model_groups(board: Board, words: str = "") -> list[ModelGroup]:
    """A model whose name has the words is there whole; any other, with the uploads of authors whose names do."""
    groups = standings_of(board, None, lambda old, revision: by_best_picture(group(matching(board))))
    if not words:
        return groups
    key = model_key(words)
    by_author = Entry.objects.filter(author__icontains=words).exclude(model_key__contains=key)
    return by_best_picture([one for one in groups if key in one.key] + group(ranked_among(board, by_author)))


def best_of_groups(board: Board, groups: list[ModelGroup], words: str = "") -> dict[str, str]:
    """By key, the public id of the first upload with the group's best score."""
    bests = {one.key: one.best for one in groups}
    found = matching(board, words).filter(value__in=set(bests.values())).order_by("-entry")
    columns = found.values_list("entry__model_key", "value", "entry__public_id")
    return {key: public_id for key, value, public_id in columns if bests.get(key) == value}


def upload_page(
    board: Board, after: Cursor | None, limit: int, words: str = "", key: str | None = None
) -> tuple[list[UploadRow], Cursor | None]:
    """A page of rows, and the cursor of the next page if there is one. Ranks are those of the whole board."""
    found = by_value(matching(board, words, key).values_list(*COLUMNS), after, limit + 1)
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
