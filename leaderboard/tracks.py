"""The registry of tracks. A folder adds one by defining `track` in its `track.py`.

Drawings need no entry: operators name their own drawing suites, so any suite that no track claims is one of those.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from django.http import HttpRequest, HttpResponse

from leaderboard.folders import import_from_folders
from submissions.models import Board, Contestant, Entry


@dataclass(frozen=True, kw_only=True)
class Track:
    """A kind of entry that has its own judging, pages and API."""

    name: str
    suites: tuple[str, ...]
    # Dotted paths of its subclasses of `runs.runner.Runner` and `runs.planner.Planner`, and of its API routers.
    runner: str
    planner: str = "leaderboard.runs.planner.Planner"
    # And of its subclass of `evidence.track_evidence.TrackEvidence`.
    evidence: str
    routers: tuple[str, ...] = ()
    # Its page of results for a suite, and for a contestant. The latter is None unless the contestant has entered.
    results_url: Callable[[str], str]
    contestant_url: Callable[[Contestant], str | None]
    attempt_page: Callable[[HttpRequest, Entry], HttpResponse]
    queue_samples: Callable[[], object] = lambda: None


@cache
def tracks() -> list[Track]:
    return [module.track for module in import_from_folders("track")]


def track_of(suite: str) -> Track | None:
    """None for a drawing suite."""
    return next((track for track in tracks() if suite in track.suites), None)


def claimed_suites() -> list[str]:
    """The suites whose entries are not drawings."""
    return [suite for track in tracks() for suite in track.suites]


def claimed_suite_named(name: str) -> str | None:
    """The track's suite that a board's address means, whether it gives the suite, its version or the board's slug."""
    if track_of(suite := name.removesuffix("-v1")):
        return suite
    return Board.objects.filter(slug=name, suite__in=claimed_suites()).values_list("suite", flat=True).first()
