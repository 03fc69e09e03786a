"""Which entries lists show and boards count. Every change to an entry's standing goes through `changing`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db.models import OuterRef, Q, QuerySet
from django.dispatch import Signal

from jobs.database import locked
from submissions.models import Board, Entry, Origin, Result

# Sent inside the transaction, with the `entries` (a list of ids) that joined or left `listed()`.
listing_changed = Signal()


def uploads_of(render_hash: str) -> QuerySet[Entry]:
    """The uploads that look exactly like this."""
    if not render_hash:
        return Entry.objects.none()
    return Entry.objects.filter(origin=Origin.UPLOAD, render_hash=render_hash)


def save_changes(entry: Entry, before: dict[str, Any]) -> None:
    entry.save(update_fields=[name for name, value in before.items() if vars(entry)[name] != value])


@contextmanager
def changing(entry_id: int) -> Iterator[Entry]:
    """Yield the entry, fresh and locked; then save what was changed and bring lists and boards up to date."""
    with locked("entries"):
        entry = Entry.objects.get(pk=entry_id)
        before = dict(vars(entry))
        yield entry
        save_changes(entry, before)
        if entry.origin != Origin.UPLOAD:
            relist_attempt(entry)
        elif entry.status == Entry.Status.SCORED:
            if before["render_hash"] not in {"", entry.render_hash}:
                relist_uploads(uploads_of(before["render_hash"]))
            relist_uploads(uploads_of(entry.render_hash) | Entry.objects.filter(pk=entry.pk))


@contextmanager
def changing_uploads_of(render_hash: str) -> Iterator[list[Entry]]:
    """`changing`, for all the uploads of a picture at once."""
    with locked("entries"):
        uploads = list(uploads_of(render_hash).order_by("pk"))
        befores = [dict(vars(upload)) for upload in uploads]
        yield uploads
        for upload, before in zip(uploads, befores, strict=True):
            save_changes(upload, before)
        relist_uploads(uploads_of(render_hash))


def set_shown(ids: list[int], shown: bool) -> None:
    if ids:
        Entry.objects.filter(pk__in=ids).update(shown=shown)
        listing_changed.send(Entry, entries=ids)


def relist_attempt(entry: Entry) -> None:
    counts = entry.visibility == Entry.Visibility.VISIBLE and entry.wants_listing
    shown = counts and entry.status == Entry.Status.SCORED
    if entry.shown != shown:
        entry.shown = shown
        set_shown([entry.pk], shown)
        if shown and not entry.sample:
            unlist_samples()
    if entry.status == Entry.Status.SCORED:
        Board.objects.filter(results__entry=entry).touch()
        entry.results.update(ranked=counts, revision=Board.objects.filter(pk=OuterRef("board")).values("revision"))


def samples_wanted() -> bool:
    """Samples are for a local site on which nothing real was run or imported."""
    real = Entry.objects.filter(sample=False, shown=True).exclude(origin=Origin.UPLOAD)
    return not settings.PRODUCTION and not real.exists()


def unlist_samples() -> None:
    """Samples leave every list, board and pool for good. Their own pages stay."""
    for pk in list(Entry.objects.filter(sample=True, wants_listing=True).values_list("pk", flat=True)):
        with changing(pk) as entry:
            entry.wants_listing = False


def relist_uploads(twins: QuerySet[Entry]) -> None:
    """A picture appears once, credited to its first upload that may be listed."""
    results = Result.objects.filter(entry__in=twins)
    eligible = results.filter(entry__visibility=Entry.Visibility.VISIBLE, entry__wants_listing=True)
    # Latest first, so that each board's earliest entry is the one left in the dict.
    firsts = dict(eligible.order_by("-entry").values_list("board", "entry"))
    counted = Q(pk__in=[])
    for board, entry in firsts.items():
        counted |= Q(board=board, entry=entry)
    # A board changes only if the picture is, or was, ranked on it.
    affected = results.filter(counted | Q(ranked=True))
    Board.objects.filter(pk__in=affected.values("board")).touch()
    results.filter(ranked=True).exclude(counted).update(ranked=False)
    results.filter(counted).update(ranked=True)
    # The gallery and the arena know no boards, so they show the earliest of all.
    first = {min(firsts.values())} if firsts else set()
    shown = set(twins.filter(shown=True).values_list("pk", flat=True))
    set_shown(list(shown - first), False)
    set_shown(list(first - shown), True)
