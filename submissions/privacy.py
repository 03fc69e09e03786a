"""Copying each suite's `private` from its file to the database, which is what pages and querysets go by."""

from typing import Any

from jobs.database import locked
from scoring.suite import suites
from submissions.listing import listing_changed
from submissions.models import Board, Entry, StoredSuite
from submissions.models.suites import is_private


def record_privacy(**kwargs: Any) -> None:
    """A file that says nothing changes nothing, so a lost line or an old copy cannot publish a suite."""
    for suite in suites().values():
        if suite.private is not None and suite.private != is_private(suite.id):
            set_private(suite.id, suite.private)


def set_private(suite_id: str, private: bool) -> None:
    with locked("entries"):
        StoredSuite.objects.update_or_create(pk=suite_id, defaults={"private": private})
        Board.objects.filter(suite=suite_id).touch()
        shown = Entry.objects.filter(suite=suite_id, shown=True)
        listing_changed.send(Entry, entries=list(shown.values_list("pk", flat=True)))
